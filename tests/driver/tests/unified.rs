//! cudarc's unified memory, and bytes that are read as wider texels.

use test_support::gpu;
use texref::cudarc::driver::{DeviceRepr, UnifiedSlice, ValidAsZeroBits, sys};
use texref::prelude::*;
use texref::storage::ForeignError;
use texref::{Error, Result};

use crate::rig::*;

fn unified<T: DeviceRepr + ValidAsZeroBits + Copy>(
    ctx: &std::sync::Arc<CudaContext>,
    values: &[T],
) -> Result<UnifiedSlice<T>> {
    // SAFETY: every element is written before it is read.
    let mut memory = unsafe { ctx.alloc_unified(values.len(), true) }?;
    memory.as_mut_slice()?.copy_from_slice(values);
    Ok(memory)
}

#[test]
fn the_host_waits_for_texrefs_uses_whatever_cudarc_tracks() -> Result<()> {
    for rig in [Rig::new()?, Rig::untracked()?] {
        let (mut slow, mut quick) = (rig.lane()?, rig.lane()?);
        let mut memory = unified(&rig.ctx, &[0; 8])?;
        rig.hold(&slow)?;
        typed!(rig.kernels, store(&slow.stream, &mut memory, 1))?;
        assert_eq!(memory.as_slice()?[0], 1);

        let array = rig.array(2)?;
        rig.hold(&slow)?;
        array.copy_to(&slow.stream, &mut memory.slice_mut(..1))?;
        assert_eq!(memory.as_slice()?[0], 2);

        rig.hold(&slow)?;
        typed!(rig.kernels, read_buffer(&slow.stream, &memory, &mut slow.out))?;
        typed!(
            rig.kernels,
            read_object(
                &quick.stream,
                &memory.slice(..).as_pitched([1, 1], Pitch::Texels(8))?,
                &mut quick.out
            )
        )?;
        memory.as_mut_slice()?[0] = -1;
        assert_eq!((slow.result()?, quick.result()?), (2, 2));
    }
    Ok(())
}

#[test]
fn memory_that_is_attached_to_one_stream_is_refused_on_another() -> Result<()> {
    let rig = Rig::new()?;
    let (own, other) = (rig.lane()?, rig.lane()?);
    let mut memory = unified(&rig.ctx, &[4])?;
    memory.attach(&own.stream, sys::CUmemAttach_flags::CU_MEM_ATTACH_SINGLE)?;
    let mut array = rig.array(0)?;
    assert_eq!(array.copy_from(&other.stream, &memory), Err(ForeignError::NotAttached.into()));
    array.copy_from(&own.stream, &memory)?;
    assert_eq!(array.to_vec(&other.stream)?, [4]);
    Ok(())
}

#[test]
fn bytes_are_wider_texels_where_they_are_aligned() -> Result<()> {
    let stream = &gpu();
    let bytes = [1_u8, 0, 2, 0, 3, 0, 4, 0, 5, 1];
    let (mut slice, mut memory) = (stream.clone_htod(&bytes)?, unified(stream.context(), &bytes)?);
    let mut pair = CudaPitched::from_slice(stream, [1, 1], &slice.slice(4..8).as_texels::<[u16; 2]>()?)?;
    assert_eq!(pair.to_vec(stream)?, [[3, 4]]);
    let row = CudaArray::<u16, D1>::from_slice(stream, [5], &memory.as_texels::<u16>()?)?;
    assert_eq!(row.to_vec(stream)?, [1, 2, 3, 4, 261]);

    pair.fill(stream, [7, 8])?;
    pair.copy_to(stream, &mut slice.slice_mut(..4).as_texels_mut()?)?;
    pair.copy_to(stream, &mut memory.slice_mut(4..8).as_texels_mut()?)?;
    assert_eq!(
        (&stream.clone_dtoh(&slice)?[..4], &memory.as_slice()?[4..8]),
        (&[7, 0, 8, 0][..], &[7, 0, 8, 0][..])
    );

    let inside = |offset, format| Some(Error::PartialTexel { edge: "starts", offset, format });
    assert_eq!(slice.slice(1..3).as_texels::<u16>().err(), inside(1, Format::of::<u16>()));
    assert_eq!(memory.slice(2..6).as_texels::<[u16; 2]>().err(), inside(2, Format::of::<[u16; 2]>()));
    assert!(matches!(memory.as_texels::<f32>(), Err(Error::PartialTexel { edge: "ends", offset: 2, .. })));
    Ok(())
}
