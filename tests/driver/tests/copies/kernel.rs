//! Copies and fills by the built-in kernel, which accesses 16 bytes at once from 1 MiB on.

use std::sync::Arc;

use test_support::{assert_same_bits, gpu, indices, noise, size_of_extent};
use texref::prelude::*;
use texref::{ArrayShape, Result};

use super::read_by_driver;
use crate::rig::brake;

/// Moves a box from a slice through two arrays into another slice, then fills it. Each step is checked by the driver.
fn relay<T: Texel, S: ArrayShape>(
    stream: &Arc<CudaStream>,
    extent: S::Extent,
    [origin, size]: [S::Position; 2],
) -> Result<()> {
    let spread = |position: &[usize], absent| match position {
        &[x, layer] if S::KIND.is_layered() => [x, absent, layer],
        _ => std::array::from_fn(|axis| position.get(axis).copied().unwrap_or(absent)),
    };
    let whole = size_of_extent(S::KIND, extent.as_ref());
    let inside: Vec<_> = indices(whole, spread(origin.as_ref(), 0), spread(size.as_ref(), 1)).collect();
    let (mut expected, texels) = (noise::<T>(whole.iter().product()), noise::<T>(inside.len() + 1));
    let array = || CudaArray::<T, S>::from_slice(stream, extent, &expected);
    let (mut first, mut second) = (array()?, array()?);

    // Skipping one texel leaves the slices with no more alignment than that.
    first.region_mut(origin, size)?.copy_from(stream, &stream.clone_htod(&texels)?.slice(1..))?;
    second.region_mut(origin, size)?.copy_from(stream, &first.region(origin, size)?)?;
    inside.iter().zip(&texels[1..]).for_each(|(&index, &texel)| expected[index] = texel);
    assert_same_bits(&read_by_driver(stream, &second)?, &expected, ("from a slice", &second));

    let mut target = stream.clone_htod(&vec![texels[0]; texels.len() + 1])?;
    second.region(origin, size)?.copy_to(stream, &mut target.slice_mut(1..texels.len()))?;
    assert_same_bits(
        &stream.clone_dtoh(&target)?,
        &[&texels, &texels[..1]].concat(),
        ("to a slice", &second),
    );

    second.region_mut(origin, size)?.fill(stream, texels[0])?;
    inside.iter().for_each(|&index| expected[index] = texels[0]);
    assert_same_bits(&read_by_driver(stream, &second)?, &expected, ("fill", &second));
    Ok(())
}

fn every_shape<T: Texel>(stream: &Arc<CudaStream>) -> Result<()> {
    // Each large box has a little over 1 MiB.
    let long = 1201 / size_of::<T>();
    relay::<T, D1>(stream, [1001], [[3], [995]])?;
    relay::<T, D2>(stream, [7, 5], [[1, 2], [5, 3]])?;
    relay::<T, D2>(stream, [1024 / size_of::<T>(), 1024], [[0, 0], [1024 / size_of::<T>(), 1024]])?;
    relay::<T, D2>(stream, [long + 9, 911], [[3, 2], [long, 907]])?;
    relay::<T, D3>(stream, [long + 2, 33, 35], [[1, 1, 2], [long, 31, 31]])?;
    relay::<T, D1Layered>(stream, [long + 5, 911], [[5, 3], [long, 907]])?;
    relay::<T, D2Layered>(stream, [long, 103, 11], [[0, 1, 1], [long, 101, 9]])?;
    relay::<T, Cube>(stream, [515], [[2, 1, 1], [511, 513, 5]])?;
    relay::<T, CubeLayered>(stream, [131, 12], [[1, 0, 3], [129, 131, 67]])
}

#[test]
fn every_shape_and_texel_size_matches_the_driver() -> Result<()> {
    let stream = &gpu();
    every_shape::<u8>(stream)?;
    every_shape::<[i8; 2]>(stream)?;
    every_shape::<f32>(stream)?;
    every_shape::<[f16; 4]>(stream)?;
    every_shape::<[u32; 4]>(stream)
}

#[test]
fn thin_boxes_and_arrays_too_large_for_a_surface_work() -> Result<()> {
    let stream = &gpu();
    relay::<[f32; 4], D2>(stream, [1, 65536], [[0, 0], [1, 65536]])?;
    relay::<u16, D3>(stream, [5, 64, 4096], [[1, 0, 0], [3, 64, 4096]])?;
    relay::<[f32; 4], D1>(stream, [131_072], [[1], [131_070]])
}

#[test]
fn odd_pitches_pitched_storage_and_unequal_origins_work() -> Result<()> {
    let (stream, extent, pitch) = (&gpu(), [1301, 907], 1307);
    let padded = noise::<u8>(pitch * extent[1]);
    let texels: Vec<_> = padded.chunks(pitch).flat_map(|row| &row[..extent[0]]).copied().collect();
    let source = stream.clone_htod(&padded)?;
    let pitched = CudaPitched::from_slice(stream, extent, &Strided::new(&source, Pitch::Bytes(pitch)))?;
    let first = CudaArray::<u8, D2, Gather>::from_slice(stream, extent, &pitched)?;
    let mut second = CudaArray::<u8, D2>::zeros(stream, [1400, 907])?;
    second.region_mut([7, 0], extent)?.copy_from(stream, &first)?;
    assert_same_bits(&second.region([7, 0], extent)?.to_vec(stream)?, &texels, "unequal origins");

    let mut target = stream.alloc_zeros::<u8>(padded.len())?;
    first.copy_to(stream, &mut Strided::new(&mut target, Pitch::Bytes(pitch)))?;
    let expected: Vec<_> = texels.chunks(extent[0]).flat_map(|row| [row, &[0; 6]].concat()).collect();
    assert_same_bits(&stream.clone_dtoh(&target)?, &expected, "padding");
    Ok(())
}

#[test]
fn the_kernel_waits_for_slow_streams_and_does_not_block() -> Result<()> {
    let (stream, extent) = (&gpu(), [1024, 1024]);
    let (slow, hold) = (stream.context().new_stream()?, brake(stream.context())?);
    let (mut first, mut second) =
        (CudaArray::<u32, D2>::zeros(stream, extent)?, CudaArray::<u32, D2>::zeros(stream, extent)?);
    let mut slice = slow.alloc_zeros::<u32>(1 << 20)?;
    hold(&slow)?;
    let held = slow.record_event(None)?;
    first.fill(&slow, 1)?;
    second.copy_from(stream, &first)?;
    second.copy_to(stream, &mut slice)?;
    first.fill(&slow, 2)?;
    assert!(!held.is_complete());
    assert!(slow.clone_dtoh(&slice)?.iter().all(|&texel| texel == 1));
    Ok(())
}
