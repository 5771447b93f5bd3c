//! Frames over memory that a decoder owns.
#![allow(clippy::result_large_err, reason = "an error gives back what the call took")]

use std::sync::{Arc, Mutex};

use cudarc::driver::CudaContext;
use cudarc::driver::sys::{CUarray, CUdeviceptr};
use texref_types::video::ColorSpace;
use texref_types::{ShapeKind, UsageFlags};

use super::format::FrameFormat;
use super::frame::{ArrayFrame, VideoFrame, check_planes};
use crate::error::Result;
use crate::error::frame::FrameError;
use crate::memory::allocation::Allocation;
use crate::plan::foreign::Rows;
use crate::plan::frame::Plane;
use crate::plan::linear::Pitch;
use crate::sync::context::Context;
use crate::sys::backing;
use crate::typed::storage::refusal::NotConverted;

impl<F: FrameFormat> VideoFrame<F> {
    /// Uses planes that other code allocated, each given by its address and pitch, luma first. They share an `owner`,
    /// as [`CudaPitched::from_raw`](crate::CudaPitched::from_raw) takes one.
    ///
    /// ```no_run
    /// # use texref_core::{*, video::*};
    /// # fn run(space: ColorSpace, [y, uv]: [u64; 2], pitch: Pitch, surface: impl Send + 'static) -> Result<()> {
    /// # let ctx = context(0)?;
    /// # let decoder_stream = ctx.new_stream()?;
    /// // SAFETY: `surface` keeps the planes from the decoder, whose writes to them are queued on its stream.
    /// let mut frame = unsafe { VideoFrame::<Nv12>::from_raw(&ctx, [1920, 1080], [(y, pitch), (uv, pitch)], space, surface) }?;
    /// frame.written_on(&decoder_stream)?;
    /// # Ok(()) }
    /// ```
    ///
    /// # Errors
    ///
    /// [`FrameError::MisalignedPitch`] or [`FrameError::MisalignedPlane`] if a texture cannot read a plane where it is.
    /// Then wrap the frame's bytes with [`CudaLinear::from_raw`](crate::CudaLinear::from_raw), and copy them with
    /// [`from_slice`](Self::from_slice). An error gives the owner back.
    ///
    /// # Safety
    ///
    /// As for `CudaPitched::from_raw`, for each plane. If texref is to write them, no two share a texel.
    pub unsafe fn from_raw<Owner: Send + 'static>(
        context: &Arc<CudaContext>,
        extent: [usize; 2],
        planes: F::PerPlane<(CUdeviceptr, Pitch)>,
        space: ColorSpace,
        owner: Owner,
    ) -> Result<Self, NotConverted<Owner>> {
        let wrap = |(plane, &(address, pitch)): (Plane, _)| {
            let (context, rows) = (Context::of(context)?, Rows::image(plane.format, plane.extent, pitch)?);
            plane.check(address, rows.pitch, context.limits())?;
            // SAFETY: the caller promises the same.
            unsafe { Allocation::foreign_rows(context, address, rows) }
        };
        let planes = F::KIND.planes(extent).zip(planes.as_ref()).map(wrap).collect();
        sharing(planes, owner).map(|planes| Self::from_allocations(planes, space))
    }
}

impl<F: FrameFormat> ArrayFrame<F> {
    /// Uses the planes of one of the driver's arrays of video, such as one of `CU_AD_FORMAT_NV12`.
    ///
    /// # Errors
    ///
    /// [`FrameError::ArrayFormat`], with the owner.
    ///
    /// # Safety
    ///
    /// As for [`CudaArray::from_raw_with_owner`](crate::CudaArray::from_raw_with_owner).
    pub unsafe fn from_array<Owner: Send + 'static>(
        context: &Arc<CudaContext>,
        array: CUarray,
        space: ColorSpace,
        owner: Owner,
    ) -> Result<Self, NotConverted<Owner>> {
        let wrap = |(index, plane): (usize, Plane)| {
            // SAFETY: the caller vouches for the array.
            let array = unsafe { backing::plane_of(context, array, index) }?;
            // SAFETY: a plane lives as long as its array.
            unsafe {
                Allocation::foreign(
                    Context::of(context)?,
                    array,
                    plane.format,
                    ShapeKind::D2,
                    UsageFlags::default(),
                )
            }
        };
        // SAFETY: the caller vouches for the array.
        let planes = unsafe { backing::describe(context, array) }.and_then(|whole| {
            let found = whole.format.name();
            if !F::KIND.arrays.contains(&found.as_str()) {
                return Err(FrameError::ArrayFormat { found, expected: F::KIND.name }.into());
            }
            let planes = F::KIND
                .planes([whole.size[0], whole.size[1]])
                .enumerate()
                .map(wrap)
                .collect::<Result<Vec<_>>>()?;
            check_planes(planes.iter()).map(|()| planes)
        });
        sharing(planes, owner).map(|planes| Self::from_allocations(planes, space))
    }
}

/// Gives the planes one owner, which is dropped after the last use of any.
fn sharing<Owner: Send + 'static>(
    planes: Result<Vec<Allocation>>,
    owner: Owner,
) -> Result<Vec<Allocation>, NotConverted<Owner>> {
    let (planes, owner) = NotConverted::keeping(planes, owner)?;
    // The lock is never taken. It only makes the owner `Sync`.
    let owner = Arc::new(Mutex::new(owner));
    Ok(planes.into_iter().map(|plane| plane.owned_by(owner.clone())).collect())
}
