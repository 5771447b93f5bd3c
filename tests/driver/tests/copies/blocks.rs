//! Copies of compressed blocks.

use test_support::{flat_block, gpu, numbered_blocks};
use texref::prelude::*;
use texref::{Error, Result};

#[test]
fn regions_are_in_texels_and_data_in_blocks() -> Result<()> {
    let stream = &gpu();
    let mut array = CudaArray::<Bc4, D2>::zeros(stream, [10, 6])?;
    assert_eq!(array.to_vec(stream)?, [flat_block(0); 6]);
    array.copy_from(stream, &stream.clone_htod(&numbered_blocks(6))?)?;
    array.region_mut([4, 4], [6, 2])?.fill(stream, flat_block(9))?;
    assert_eq!(array.to_vec(stream)?, [0, 1, 2, 3, 9, 9].map(flat_block));

    let mut column = CudaArray::<Bc4, D2>::zeros(stream, [4, 6])?;
    column.copy_from(stream, &array.region([4, 0], [4, 6])?)?;
    assert_eq!(column.to_vec(stream)?, [1, 9].map(flat_block));

    assert!(matches!(array.region([2, 0], [4, 4]), Err(Error::PartialBlock { start: 2, end: 6, .. })));
    assert!(matches!(array.region([8, 0], [4, 4]), Err(Error::RegionOutside { limit: 10, .. })));
    let refusal = array.copy_from(stream, &numbered_blocks(60)).unwrap_err();
    assert!(matches!(refusal, Error::WrongBlockCount { value: 60, expected: 6, .. }), "{refusal}");
    Ok(())
}

#[test]
fn large_copies_keep_every_block() -> Result<()> {
    let (stream, mut blocks) = (&gpu(), vec![Bc7::default(); 1025 * 1024]);
    fastrand::Rng::with_seed(1).fill(bytemuck::cast_slice_mut(&mut blocks));
    let from_host = CudaArray::<Bc7, D2>::from_slice(stream, [4097, 4096], &blocks)?;
    let mut on_device = stream.alloc_zeros::<Bc7>(blocks.len())?;
    from_host.copy_to(stream, &mut on_device)?;
    let from_device = CudaArray::<Bc7, D2>::from_slice(stream, [4097, 4096], &on_device)?;
    assert!(from_device.to_vec(stream)? == blocks);
    Ok(())
}
