//! Copies move exactly the texels asked for.

use test_support::{distinct, gpu, indices};
use texref::descriptor::Axis;
use texref::prelude::*;
use texref::{Error, Result};

/// The indices of the 3 × 2 × 2 box at (1, 1, 1) of a 6 × 5 × 4 volume.
fn box_indices() -> impl Iterator<Item = usize> {
    indices([6, 5, 4], [1, 1, 1], [3, 2, 2])
}

#[test]
fn a_box_goes_each_way_through_host_pinned_and_device_memory() -> Result<()> {
    let stream = &gpu();
    let (whole, part) = (distinct::<u16>(120, 0), distinct::<u16>(12, 1));
    let old: Vec<_> = box_indices().map(|index| whole[index]).collect();
    let mut expected = whole.clone();
    box_indices().zip(&part).for_each(|(index, &texel)| expected[index] = texel);

    macro_rules! round_trip {
        ($memory:ident = $make:expr, $contents:expr) => {{
            let mut volume = CudaArray::<u16, D3>::from_slice(stream, [6, 5, 4], &whole)?;
            let mut $memory = $make;
            volume.region_mut([1, 1, 1], [3, 2, 2])?.copy_from(stream, &$memory)?;
            assert_eq!(volume.to_vec(stream)?, expected);
            volume.copy_from(stream, &whole)?;
            volume.region([1, 1, 1], [3, 2, 2])?.copy_to(stream, &mut $memory)?;
            assert_eq!($contents, old);
        }};
    }
    round_trip!(host = part.clone(), host);
    round_trip!(device = stream.clone_htod(&part)?, stream.clone_dtoh(&device)?);
    round_trip!(array = CudaArray::<u16, D3>::from_slice(stream, [3, 2, 2], &part)?, array.to_vec(stream)?);
    // SAFETY: every element is written before it is read.
    let mut filled = unsafe { stream.context().alloc_pinned::<u16>(12) }?;
    filled.as_mut_slice()?.copy_from_slice(&part);
    round_trip!(pinned = filled, pinned.as_slice()?);
    Ok(())
}

#[test]
fn strides_skip_padding_and_leave_it_alone() -> Result<()> {
    let stream = &gpu();
    let padded = distinct::<u16>(64, 0);
    // Slices a whole number of rows apart, then not, then closer than the rows' own pitch would put them.
    for (row, slice) in [(5, 10), (5, 15), (5, 13), (5, 8)] {
        let indices: Vec<_> = (0..12).map(|i| i % 3 + row * (i / 3 % 2) + slice * (i / 6)).collect();
        let texels: Vec<_> = indices.iter().map(|&index| padded[index]).collect();
        let spread: Vec<_> =
            (0..64).map(|index| if indices.contains(&index) { padded[index] } else { 0 }).collect();
        let (row, slice) = (Pitch::Texels(row), Pitch::Bytes(2 * slice));

        let (device, mut host_out, mut device_out) =
            (stream.clone_htod(&padded)?, [0; 64], stream.alloc_zeros(64)?);
        let from_host = CudaArray::<u16, D3>::from_slice(
            stream,
            [3, 2, 2],
            &Strided::new(&padded, row).with_slice_pitch(slice),
        )?;
        let from_device = CudaArray::<u16, D3>::from_slice(
            stream,
            [3, 2, 2],
            &Strided::new(&device, row).with_slice_pitch(slice),
        )?;
        assert_eq!((from_host.to_vec(stream)?, from_device.to_vec(stream)?), (texels.clone(), texels));
        from_host.copy_to(stream, &mut Strided::new(&mut host_out, row).with_slice_pitch(slice))?;
        from_host.copy_to(stream, &mut Strided::new(&mut device_out, row).with_slice_pitch(slice))?;
        assert_eq!((host_out.to_vec(), stream.clone_dtoh(&device_out)?), (spread.clone(), spread));
    }
    Ok(())
}

#[test]
fn layers_and_faces_copy_as_images() -> Result<()> {
    let stream = &gpu();
    let texels = distinct::<[f32; 2]>(9 * 12, 0);
    let image = |n: usize| texels[9 * n..9 * (n + 1)].to_vec();
    let cubes = CudaArray::<[f32; 2], CubeLayered>::from_slice(stream, [3, 2], &texels)?;
    assert_eq!(cubes.face(1, Face::NegativeY)?.to_vec(stream)?, image(9));

    let cube = CudaArray::<[f32; 2], Cube>::from_slice(stream, [3], &cubes.layer(1)?)?;
    let pitched = CudaPitched::from_slice(stream, [3, 3], &cube.face(Face::PositiveZ))?;
    let mut stack = CudaArray::<[f32; 2], D2Layered>::zeros(stream, [3, 3, 3])?;
    stack.layer_mut(2)?.copy_from(stream, &pitched)?;
    assert_eq!(stack.to_vec(stream)?, [vec![[0.0; 2]; 18], image(10)].concat());

    let mut rows = CudaArray::<[f32; 2], D1Layered>::from_slice(stream, [3, 3], &image(0))?;
    rows.layer_mut(1)?.copy_from(stream, &pitched.region([0, 2], [3, 1])?)?;
    assert_eq!(
        rows.region([1, 1], [2, 2])?.to_vec(stream)?,
        [image(10)[7], image(10)[8], texels[7], texels[8]]
    );
    Ok(())
}

