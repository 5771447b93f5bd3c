//! Copies that own their pinned buffer.

use driver_double::failing;
use test_support::{gpu, noise, second_context};
use texref::cudarc::driver::sys::CUresult::CUDA_ERROR_OUT_OF_MEMORY;
use texref::prelude::*;
use texref::{Error, Result, Transfer};

use crate::rig::brake;

#[test]
fn a_transfer_returns_at_once_and_later_uses_wait_for_it() -> Result<()> {
    let (slow, texels) = (gpu(), noise::<u32>(641 * 479));
    let (context, mut array) = (slow.context(), CudaArray::<u32, D2>::zeros(&slow, [641, 479])?);
    let (other, hold) = (context.new_stream()?, brake(context)?);
    let (source, target) =
        (PinnedBuffer::from_slice(context, &texels)?, PinnedBuffer::zeros(context, texels.len())?);

    hold(&slow)?;
    let upload = array.copy_from_async(&slow, source)?;
    let download = array.copy_to_async(&other, target)?;
    array.fill(&slow, 5)?;
    assert!(!upload.is_done() && !download.is_done());
    assert!(*download.wait()? == *texels);
    assert!(upload.is_done());
    assert!(*upload.wait()? == *texels);
    assert!(array.to_vec(&other)?.iter().all(|&texel| texel == 5));
    Ok(())
}

#[test]
fn an_upload_overlaps_a_kernel_on_another_stream() -> Result<()> {
    let (slow, hold) = (gpu(), brake(gpu().context())?);
    let uploads = slow.context().new_stream()?;
    let mut array = CudaArray::<u32, D2>::zeros(&uploads, [641, 479])?;
    let buffer = Transfer::from(PinnedBuffer::zeros(slow.context(), 641 * 479)?).wait()?;
    hold(&slow)?;
    let kernel_done = slow.record_event(None)?;
    let _buffer = array.copy_from_async(&uploads, buffer)?.wait()?;
    assert!(!kernel_done.is_complete());
    Ok(())
}

#[test]
fn dropping_a_transfer_waits_for_it() -> Result<()> {
    let (slow, hold) = (gpu(), brake(gpu().context())?);
    let mut array = CudaArray::<u8, D2>::zeros(&slow, [4, 2])?;
    let buffer = PinnedBuffer::from_slice(&second_context(), &[1, 2, 3, 4])?;
    hold(&slow)?;
    drop(array.region_mut([1, 0], [2, 2])?.copy_from_async(&slow, buffer)?);
    let _successor = PinnedBuffer::from_slice(slow.context(), &[9_u8; 4])?;
    assert_eq!(array.to_vec(&slow)?, [0, 1, 2, 0, 0, 3, 4, 0]);
    Ok(())
}

#[test]
fn a_transfer_that_gets_no_event_waits_before_it_frees_its_buffer() -> Result<()> {
    let (slow, hold) = (gpu(), brake(gpu().context())?);
    let mut array = CudaArray::<u8, D2>::zeros(&slow, [2, 2])?;
    let buffer = PinnedBuffer::from_slice(slow.context(), &[1, 2, 3, 4])?;
    hold(&slow)?;
    let upload = failing("cuEventRecord", CUDA_ERROR_OUT_OF_MEMORY, || array.copy_from_async(&slow, buffer));
    assert!(matches!(upload, Err(Error::Driver { code: CUDA_ERROR_OUT_OF_MEMORY, .. })), "{upload:?}");
    assert_eq!(array.to_vec(&slow)?, [1, 2, 3, 4]);
    Ok(())
}

#[test]
fn wrong_lengths_are_refused() -> Result<()> {
    let stream = gpu();
    let array = CudaArray::<u8, D2>::zeros(&stream, [4, 2])?;
    for value in [0, 7, 9] {
        let refusal =
            array.copy_to_async(&stream, PinnedBuffer::zeros(stream.context(), value)?).unwrap_err();
        assert_eq!(refusal, Error::WrongLength { value, expected: 8, size: [4, 2, 1] });
    }
    assert!(matches!(
        PinnedBuffer::<f32>::zeros(stream.context(), usize::MAX),
        Err(Error::SizeOverflow { .. })
    ));
    Ok(())
}
