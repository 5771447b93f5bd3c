//! Conflicting uses of texref's storage are ordered across streams, with no call by the user.

use driver_double::{intercept, record};
use test_support::on_new_thread;
use texref::Result;
use texref::image::{GenericImageView, ImageBuffer, Rgba};
use texref::ndarray::ArrayView3;
use texref::prelude::*;

use crate::rig::*;

/// Tries every way of writing against every way of reading and writing, with the first use held back.
fn every_conflict(rig: &Rig, first: &mut Lane, second: &mut Lane) -> Result<()> {
    let (mut array, mut value) = (rig.array(0)?, 0);
    for (early, late) in WAYS.into_iter().flat_map(|early| WAYS.map(|late| (early, late))) {
        rig.hold(first)?;
        rig.write(early, first, &mut array, value + 1)?;
        rig.read(late, second, &array)?;
        assert_eq!(second.result()?, value + 1, "a read by {late:?} overtook a write by {early:?}");

        rig.hold(first)?;
        rig.read(early, first, &array)?;
        rig.write(late, second, &mut array, value + 2)?;
        assert_eq!(first.result()?, value + 1, "a write by {late:?} overtook a read by {early:?}");

        rig.hold(first)?;
        rig.write(early, first, &mut array, value + 3)?;
        rig.write(late, second, &mut array, value + 4)?;
        rig.ctx.synchronize()?;
        assert_eq!(
            array.to_vec(&first.stream)?,
            [value + 4],
            "a write by {late:?} overtook one by {early:?}"
        );
        value += 4;
    }
    Ok(())
}

#[test]
fn every_conflict_between_two_streams_is_ordered() -> Result<()> {
    let rig = Rig::new()?;
    every_conflict(&rig, &mut rig.lane()?, &mut rig.lane()?)
}

#[test]
fn so_it_is_from_the_default_stream_with_cudarc_tracking_off() -> Result<()> {
    let rig = Rig::untracked()?;
    every_conflict(&rig, &mut Lane::new(rig.ctx.default_stream())?, &mut rig.lane()?)
}

#[test]
fn a_writer_waits_for_every_reader_not_only_the_latest() -> Result<()> {
    let rig = Rig::new()?;
    let (mut filler, mut slow, mut quick, mut writer) = (rig.lane()?, rig.lane()?, rig.lane()?, rig.lane()?);
    let mut array = rig.array(0)?;
    rig.write(Way::Copy, &mut filler, &mut array, 1)?;
    rig.hold(&slow)?;
    rig.read(Way::ForgottenObject, &mut slow, &array)?;
    rig.read(Way::TypedObject, &mut quick, &array)?;
    array.fill(&writer.stream, 2)?;
    rig.read(Way::Copy, &mut writer, &array)?;
    assert_eq!([slow.result()?, quick.result()?, writer.result()?], [1, 1, 2]);
    Ok(())
}

#[test]
fn a_view_that_launches_long_after_it_was_made_is_still_tracked() -> Result<()> {
    let rig = Rig::new()?;
    let (mut reader, mut writer, mut array) = (rig.lane()?, rig.lane()?, rig.array(1)?);
    let stream = reader.stream.clone();
    let view = Cell::object(&stream, &array)?;
    // This ends with an event on the same stream, which must not count for the view.
    rig.read(Way::TypedObject, &mut reader, &array)?;
    rig.hold(&reader)?;
    launch!(stream, rig.kernels.read_object_function(), &view, &mut reader.out)?;
    rig.write(Way::TypedObject, &mut writer, &mut array, 2)?;
    assert_eq!(reader.result()?, 1);
    Ok(())
}

#[test]
fn a_whole_chain_waits_for_the_writer_of_each_level() -> Result<()> {
    let rig = Rig::new()?;
    let (writer, mut reader) = (rig.lane()?, rig.lane()?);
    let mut chain = CudaMipmappedArray::<i32, D2, LoadStore>::zeros(&writer.stream, [2, 2], 2)?;
    let last_level = Chain::builder().set_mipmap_level_bias(1.0);
    rig.hold(&writer)?;
    typed!(rig.kernels, write_object(&writer.stream, chain.level_mut(1)?, 7))?;
    let view = last_level.set_mipmapped_array(&chain).object(&reader.stream)?;
    launch!(reader.stream, rig.kernels.read_chain_function(), &view, &mut reader.out)?;
    assert_eq!(reader.result()?, 7);
    Ok(())
}

