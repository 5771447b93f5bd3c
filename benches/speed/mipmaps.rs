//! Whole mip chains.

use texref::prelude::*;

use crate::bench::{Bench, Result, Row, describe, noise};
use crate::raw::{self, Object};

type Chain = CudaMipmappedArray<[u8; 4], D2, LoadStore>;

pub fn rows(bench: &mut Bench) -> Result {
    chain(bench, [1024, 1024], false, Some(2.0))?;
    chain(bench, [4096, 4096], false, Some(2.0))?;
    chain(bench, [64, 64], false, None)?;
    chain(bench, [1920, 1080], false, None)?;
    chain(bench, [2047, 2047], false, None)?;
    chain(bench, [4032, 3024], false, None)?;
    chain(bench, [1366, 768], false, None)?;
    chain(bench, [4096, 4096], true, None)
}

/// The baseline does less on two counts: it drops the edges of odd extents, and knows nothing of sRGB.
fn chain(bench: &mut Bench, extent: [usize; 2], srgb: bool, target: Option<f64>) -> Result {
    let name = format!("mip chain {}{}", describe::<[u8; 4]>(&extent), if srgb { ", sRGB" } else { "" });
    let row = Row::new(name, "objects kept, one launch a level");
    let row = if let Some(ratio) = target { row.target(ratio) } else { row };
    if !bench.wants(&row) {
        return Ok(());
    }
    let (stream, texels) = (bench.stream(), noise::<[u8; 4]>(extent[0] * extent[1]));
    let chain = || -> Result<_> {
        let mut chain = Chain::zeros(&stream, extent, Levels::Full)?;
        chain.level_mut(0)?.copy_from(&stream, &texels)?;
        Ok(chain)
    };
    let (theirs, mut ours, halve) = (chain()?, chain()?, raw::kernel(&stream, "halve")?);
    let step = |level| -> Result<_> {
        let (above, level) = (theirs.level(level - 1)?, theirs.level(level)?);
        // SAFETY: the chain outlives the objects.
        let texture = unsafe { Object::texture(above.cu_array()) }?;
        // SAFETY: as above.
        Ok((
            texture,
            unsafe { Object::surface(level.cu_array()) }?,
            level.extent().map(|length| length as u32),
        ))
    };
    let steps = (1..theirs.level_count()).map(step).collect::<Result<Vec<_>>>()?;
    let by_hand = || {
        steps.iter().try_for_each(|&(ref above, ref level, [width, height])| {
            let arguments = [above.handle(), level.handle(), width.into(), height.into()];
            // SAFETY: those are the kernel's parameters.
            unsafe { raw::launch(&stream, &halve, (width.div_ceil(16), height.div_ceil(16)), arguments) }
        })
    };
    bench.compare(&row, by_hand, || {
        if srgb { ours.generate_mipmaps_srgb(&stream) } else { ours.generate_mipmaps(&stream) }
    })?;

    // Noise averages to the middle, which in linear light is 0.311 and is encoded as 151.
    let last = ours.level(ours.level_count() - 1)?.to_vec(&stream)?[0];
    let expected = if srgb { [151, 151, 151, 128] } else { [128; 4] };
    bench.check(&row, last.into_iter().zip(expected).all(|(found, expected)| found.abs_diff(expected) <= 4));
    if extent[0].is_power_of_two() && !srgb {
        let (ours, theirs) = (ours.level(1)?.to_vec(&stream)?, theirs.level(1)?.to_vec(&stream)?);
        bench.check(
            &row,
            ours.as_flattened().iter().zip(theirs.as_flattened()).all(|(a, &b)| a.abs_diff(b) <= 1),
        );
    }
    Ok(())
}
