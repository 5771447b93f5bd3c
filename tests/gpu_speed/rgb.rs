//! Copies that add or drop an alpha channel.

use std::sync::Arc;

use texref::markers::Scalar;
use texref::prelude::*;
use texref::rules::Rgba;
use texref::{ArrayShape, Error, Result};

use crate::rig::*;
use crate::support::{gpu, second_context, size_of_extent};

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
#[ignore = "needs a GPU"]
fn any_width_round_trips_exactly_from_host_and_device() -> Result<()> {
    let stream = &gpu();
    every_size(stream, u8::MAX)?;
    every_size(stream, u16::MAX)?;
    every_size(stream, f16::ONE)?;
    every_size(stream, 1.0_f32)
}

#[test]
#[ignore = "needs a GPU"]
fn it_works_where_no_kernel_reaches_both_sides() -> Result<()> {
    let stream = &gpu();
    round_trip::<u8, D1>([stream; 2], [100_003], u8::MAX)?;
    round_trip::<f32, D2>([stream, &second_context().new_stream()?], [641, 480], 1.0)
}

#[test]
#[ignore = "needs a GPU"]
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
