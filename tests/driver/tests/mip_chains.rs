//! Generating levels: its ordering and its refusals.

use test_support::gpu;
use texref::prelude::*;
use texref::{Error, Result};

use crate::rig::brake;

#[test]
fn generating_is_ordered_against_other_streams() -> Result<()> {
    let stream = &gpu();
    let (slow, hold) = (stream.context().new_stream()?, brake(stream.context())?);
    let mut chain = CudaMipmappedArray::<u8, D2>::zeros(stream, [300, 200], Levels::Full)?;
    chain.generate_mipmaps(stream)?;
    for (value, generator, reader) in [(7, stream, &slow), (9, &slow, stream)] {
        hold(&slow)?;
        chain.level_mut(0)?.fill(&slow, value)?;
        chain.generate_mipmaps(generator)?;
        assert_eq!(chain.level(8)?.to_vec(reader)?, [value]);
    }
    Ok(())
}

#[test]
fn a_chain_that_no_kernel_can_write_is_refused() -> Result<()> {
    let stream = &gpu();
    let mut chain = CudaMipmappedArray::<u8, D3>::zeros(stream, [2, 2, 32768], 2)?;
    assert!(matches!(chain.generate_mipmaps(stream), Err(Error::LevelsNotWritable { .. })));
    Ok(())
}