#[test]
fn a_stream_that_is_gone_is_still_waited_for() -> Result<()> {
    let rig = Rig::new()?;
    let (mut reader, mut array) = (rig.lane()?, rig.array(0)?);
    let gone = rig.ctx.new_stream()?;
    typed!(rig.kernels, hold(&gone, 20))?;
    let view = Target::object(&gone, &mut array)?;
    launch!(gone, rig.kernels.write_object_function(), &view, &7)?;
    drop(gone);
    rig.read(Way::TypedObject, &mut reader, &array)?;
    assert_eq!(reader.result()?, 7);
    Ok(())
}

#[test]
fn the_per_thread_stream_is_another_stream_on_another_thread() -> Result<()> {
    let rig = Rig::new()?;
    let mut reader = Lane::new(rig.ctx.per_thread_stream())?;
    for by_hand in [true, false] {
        let write = || {
            let (mut array, stream) = (rig.array(0)?, rig.ctx.per_thread_stream());
            typed!(rig.kernels, hold(&stream, 20))?;
            if by_hand {
                let view = Target::object(&stream, &mut array)?;
                launch!(stream, rig.kernels.write_object_function(), &view, &7)?;
            } else {
                typed!(rig.kernels, write_object(&stream, &mut array, 7))?;
            }
            Ok(array)
        };
        let read = |array| {
            // A typed launch would order the two threads through its slice, so this one is by hand.
            rig.read(Way::ForgottenObject, &mut reader, &array)?;
            assert_eq!(reader.result()?, 7, "by hand: {by_hand}");
            Ok(())
        };
        from_another_thread(write, read)?;
    }
    Ok(())
}

#[test]
fn a_copy_is_finished_with_host_memory_when_it_returns() -> Result<()> {
    let rig = Rig::new()?;
    let lane = rig.lane()?;
    // The smallest copy, and one large enough to be staged.
    for side in [1, 2048] {
        let (mut array, count) = (Array::zeros(&lane.stream, [side, side])?, side * side);
        // SAFETY: every element is written before it is read.
        let mut pinned = unsafe { rig.ctx.alloc_pinned_with_flags::<i32>(count, 0) }?;
        let mut pageable = vec![0; count];
        for (host, value) in [(pinned.as_mut_slice()?, 1), (&mut pageable[..], 2)] {
            host.fill(value);
            rig.hold(&lane)?;
            array.copy_from(&lane.stream, host)?;
            host.fill(-1);
            rig.hold(&lane)?;
            array.copy_to(&lane.stream, host)?;
            assert!(host.iter().all(|&texel| texel == value));
        }
    }
    Ok(())
}

#[test]
fn a_stream_waits_for_the_conflicting_launch_alone_however_many_came_before() -> Result<()> {
    let rig = Rig::new()?;
    let (mut writer, reader, mut array) = (rig.lane()?, rig.lane()?, rig.array(0)?);
    for (way, count) in [(Way::TypedObject, 1), (Way::TypedReference, 40), (Way::Copy, 100)] {
        (0..count).try_for_each(|_| rig.write(way, &mut writer, &mut array, count))?;
        typed!(rig.kernels, hold(&writer.stream, 200))?;
        assert_eq!(array.to_vec(&reader.stream)?, [count]);
        assert!(!writer.is_idle(), "it waited for an unrelated kernel after {count} by {way:?}");
        writer.stream.synchronize()?;
    }
    Ok(())
}

#[test]
fn a_launch_records_one_event_for_all_its_arrays() -> Result<()> {
    let rig = Rig::new()?;
    let (stream, array) = (&rig.lane()?.stream, rig.array(0)?);
    let mut counts = Array::zeros(stream, [2, 1])?;
    for _ in 0..50 {
        let (launched, calls) = record(|| typed!(rig.kernels, count_objects(stream, &array, &mut counts, 0)));
        launched?;
        assert_eq!(calls.iter().filter(|&&call| call == "cuEventRecord").count(), 1);
    }
    Ok(())
}

