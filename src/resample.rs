//! Resampling: resize, warp or remap a texture in one safe call, with no kernel of your own, on the GPU or the CPU.
//!
//! It is one operation: sample a texture at mapped coordinates, and store the values. [`Resample::resample`] takes the
//! map, and the [`Resampler`] takes the filter and says what becomes of the values.
//!
//! ```
//! use texref::kernel::Grid;
//! use texref::prelude::*;
//! use texref::resample::Resize;
//!
//! texture! { Photo<u8, D2> { filter_mode: Linear, read_mode: NormalizedFloat } }
//!
//! let mut thumbnail = Grid::<Vec<u8>, 2>::zeros([1, 1]);
//! Photo::resample(Resize::Stretch).on_cpu(&Photo::host(&[10, 20, 30, 60], [2, 2])?, &mut thumbnail)?;
//! assert_eq!(*thumbnail, [30]);
//! # Ok::<(), texref::Error>(())
//! ```
//!
//! | Part | Choices |
//! |---|---|
//! | map | [`Resize`], [`Affine`], [`Perspective`], [`Remap`], [`Displace`]; for other libraries' numbers, [`Positions`] |
//! | filter | [`Interpolation`], or over [`Coefficients`] a [`Spline`] |
//! | source | [`DeviceSource`], [`HostSource`] |
//! | target | the outputs of a kernel: [`DeviceOutput`](crate::kernel::DeviceOutput), [`HostOutput`](crate::kernel::HostOutput) |

pub use texref_core::resample::*;