#[test]
fn pitched_regions_copy_to_each_other_and_to_slices() -> Result<()> {
    let stream = &gpu();
    let source = CudaPitched::from_slice(stream, [5, 3], &(1..=15).collect::<Vec<u8>>())?;
    let mut target = CudaPitched::<u8>::zeros(stream, [3, 3])?;
    source.region([2, 1], [2, 2])?.copy_to(stream, &mut target.region_mut([1, 0], [2, 2])?)?;
    let mut slice = stream.alloc_zeros::<u8>(11)?;
    target.copy_to(stream, &mut slice.slice_mut(1..10))?;
    assert_eq!(stream.clone_dtoh(&slice)?, [0, 0, 8, 9, 0, 13, 14, 0, 0, 0, 0]);
    Ok(())
}

#[test]
fn a_slice_copies_as_an_image_or_as_wider_texels() -> Result<()> {
    let stream = &gpu();
    let mut bytes = stream.clone_htod(&(1..=8).collect::<Vec<u8>>())?;
    let image =
        CudaArray::<u8, D2>::from_slice(stream, [2, 2], &bytes.as_pitched([2, 2], Pitch::Texels(3))?)?;
    assert_eq!(image.to_vec(stream)?, [1, 2, 4, 5]);

    let mut cube = CudaArray::<[u8; 2], Cube>::zeros(stream, [2])?;
    cube.face_mut(Face::NegativeX).copy_from(stream, &bytes.as_texels()?)?;
    assert_eq!(cube.to_vec(stream)?[3..9], [[0, 0], [1, 2], [3, 4], [5, 6], [7, 8], [0, 0]]);
    cube.face(Face::PositiveX).copy_to(stream, &mut bytes.as_texels_mut()?)?;
    assert_eq!(stream.clone_dtoh(&bytes)?, [0; 8]);
    Ok(())
}

#[test]
fn fill_sets_a_region_or_all_of_large_storage() -> Result<()> {
    let stream = &gpu();
    let mut volume = CudaArray::<u16, D3>::zeros(stream, [6, 5, 4])?;
    volume.region_mut([1, 1, 1], [3, 2, 2])?.fill(stream, 0x0102)?;
    let expected: Vec<_> =
        (0..120).map(|index| if box_indices().any(|i| i == index) { 0x0102 } else { 0 }).collect();
    assert_eq!(volume.to_vec(stream)?, expected);

    let value = [1.0, -2.0, 3.5, 4.0];
    let mut stack = CudaArray::<[f32; 4], D2Layered>::zeros(stream, [641, 481, 3])?;
    let mut row = CudaArray::<[f32; 4], D1>::zeros(stream, [131_071])?;
    let mut image = CudaPitched::<[f32; 4]>::zeros(stream, [641, 481])?;
    stack.fill(stream, value)?;
    row.fill(stream, value)?;
    image.fill(stream, value)?;
    for texels in [stack.to_vec(stream)?, row.to_vec(stream)?, image.to_vec(stream)?] {
        assert!(texels.iter().all(|&texel| texel == value));
    }
    Ok(())
}

#[test]
fn new_storage_never_shows_a_freed_array() -> Result<()> {
    let stream = &gpu();
    let (extent, secret) = ([257, 129], vec![0xdead_beef_u32; 257 * 129]);
    // The driver wipes a block that it gets back whole, so neighbours keep the blocks in use.
    let _neighbours =
        (CudaArray::<u32, D2>::zeros(stream, extent)?, CudaPitched::<u32>::zeros(stream, extent)?);
    for _ in 0..3 {
        drop(CudaArray::<u32, D2>::from_slice(stream, extent, &secret)?);
        assert!(CudaArray::<u32, D2>::zeros(stream, extent)?.to_vec(stream)?.iter().all(|&texel| texel == 0));
        drop(CudaPitched::from_slice(stream, extent, &secret)?);
        assert!(CudaPitched::<u32>::zeros(stream, extent)?.to_vec(stream)?.iter().all(|&texel| texel == 0));
    }
    Ok(())
}

#[test]
fn a_refused_copy_changes_nothing() -> Result<()> {
    let stream = &gpu();
    let mut array = CudaArray::<u8, D2>::from_slice(stream, [3, 2], &[1; 6])?;
    assert_eq!(
        array.copy_from(stream, &[2; 5]),
        Err(Error::WrongLength { value: 5, expected: 6, size: [3, 2, 1] })
    );
    let turned = CudaArray::<u8, D2>::zeros(stream, [2, 3])?;
    assert_eq!(
        array.copy_from(stream, &turned),
        Err(Error::ExtentMismatch { from: [2, 3, 1], to: [3, 2, 1] })
    );
    let outside = Error::RegionOutside { axis: Axis::Height, origin: 1, extent: 2, limit: 2 };
    assert_eq!(array.region_mut([0, 1], [3, 2]).unwrap_err(), outside);
    assert_eq!(array.to_vec(stream)?, [1; 6]);
    Ok(())
}