#[test]
fn a_writer_waits_for_both_threads_that_read_on_one_stream() -> Result<()> {
    let rig = Rig::new()?;
    let (mut first, writer, mut array) = (rig.lane()?, rig.lane()?, rig.array(1)?);
    let (mut second, mut previous) = (Lane::new(first.stream.clone())?, "");
    let mut overtaker = Some(&mut second);
    // The second launch comes and goes between the first one's event and its listing.
    let between = |call| {
        if std::mem::replace(&mut previous, call) == "cuEventRecord"
            && let Some(lane) = overtaker.take()
        {
            on_new_thread(|| rig.hold(lane).and_then(|()| rig.read(Way::TypedObject, lane, &array))).unwrap();
        }
        None
    };
    intercept(between, || rig.read(Way::TypedObject, &mut first, &array))?;
    array.fill(&writer.stream, 2)?;
    assert_eq!([first.result()?, second.result()?], [1, 1]);
    Ok(())
}

#[test]
fn a_thread_finishes_its_work_on_its_own_stream_as_it_ends() -> Result<()> {
    let rig = Rig::new()?;
    // Any slice makes the driver hang such a thread.
    let (_slice, mut array) = (rig.lane()?.out, rig.array(0)?);
    let last = on_new_thread(|| {
        let stream = rig.ctx.per_thread_stream();
        typed!(rig.kernels, hold(&stream, 50))?;
        typed!(rig.kernels, write_object(&stream, &mut array, 7))?;
        Ok::<_, texref::Error>(stream.record_event(None)?)
    })?;
    assert!(last.is_complete());
    assert_eq!(array.to_vec(&rig.lane()?.stream)?, [7]);
    Ok(())
}

#[test]
fn the_host_packs_pinned_memory_only_after_the_stream_has_written_it() -> Result<()> {
    let rig = Rig::new()?;
    let Lane { stream, .. } = &rig.lane()?;
    let mut image = CudaArray::<[u8; 4], D2>::zeros(stream, [2, 2])?;
    // SAFETY: every element is written before it is read.
    let mut pinned = unsafe { rig.ctx.alloc_pinned_with_flags::<u8>(16, 0) }?;
    for (way, value) in (0..3).zip(1..) {
        let (source, host) = (stream.clone_htod(&[value; 16])?, pinned.as_mut_slice()?);
        host.fill(0);
        typed!(rig.kernels, hold(stream, 20))?;
        stream.memcpy_dtoh(&source, host)?;
        match way {
            0 => image.copy_from_rgb(stream, &host[..12]),
            1 => {
                let view = ArrayView3::from_shape([2, 2, 4], host).unwrap();
                image.copy_from_ndarray(stream, &view.permuted_axes([1, 0, 2]))
            }
            _ => image.copy_from_image(
                stream,
                &ImageBuffer::<Rgba<u8>, _>::from_raw(2, 2, &*host).unwrap().view(0, 0, 2, 2),
            ),
        }?;
        assert!(image.to_vec(stream)?.iter().all(|texel| texel[..3] == [value; 3]), "way {way}");
    }
    Ok(())
}

#[test]
fn pitched_memory_is_ordered_as_a_parameter_and_through_its_pointer() -> Result<()> {
    let rig = Rig::untracked()?;
    let (Lane { stream, out }, other) = (&mut rig.lane()?, &rig.lane()?.stream);
    let (hold, mut image) = (brake(&rig.ctx)?, CudaPitched::<i32>::zeros(stream, [1, 1])?);
    for (by_hand, value) in [(false, 1), (true, 2)] {
        hold(stream)?;
        if by_hand {
            let mut pointer = image.pointer_mut(stream)?;
            launch!(stream, rig.kernels.write_pitched_function(), &mut pointer, &value)?;
        } else {
            typed!(rig.kernels, write_pitched(stream, &mut image, value))?;
        }
        assert_eq!(image.to_vec(other)?, [value], "by hand: {by_hand}");

        hold(stream)?;
        if by_hand {
            let pointer = image.pointer(stream)?;
            launch!(stream, rig.kernels.read_pitched_function(), &pointer, &mut *out)?;
        } else {
            typed!(rig.kernels, read_pitched(stream, &image, out))?;
        }
        image.fill(other, -1)?;
        assert_eq!(stream.clone_dtoh(out)?, [value], "by hand: {by_hand}");
    }
    Ok(())
}
