//! Copies that add or drop an alpha channel.

use texref::cudarc::driver::sys;
use texref::markers::Scalar;
use texref::prelude::*;
use texref::rules::Rgba;

use crate::bench::{Bench, Result, Row, describe, noise, same_bits};
use crate::device_copies::QUEUED_CALLS;
use crate::raw::{self, Memory};

pub fn rows(bench: &mut Bench) -> Result {
    on_device::<u8>(bench, [3840, 2160])?;
    on_device::<u8>(bench, [3841, 2160])?;
    on_device::<u16>(bench, [3840, 2160])?;
    on_device::<f32>(bench, [3840, 2160])?;
    from_host(bench, [3840, 2160])?;
    from_pinned(bench, [1921, 1081])
}

/// The baseline is the card's plain copy, of as many bytes read and written.
fn on_device<C: Scalar>(bench: &mut Bench, extent: [usize; 2]) -> Result
where
    [C; 4]: Rgba<Scalar = C>,
{
    let (stream, count) = (bench.stream(), extent[0] * extent[1]);
    let traffic = 7 * count * size_of::<C>();
    let rows @ [widen, narrow] = &["device RGB to array", "array to device RGB"].map(|work| {
        let name = format!("{work} {}", describe::<[C; 4]>(&extent));
        Row::new(name, "`cuMemcpyDtoD` of equal traffic").bytes(traffic).target(0.5).calls(QUEUED_CALLS)
    });
    if !bench.wants_any(rows) {
        return Ok(());
    }
    let pixels = noise::<C>(3 * count);
    let (source, mut result) = (stream.clone_htod(&pixels)?, stream.alloc_zeros::<C>(3 * count)?);
    let (mut array, halves) =
        (CudaArray::<[C; 4], D2>::zeros(&stream, extent)?, stream.alloc_zeros::<u8>(traffic + 512)?);
    let from = raw::address(&halves);
    let to = from + (traffic / 2).next_multiple_of(512) as u64;
    // SAFETY: both ranges lie in `halves`, and do not overlap.
    let plain = || unsafe { sys::cuMemcpyDtoDAsync_v2(to, from, traffic / 2, stream.cu_stream()) }.result();
    bench.compare(widen, plain, || array.copy_from_rgb(&stream, &source))?;
    bench.compare(narrow, plain, || array.copy_to_rgb(&stream, &mut result))?;
    bench.check(narrow, same_bits(&stream.clone_dtoh(&result)?, &pixels));
    Ok(())
}

pub fn from_host(bench: &mut Bench, extent: [usize; 2]) -> Result {
    let (stream, count) = (bench.stream(), extent[0] * extent[1]);
    let rows @ [widen, narrow] = &["host RGB to array", "array to host RGB"].map(|work| {
        Row::new(format!("{work} {}", describe::<[u8; 4]>(&extent)), "a loop and `cuMemcpy3D`")
            .bytes(3 * count)
    });
    if !bench.wants_any(rows) {
        return Ok(());
    }
    let (pixels, mut wide) = (noise::<[u8; 3]>(count), vec![[0_u8; 4]; count]);
    let (mut their_result, mut result) = (vec![[0; 3]; count], vec![[0_u8; 3]; count]);
    let array = || CudaArray::<[u8; 4], D2>::zeros(&stream, extent);
    let (theirs, mut ours) = (array()?, array()?);
    let device = Memory::Array(theirs.cu_array());
    let upload = || {
        wide.iter_mut().zip(&pixels).for_each(|(texel, &[r, g, b])| *texel = [r, g, b, 255]);
        // SAFETY: both sides have that extent, and each sample ends with the stream idle.
        unsafe { raw::copy::<[u8; 4]>(&stream, Memory::host(&mut wide), device, &extent) }
    };
    bench.compare(widen, upload, || ours.copy_from_rgb(&stream, &pixels))?;
    bench.check(widen, ours.to_vec(&stream)? == wide);
    let download = || {
        // SAFETY: both sides have that extent, and the copy is waited for.
        unsafe { raw::copy::<[u8; 4]>(&stream, device, Memory::host(&mut wide), &extent) }?;
        raw::synchronize(&stream)?;
        their_result.iter_mut().zip(&wide).for_each(|(pixel, &[r, g, b, _])| *pixel = [r, g, b]);
        raw::Result::Ok(())
    };
    bench.compare(narrow, download, || ours.copy_to_rgb(&stream, &mut result))?;
    bench.check(narrow, result == pixels && their_result == pixels);
    Ok(())
}

/// cudarc's pinned memory is write-combined.
fn from_pinned(bench: &mut Bench, extent: [usize; 2]) -> Result {
    let (stream, count) = (bench.stream(), extent[0] * extent[1]);
    let name = format!("pinned RGB to array {}", describe::<[u8; 4]>(&extent));
    let row = Row::new(name, "the same from pageable memory").bytes(3 * count).target(1.0);
    if !bench.wants(&row) {
        return Ok(());
    }
    // SAFETY: it is written before it is read.
    let (pixels, mut pinned) =
        (noise::<u8>(3 * count), unsafe { stream.context().alloc_pinned::<u8>(3 * count) }?);
    pinned.as_mut_slice()?.copy_from_slice(&pixels);
    let array = || CudaArray::<[u8; 4], D2>::zeros(&stream, extent);
    let (mut theirs, mut ours) = (array()?, array()?);
    bench.compare(
        &row,
        || theirs.copy_from_rgb(&stream, &pixels),
        || ours.copy_from_rgb(&stream, &pinned),
    )?;
    bench.check(&row, ours.to_vec(&stream)? == theirs.to_vec(&stream)?);
    Ok(())
}
