//! Resampling: sample a texture at mapped coordinates, and store the values. `texref-resample` has the arithmetic.

mod builder;
mod coefficients;
mod cpu;
mod filters;
mod gpu;
mod host_sampler;
mod maps;
mod matrix;
mod plan;
mod prefilter;
pub mod rules;
mod sources;

pub use self::builder::{Resample, Resampler};
pub use self::coefficients::{Coefficients, HostCoefficients};
pub use self::filters::Interpolation::{self, *};
pub use self::filters::Spline::{self, *};
pub use self::maps::{DeviceMap, Displace, HostMap, MapOf, Positions, Remap, Resize};
pub use self::matrix::{Affine, Perspective};
pub use self::sources::{DeviceSource, HostSource};
pub use crate::error::resample::ResampleError;
