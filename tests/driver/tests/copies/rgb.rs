//! Copies that add or drop an alpha channel.

use std::sync::Arc;

use driver_double::intercept;
use test_support::{assert_same_bits, gpu, noise, second_context, size_of_extent};
use texref::cudarc::driver::sys::CUresult;
use texref::markers::Scalar;
use texref::prelude::*;
use texref::rules::Rgba;
use texref::{ArrayShape, Error, Result};

use super::read_by_driver;

/// From the host and from `slices`' device memory, into an array and back.
fn round_trip<C: Scalar, S: ArrayShape>(
    [stream, slices]: [&Arc<CudaStream>; 2],
    extent: S::Extent,
    opaque: C,
) -> Result<()>
where
    [C; 4]: Rgba<Scalar = C>,
{
    let count: usize = size_of_extent(S::KIND, extent.as_ref()).iter().product();
    let flat = noise::<C>(3 * count + 2);
    let (pixels, array) = (&flat[1..=3 * count], || CudaArray::<[C; 4], S>::zeros(stream, extent));
    let expected: Vec<_> = pixels.as_chunks().0.iter().map(|&[r, g, b]| [r, g, b, opaque]).collect();

    let (mut from_host, mut from_device) = (array()?, array()?);
    from_host.copy_from_rgb(stream, pixels)?;
    from_device.copy_from_rgb(stream, &slices.clone_htod(&flat)?.slice(1..=3 * count))?;
    assert_same_bits(&read_by_driver(stream, &from_host)?, &expected, ("from the host", &from_host));
    assert_same_bits(&read_by_driver(stream, &from_device)?, &expected, ("from the device", &from_device));

    let mut on_host = flat.clone();
    on_host[1..=3 * count].fill(opaque);
    let mut on_device = slices.clone_htod(&on_host)?;
    from_host.copy_to_rgb(stream, &mut on_host[1..=3 * count])?;
    from_host.copy_to_rgb(stream, &mut on_device.slice_mut(1..=3 * count))?;
    assert_same_bits(&on_host, &flat, ("to the host", &from_host));
    assert_same_bits(&slices.clone_dtoh(&on_device)?, &flat, ("to the device", &from_host));
    Ok(())
}

fn every_size<C: Scalar>(stream: &Arc<CudaStream>, opaque: C) -> Result<()>
where
    [C; 4]: Rgba<Scalar = C>,
{
    round_trip::<C, D2>([stream; 2], [3, 2], opaque)?;
    round_trip::<C, D2>([stream; 2], [641, 480], opaque)?;
    round_trip::<C, D2>([stream; 2], [1283, 1021], opaque)?;
    round_trip::<C, D3>([stream; 2], [67, 65, 63], opaque)
}

#[test]
fn any_width_round_trips_exactly_from_host_and_device() -> Result<()> {
    let stream = &gpu();
    every_size(stream, u8::MAX)?;
    every_size(stream, u16::MAX)?;
    every_size(stream, f16::ONE)?;
    every_size(stream, 1.0_f32)
}

#[test]
fn it_works_where_no_kernel_reaches_both_sides() -> Result<()> {
    let stream = &gpu();
    round_trip::<u8, D1>([stream; 2], [100_003], u8::MAX)?;
    round_trip::<f32, D2>([stream, &second_context().new_stream()?], [641, 480], 1.0)
}

#[test]
fn pitched_storage_regions_and_strides_work() -> Result<()> {
    let stream = &gpu();
    let pixels = vec![[1_u8, 2, 3], [4, 5, 6], [0; 3], [7, 8, 9], [10, 11, 12]];
    let mut image = CudaPitched::<[u8; 4]>::zeros(stream, [3, 2])?;
    let mut on_device = stream.clone_htod(&pixels)?;
    image.region_mut([1, 0], [2, 2])?.copy_from_rgb(stream, &Strided::new(&on_device, Pitch::Texels(3)))?;
    image.region_mut([0, 1], [1, 1])?.copy_from_rgb(stream, &pixels[..1])?;
    let expected =
        [[0; 4], [1, 2, 3, 255], [4, 5, 6, 255], [1, 2, 3, 255], [7, 8, 9, 255], [10, 11, 12, 255]];
    assert_eq!(image.to_vec(stream)?, expected);
    image.region([2, 0], [1, 2])?.copy_to_rgb(stream, &mut Strided::new(&mut on_device, Pitch::Bytes(6)))?;
    assert_eq!(stream.clone_dtoh(&on_device)?[..3], [[4, 5, 6], [4, 5, 6], [10, 11, 12]]);

    let refusal = image.copy_from_rgb(stream, &[0_u8; 19]);
    assert_eq!(refusal, Err(Error::WrongRgbLength { value: 19, expected: 18, size: [3, 2, 1] }));
    Ok(())
}

#[test]
fn the_device_changes_the_layout_of_pinned_pixels_if_it_has_the_memory() -> Result<()> {
    let stream = &gpu();
    for (extent @ [width, height], lacks_memory) in
        [([3, 2], false), ([641, 480], true), ([1283, 1021], false)]
    {
        let (pixels, pitch) = (noise::<u8>((3 * width + 5) * height), Pitch::Bytes(3 * width + 5));
        // SAFETY: it is written before it is read.
        let mut pinned = unsafe { stream.context().alloc_pinned::<u8>(pixels.len()) }?;
        pinned.as_mut_slice()?.copy_from_slice(&pixels);
        let (mut array, mut launches) = (CudaArray::<[u8; 4], D2>::zeros(stream, extent)?, 0);
        let mut hook = |name| {
            launches += usize::from(name == "cuLaunchKernel");
            (lacks_memory && name == "cuMemAlloc_v2").then_some(CUresult::CUDA_ERROR_OUT_OF_MEMORY)
        };
        intercept(&mut hook, || array.copy_from_rgb(stream, &Strided::new(&pinned, pitch)))?;
        let rows = pixels.chunks(3 * width + 5).flat_map(|row| row[..3 * width].as_chunks().0);
        let expected: Vec<_> = rows.map(|&[r, g, b]| [r, g, b, u8::MAX]).collect();
        assert_same_bits(&read_by_driver(stream, &array)?, &expected, extent);

        pinned.as_mut_slice()?.chunks_mut(3 * width + 5).for_each(|row| row[..3 * width].fill(0));
        intercept(&mut hook, || array.copy_to_rgb(stream, &mut Strided::new(&mut pinned, pitch)))?;
        assert_same_bits(pinned.as_slice()?, &pixels, extent);
        assert!(lacks_memory == (launches == 0), "{extent:?}");
    }
    Ok(())
}
