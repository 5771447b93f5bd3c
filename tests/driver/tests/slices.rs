//! Views and copies of cudarc's slices join the slice's own stream, before and after.

use texref::Result;
use texref::prelude::*;

use crate::rig::*;

const SLICE_WAYS: usize = 5;

/// Queues a read of the slice into the lane's integer, in the way numbered `way`.
fn read(
    rig: &Rig,
    way: usize,
    Lane { stream, out }: &mut Lane,
    slice: &CudaSlice<i32>,
    through: &mut Array,
) -> Result<()> {
    match way {
        0 => {
            let view = Numbers::object(stream, slice)?;
            launch!(stream, rig.kernels.read_buffer_function(), &view, out)
        }
        1 => typed!(rig.kernels, read_buffer(stream, slice, out)),
        2 => {
            let (image, mut reference) = (
                slice.as_pitched([1, 1], Pitch::Bytes(32))?,
                TextureRef::from_function(&rig.read_by_hand, "cell")?,
            );
            let bound = Cell::bind(stream, &image, &mut reference)?;
            launch!(stream, &rig.read_by_hand, &bound, out)
        }
        3 => typed!(rig.kernels, read_pitched(stream, &slice.as_pitched([1, 1], Pitch::Texels(1))?, out)),
        _ => through.copy_from(stream, slice).and_then(|()| through.copy_to(stream, out)),
    }
}

#[test]
fn a_reader_follows_the_slices_stream() -> Result<()> {
    let rig = Rig::untracked()?;
    let (mut home, mut reader, mut through) = (rig.lane()?, rig.lane()?, rig.array(0)?);
    for (way, value) in (0..SLICE_WAYS).zip(1..) {
        rig.hold(&home)?;
        launch!(home.stream, rig.kernels.store_function(), &mut home.out, &value)?;
        read(&rig, way, &mut reader, &home.out, &mut through)?;
        assert_eq!(reader.result()?, value, "way {way}");
    }
    Ok(())
}

#[test]
fn a_slice_is_not_freed_under_a_reader() -> Result<()> {
    let rig = Rig::untracked()?;
    let (home, mut reader, mut through) = (rig.lane()?, rig.lane()?, rig.array(0)?);
    for (way, value) in (0..SLICE_WAYS).zip(1..) {
        let slice = home.stream.clone_htod(&[value])?;
        rig.hold(&reader)?;
        read(&rig, way, &mut reader, &slice, &mut through)?;
        drop(slice);
        let _in_its_place = home.stream.alloc_zeros::<i32>(1)?;
        assert_eq!(reader.result()?, value, "way {way}");
    }
    Ok(())
}

#[test]
fn cudarcs_writer_on_a_third_stream_waits_for_every_reader() -> Result<()> {
    let rig = Rig::new()?;
    let (mut home, mut slow, mut quick, writer) = (rig.lane()?, rig.lane()?, rig.lane()?, rig.lane()?);
    let (mut through, mut other) = (rig.array(0)?, rig.array(0)?);
    for (way, value) in (0..SLICE_WAYS).zip(1..) {
        rig.hold(&slow)?;
        read(&rig, way, &mut slow, &home.out, &mut through)?;
        read(&rig, way, &mut quick, &home.out, &mut other)?;
        launch!(writer.stream, rig.kernels.store_function(), &mut home.out, &value)?;
        assert_eq!([slow.result()?, quick.result()?], [value - 1; 2], "way {way}");
    }
    Ok(())
}

#[test]
fn a_copy_into_a_slice_is_seen_on_the_slices_stream() -> Result<()> {
    let rig = Rig::untracked()?;
    let (mut home, copier, array) = (rig.lane()?, rig.lane()?, rig.array(7)?);
    rig.hold(&copier)?;
    array.copy_to(&copier.stream, &mut home.out)?;
    assert_eq!(home.result()?, 7);
    Ok(())
}

#[test]
fn a_slice_from_another_threads_own_stream_is_waited_for() -> Result<()> {
    let rig = Rig::untracked()?;
    let (mut reader, mut through) = (Lane::new(rig.ctx.per_thread_stream())?, rig.array(0)?);
    let write = || {
        let mut home = Lane::new(rig.ctx.per_thread_stream())?;
        rig.hold(&home)?;
        launch!(home.stream, rig.kernels.store_function(), &mut home.out, &7)?;
        Ok(home.out)
    };
    from_another_thread(write, |slice| {
        read(&rig, 0, &mut reader, &slice, &mut through)?;
        assert_eq!(reader.result()?, 7);
        Ok(())
    })
}

#[test]
fn cudarcs_writer_still_waits_for_cudarcs_own_reader() -> Result<()> {
    let rig = Rig::new()?;
    let (mut home, mut slow, mut quick, mut through) = (rig.lane()?, rig.lane()?, rig.lane()?, rig.array(0)?);
    for (way, value) in (0..SLICE_WAYS).zip(1..) {
        rig.hold(&slow)?;
        slow.stream.memcpy_dtod(&home.out, &mut slow.out)?;
        read(&rig, way, &mut quick, &home.out, &mut through)?;
        launch!(home.stream, rig.kernels.store_function(), &mut home.out, &value)?;
        assert_eq!([slow.result()?, quick.result()?], [value - 1; 2], "way {way}");
    }
    Ok(())
}
