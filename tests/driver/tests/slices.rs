//! Views and copies of cudarc's slices join the slice's own stream, before and after.

use std::sync::mpsc;
use std::thread;
use std::time::Duration;

use driver_double::{intercept, record};
use test_support::{begin_capture, end_capture, is_sanitized};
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
fn a_slice_of_the_per_thread_stream_carries_texrefs_order_to_another_thread() {
    in_single_stream_mode(|rig| {
        let shared = &rig.ctx.per_thread_stream();
        let (mut reader, mut through) = (Lane::new(shared.clone())?, rig.array(0)?);
        for (way, value) in (0..4).zip(1..) {
            let write = || {
                let mut home = Lane::new(shared.clone())?;
                rig.hold(&home)?;
                typed!(rig.kernels, store(&home.stream, &mut home.out, value)).map(|()| home.out)
            };
            from_another_thread(write, |slice| {
                read(rig, way, &mut reader, &slice, &mut through)?;
                reader.result().map(|found| assert_eq!(found, value))
            })?;
        }
        assert!(!rig.ctx.is_managing_stream_synchronization());
        Ok(())
    });
}

#[test]
fn such_a_slice_is_not_freed_under_another_threads_reader() {
    in_single_stream_mode(|rig| {
        let (own, mut array) = (rig.ctx.per_thread_stream(), rig.array(0)?);
        let slice = own.clone_htod(&[7])?;
        own.synchronize()?;
        let read = || {
            let reader = Lane::new(rig.ctx.per_thread_stream())?;
            rig.hold(&reader)?;
            array.copy_from(&reader.stream, &slice).map(|()| (array, slice))
        };
        from_another_thread(read, |(array, slice)| {
            drop(slice);
            let _in_its_place = own.alloc_zeros::<i32>(1)?;
            array.to_vec(&own).map(|found| assert_eq!(found, [7]))
        })
    });
}

#[test]
fn such_a_slice_carries_cudarcs_write_to_texref_on_another_thread() {
    in_single_stream_mode(|rig| {
        let (own, mut array) = (rig.ctx.per_thread_stream(), rig.array(0)?);
        let write = || {
            let mut home = Lane::new(rig.ctx.per_thread_stream())?;
            rig.hold(&home)?;
            launch!(home.stream, rig.kernels.store_function(), &mut home.out, &7).map(|()| home.out)
        };
        from_another_thread(write, |slice| {
            array.copy_from(&own, &slice)?;
            array.to_vec(&own).map(|found| assert_eq!(found, [7]))
        })
    });
}

#[test]
fn such_a_slice_keeps_texrefs_order_when_the_last_stream_is_dropped() {
    in_single_stream_mode(|rig| {
        let (own, source, mut target) = (rig.ctx.per_thread_stream(), rig.array(7)?, rig.array(0)?);
        let write = || {
            let (_unrelated, mut home) = (rig.ctx.new_stream()?, Lane::new(own.clone())?);
            rig.hold(&home)?;
            source.copy_to(&home.stream, &mut home.out).map(|()| home.out)
        };
        from_another_thread(write, |slice| {
            target.copy_from(&own, &slice)?;
            target.to_vec(&own).map(|found| assert_eq!(found, [7]))
        })
    });
}

#[test]
fn a_writer_of_such_a_slice_waits_for_readers_that_raced_each_other() -> Result<()> {
    let rig = Rig::new()?;
    let (quick, slow, source) = (rig.lane()?, rig.lane()?, rig.array(9)?);
    // The slow read is queued before each of the quick one's driver calls in turn.
    for moment in 0.. {
        let (mut early, mut late) = (rig.array(0)?, rig.array(0)?);
        let mut slice = rig.ctx.per_thread_stream().clone_htod(&[7])?;
        rig.ctx.synchronize()?;
        rig.hold(&slow)?;
        let (mut calls, mut target) = (0, Some(&mut late));
        thread::scope(|scope| {
            let (slice, slow) = (&slice, &slow.stream);
            let race = |_| {
                calls += 1;
                let target = target.take_if(|_| calls > moment)?;
                let (finished, has_finished) = mpsc::channel();
                scope.spawn(move || target.copy_from(slow, slice).map(|()| finished.send(())).unwrap());
                // It may be waiting for a lock that this thread holds.
                let _ = has_finished.recv_timeout(Duration::from_millis(100));
                None
            };
            intercept(race, || early.copy_from(&quick.stream, slice))
        })?;
        if calls <= moment {
            break;
        }
        source.copy_to(&quick.stream, &mut slice)?;
        assert_eq!(late.to_vec(&slow.stream)?, [7], "before call {moment} of {calls}");
    }
    Ok(())
}

#[test]
fn in_multi_stream_mode_it_carries_cudarcs_order_too() -> Result<()> {
    let rig = Rig::new()?;
    let (_other, mut through) = (rig.lane()?, rig.array(0)?);
    let mut reader = Lane::new(rig.ctx.per_thread_stream())?;
    let write = || {
        let mut home = Lane::new(rig.ctx.per_thread_stream())?;
        rig.hold(&home)?;
        launch!(home.stream, rig.kernels.store_function(), &mut home.out, &7).map(|()| home.out)
    };
    from_another_thread(write, |slice| {
        read(&rig, 0, &mut reader, &slice, &mut through)?;
        reader.result().map(|found| assert_eq!(found, 7))
    })
}

#[test]
fn a_launch_into_such_a_slice_does_not_wait_for_other_threads() -> Result<()> {
    let rig = Rig::untracked()?;
    let (mut own, array) = (Lane::new(rig.ctx.per_thread_stream())?, rig.array(7)?);
    let hold = || {
        typed!(rig.kernels, hold(&rig.ctx.per_thread_stream(), 500))?;
        Ok(rig.ctx.per_thread_stream().record_event(None)?)
    };
    from_another_thread(hold, |held| {
        rig.read(Way::TypedObject, &mut own, &array)?;
        assert_eq!(own.result()?, 7);
        assert!(!held.is_complete() || is_sanitized());
        Ok(())
    })
}

#[test]
fn a_slice_that_cudarc_read_in_an_ended_capture_is_still_usable() {
    in_single_stream_mode(|rig| {
        let (mut own, array) = (Lane::new(rig.ctx.per_thread_stream())?, rig.array(7)?);
        let mut copy = own.stream.alloc_zeros::<i32>(1)?;
        begin_capture(&own.stream)?;
        own.stream.memcpy_dtod(&own.out, &mut copy)?;
        end_capture(&own.stream)?;
        rig.read(Way::TypedObject, &mut own, &array)?;
        own.result().map(|found| assert_eq!(found, 7))
    });
}

#[test]
fn objects_over_a_ring_of_slices_are_made_once_and_not_for_other_memory() -> Result<()> {
    let rig = Rig::new()?;
    let (mut lane, stream) = (rig.lane()?, rig.ctx.default_stream());
    for first in [0, 100] {
        let ring: Vec<_> =
            (first..first + 8).map(|value| stream.clone_htod(&[value; 128])).collect::<Result<_, _>>()?;
        for lap in 0..3 {
            for (slice, value) in ring.iter().zip(first..) {
                let (launched, calls) =
                    record(|| typed!(rig.kernels, read_buffer(&lane.stream, slice, &mut lane.out)));
                launched?;
                assert_eq!((lane.result()?, calls.contains(&"cuTexObjectCreate")), (value, lap == 0));
            }
        }
    }
    Ok(())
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
