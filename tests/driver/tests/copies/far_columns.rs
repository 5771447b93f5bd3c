//! Boxes that start 64 KiB or more along the rows of a mip level, which the driver misplaces.

use test_support::{assert_same_bits, gpu, indices, noise, second_context};
use texref::prelude::*;
use texref::{Bc7, PinnedBuffer, Result};

use super::read_by_driver;

type Wide = [u32; 4];

#[test]
fn a_box_far_along_a_level_goes_each_way() -> Result<()> {
    let stream = &gpu();
    let far_context = second_context().default_stream();
    let mut chain = CudaMipmappedArray::<Wide, D2Layered>::zeros(stream, [30_650, 160, 2], 2)?;
    // At the edge of the direct way; small; in several bands; and large enough to be staged.
    for (level, origin, size) in [
        (1, [4000, 1, 1], [200, 2, 1]),
        (1, [4096, 1, 0], [3, 2, 2]),
        (0, [30_000, 3, 1], [5, 150, 1]),
        (1, [5000, 0, 0], [9000, 10, 2]),
    ] {
        let level = chain.level_mut(level)?;
        let (whole, count) = (level.extent(), size.iter().product());
        let mut expected = noise::<Wide>(whole.iter().product());
        level.copy_from(stream, &expected)?;
        for way in 0..4 {
            let texels = noise::<Wide>(count);
            let mut region = level.region_mut(origin, size)?;
            match way {
                0 => region.copy_from(stream, &texels)?,
                1 => region.copy_from(stream, &PinnedBuffer::from_slice(stream.context(), &texels)?)?,
                2 => region.copy_from(stream, &stream.clone_htod(&texels)?)?,
                _ => region.copy_from(&far_context, &far_context.clone_htod(&texels)?)?,
            }
            assert_same_bits(&level.region(origin, size)?.to_vec(stream)?, &texels, (origin, way));
            indices(whole, origin, size).zip(texels).for_each(|(index, texel)| expected[index] = texel);
            assert_same_bits(&read_by_driver(stream, level)?, &expected, (origin, way));
        }
    }
    Ok(())
}

#[test]
fn so_do_blocks_from_one_level_to_another() -> Result<()> {
    let stream = &gpu();
    let (large, mut small) = (noise::<Bc7>(8192 * 2), noise::<Bc7>(4096));
    let mut chain = CudaMipmappedArray::<Bc7, D2>::from_levels(stream, [32_768, 8], &[&large, &small])?;
    let (from, to) = chain.split_levels(0, 1)?;
    to.region_mut([4 * 4090, 0], [8, 4])?.copy_from(stream, &from.region([4 * 8000, 4], [8, 4])?)?;
    small[4090..4092].copy_from_slice(&large[8192 + 8000..][..2]);
    assert_same_bits(&to.to_vec(stream)?, &small, "blocks");
    Ok(())
}

#[test]
fn a_staged_level_of_few_long_rows_arrives() -> Result<()> {
    let (stream, texels) = (&gpu(), noise::<Wide>(30_650 * 15));
    let chain = CudaMipmappedArray::<Wide, D2Layered>::from_levels(stream, [30_650, 3, 5], &[&texels])?;
    assert_same_bits(&read_by_driver(stream, chain.level(0)?)?, &texels, "upload");
    assert_same_bits(&chain.level(0)?.to_vec(stream)?, &texels, "download");
    Ok(())
}
