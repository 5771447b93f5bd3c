//! What docs/video.md shows.

use candle_core::{CpuStorage, CudaStorage, Error, InplaceOp1, Layout};
use texref::launch::covering;
use texref::prelude::*;
use texref::video::{Nv12, VideoFrame};

use crate::Kernels;

/// Writes a frame into a contiguous `f16` tensor of the shape `(3, height, width)`.
pub struct Convert<'a>(pub &'a Kernels, pub &'a VideoFrame<Nv12>);

impl InplaceOp1 for Convert<'_> {
    fn name(&self) -> &'static str {
        "convert"
    }

    fn cpu_fwd(&self, _: &mut CpuStorage, _: &Layout) -> Result<(), Error> {
        Err(Error::msg("the tensor must be on the GPU"))
    }

    fn cuda_fwd(&self, tensor: &mut CudaStorage, layout: &Layout) -> Result<(), Error> {
        let (Self(kernels, frame), stream) = (self, &tensor.device.cuda_stream());
        let ((3, height, width), Some((start, end))) = (layout.shape().dims3()?, layout.contiguous_offsets())
        else {
            return Err(Error::msg("the tensor must be three contiguous planes"));
        };
        let planes = &mut tensor.as_cuda_slice_mut::<f16>()?.slice_mut(start..end);
        let (grid, luma, chroma) = (covering([width, height]), frame.luma(), frame.chroma());
        // SAFETY: each thread writes at most its own pixel of three planes of that size.
        unsafe {
            kernels.to_tensor(stream, grid, luma, chroma, frame.color(), width as i32, height as i32, planes)
        }
        .map_err(Error::wrap)
    }
}
