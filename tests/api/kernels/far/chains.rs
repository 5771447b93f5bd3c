//! A table's slots, and the levels of an extent.

use std::sync::Arc;

use test_support::{blocks, gpu, in_own_process};
use texref::Result;
use texref::prelude::*;

texture! { Chain<i32, D1> { coords: Normalized, mipmap_filter_mode: Point } }
kernels! {
    Far from "tests/kernels/far_chains.cu" {
        fn width_at(chains: &TextureTable<Chain>, slot: i64, level: i64, out: &mut [i32]);
    }
}

/// The width at each of `levels`, from a slot of a table whose one chain is 40 texels wide.
fn widths(stream: &Arc<CudaStream>, slot: i64, levels: &[i64]) -> Result<Vec<i32>> {
    let chain = Chain::owned(CudaMipmappedArray::<i32, D1>::zeros(stream, [40], Levels::Full)?)?;
    let (far, table) = (Far::load(stream.context())?, TextureTable::<Chain>::new(stream, [chain])?);
    let mut out = stream.alloc_zeros(levels.len())?;
    for (at, &level) in levels.iter().enumerate() {
        // SAFETY: it writes one element, or traps.
        unsafe { far.width_at(stream, blocks([1; 3]), &table, slot, level, &mut out.slice_mut(at..)) }?;
    }
    Ok(stream.clone_dtoh(&out)?)
}

#[test]
#[ignore = "needs NVRTC"]
fn nvrtc_accepts_it() {
    assert!(Far::compile(&[]).unwrap().contains("trap;"));
}

#[test]
#[ignore = "needs a GPU"]
fn a_level_outside_has_the_extent_of_the_nearest() -> Result<()> {
    assert_eq!(widths(&gpu(), 0, &[-1 << 32, -1, 0, 2, 6, 32, 1 << 32])?, [40, 40, 40, 10, 1, 1, 1]);
    Ok(())
}

#[test]
#[ignore = "needs a GPU"]
fn a_slot_past_32_bits_traps() {
    in_own_process(|| {
        let stream = &gpu();
        assert_eq!(widths(stream, 0, &[0])?, [40]);
        assert!(widths(stream, 1 << 32, &[0]).is_err(), "the access did not trap");
        Ok(())
    });
}
