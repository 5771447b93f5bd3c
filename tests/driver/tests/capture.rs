//! A graph capture stays valid, whatever texref is asked to do meanwhile.

use std::sync::Arc;

use test_support::{begin_capture, end_capture, on_new_thread, second_context};
use texref::prelude::*;
use texref::{Error, Result};

use crate::rig::*;

/// Runs `meanwhile` during a capture on `lane`, then checks that the graph still works.
fn during_capture(rig: &Rig, lane: &mut Lane, meanwhile: impl FnOnce(&mut Lane) -> Result<()>) -> Result<()> {
    begin_capture(&lane.stream)?;
    let outcome =
        meanwhile(lane).and_then(|()| launch!(lane.stream, rig.kernels.store_function(), &mut lane.out, &99));
    let graph = end_capture(&lane.stream);
    outcome?;
    graph?.expect("the capture has a launch").launch()?;
    assert_eq!(lane.result()?, 99);
    Ok(())
}

#[test]
fn views_and_copies_on_a_capturing_stream_are_refused() -> Result<()> {
    let rig = Rig::untracked()?;
    let (mut lane, other, mut array) = (rig.lane()?, rig.lane()?, rig.array(1)?);
    during_capture(&rig, &mut lane, |lane| {
        for way in WAYS {
            assert_eq!(rig.read(way, lane, &array), Err(Error::Capturing), "{way:?}");
            assert_eq!(rig.write(way, lane, &mut array, 2), Err(Error::Capturing), "{way:?}");
        }
        assert_eq!(array.to_vec(&lane.stream), Err(Error::Capturing));
        assert_eq!(Array::zeros(&lane.stream, [1, 1]).unwrap_err(), Error::Capturing);
        // Joining the slice's own stream would draw the other one into the capture.
        assert_eq!(Numbers::object(&other.stream, &lane.out).unwrap_err(), Error::Capturing);
        Ok(())
    })
}

#[test]
fn the_default_stream_is_refused_during_a_capture_on_the_per_thread_stream() -> Result<()> {
    let rig = Rig::untracked()?;
    let (mut lane, mut array) = (Lane::new(rig.ctx.per_thread_stream())?, rig.array(1)?);
    during_capture(&rig, &mut lane, |_| {
        assert_eq!(array.fill(&rig.ctx.default_stream(), 2), Err(Error::Capturing));
        Ok(())
    })
}

#[test]
fn a_graph_writes_pitched_memory_through_its_untracked_address() -> Result<()> {
    let rig = Rig::untracked()?;
    let (mut lane, other) = (rig.lane()?, rig.lane()?);
    let mut image = CudaPitched::<i32>::zeros(&lane.stream, [1, 1])?;
    // SAFETY: the image outlives the one replay, which is waited for.
    let mut address = unsafe { image.pointer_mut(&lane.stream)?.untracked() };
    during_capture(&rig, &mut lane, |lane| typed!(rig.kernels, store(&lane.stream, &mut address, 5)))?;
    assert_eq!(image.to_vec(&other.stream)?, [5]);
    Ok(())
}

#[test]
fn work_on_other_streams_leaves_a_capture_valid() -> Result<()> {
    let rig = Rig::untracked()?;
    let (mut lane, mut other) = (rig.lane()?, rig.lane()?);
    during_capture(&rig, &mut lane, |_| {
        let mut array = Array::zeros(&other.stream, [1, 1])?;
        rig.write(Way::ForgottenObject, &mut other, &mut array, 2)?;
        assert_eq!(array.to_vec(&other.stream)?, [2]);
        drop(Numbers::object(&other.stream, &other.out)?);
        let large = vec![3; 4096 * 4096];
        assert!(
            CudaPitched::from_slice(&other.stream, [4096, 4096], &large)?.to_vec(&other.stream)? == large
        );
        Ok(())
    })
}

#[test]
fn the_first_call_of_a_thread_with_no_context_leaves_a_capture_valid() -> Result<()> {
    let rig = Rig::untracked()?;
    let (mut lane, stream, mut array) = (rig.lane()?, &rig.lane()?.stream, rig.array(1)?);
    let buffer = PinnedBuffer::<i32>::zeros(&rig.ctx, 1)?;
    during_capture(&rig, &mut lane, |_| {
        on_new_thread(|| array.copy_from(stream, &[2]))?;
        launch!(stream, rig.kernels.hold_function(), &20)?;
        let transfer = on_new_thread(|| array.copy_to_async(stream, buffer))?;
        let buffer = on_new_thread(|| transfer.wait())?;
        assert_eq!(buffer[0], 2);
        on_new_thread(|| drop(buffer));
        on_new_thread(|| drop(array));
        Ok(())
    })
}

#[test]
fn storage_and_views_from_before_a_capture_can_be_dropped_during_it() -> Result<()> {
    let rig = Rig::untracked()?;
    let (mut lane, mut other, mut array) = (rig.lane()?, rig.lane()?, rig.array(7)?);
    let (stream, mut seen) = (lane.stream.clone(), lane.stream.alloc_zeros::<i32>(1)?);
    let slice = stream.alloc_zeros::<i32>(1)?;
    let loan = Numbers::object(&stream, &slice)?;
    typed!(rig.kernels, hold(&stream, 100))?;
    let view = Cell::object(&stream, &array)?;
    launch!(stream, rig.kernels.read_object_function(), &view, &mut seen)?;
    let handle = view.cu_tex_object();
    during_capture(&rig, &mut lane, |_| {
        assert_eq!(rig.write(Way::TypedObject, &mut other, &mut array, 8), Err(Error::Capturing));
        drop((loan, array));
        assert!(driver_object(handle).is_some(), "destroyed while its stream could not be waited for");
        let successor = Array::zeros(&other.stream, [1, 1])?;
        rig.read(Way::ForgottenObject, &mut other, &successor)
    })?;
    assert_eq!(stream.clone_dtoh(&seen)?, [7]);
    Ok(())
}

#[test]
fn storage_that_was_used_on_a_stream_that_is_gone_can_be_dropped_during_a_capture() -> Result<()> {
    let rig = Rig::untracked()?;
    let mut lane = rig.lane()?;
    for way in WAYS {
        let (array, mut gone) = (rig.array(7)?, Lane { stream: rig.ctx.new_stream()?, out: rig.lane()?.out });
        (0..40).try_for_each(|_| rig.read(way, &mut gone, &array))?;
        rig.hold(&gone)?;
        launch!(gone.stream, rig.kernels.store_function(), &mut gone.out, &0)?;
        rig.read(way, &mut gone, &array)?;
        let Lane { out, stream } = gone;
        drop(stream);
        during_capture(&rig, &mut lane, |_| {
            on_new_thread(|| drop(array));
            Ok(())
        })?;
        rig.ctx.synchronize()?;
        assert_eq!(out.stream().clone_dtoh(&out)?, [7], "{way:?}");
    }
    Ok(())
}

#[test]
fn a_view_on_another_threads_own_stream_is_waited_for_during_a_capture() -> Result<()> {
    let rig = Rig::untracked()?;
    let (mut lane, other) = (rig.lane()?, rig.lane()?);
    let write = || {
        let (mut array, mut own) = (rig.array(0)?, Lane::new(rig.ctx.per_thread_stream())?);
        rig.hold(&own)?;
        rig.write(Way::ForgottenObject, &mut own, &mut array, 7).map(|()| (array, own.out))
    };
    from_another_thread(write, |(array, _out)| {
        during_capture(&rig, &mut lane, |_| array.to_vec(&other.stream).map(|texels| assert_eq!(texels, [7])))
    })
}

#[test]
fn modules_and_references_can_be_dropped_during_a_capture() -> Result<()> {
    let rig = Rig::untracked()?;
    let (mut lane, kernels) = (rig.lane()?, Kernels::load(&rig.ctx)?);
    let reference = TextureRef::from_function(&Rig::on(rig.ctx.clone())?.read_by_hand, "cell")?;
    during_capture(&rig, &mut lane, |_| {
        on_new_thread(|| drop((kernels, reference)));
        Ok(())
    })
}

#[test]
fn a_copy_across_contexts_leaves_a_capture_on_the_per_thread_stream_valid() -> Result<()> {
    let (rig, there) = (Rig::untracked()?, Rig::on(second_context())?);
    let (mut lane, mut array) = (Lane::new(rig.ctx.per_thread_stream())?, rig.array(0)?);
    let far = there.lane()?;
    during_capture(&rig, &mut lane, |_| array.copy_from(&far.stream, &[7]))?;
    assert_eq!(array.to_vec(&lane.stream)?, [7]);
    Ok(())
}

#[test]
fn what_is_dropped_during_a_capture_outlives_its_kernel_and_is_freed_later() -> Result<()> {
    let rig = Rig::untracked()?;
    let (mut lane, slice) = (rig.lane()?, rig.ctx.default_stream().clone_htod(&[5])?);
    let (stream, mut seen) = (lane.stream.clone(), [rig.lane()?.out, rig.lane()?.out]);
    let table = TextureTable::<Cell, _>::new(&stream, [Cell::owned(rig.array(7)?)?])?;
    let (view, over_slice) = (table.view(&stream)?, Numbers::object(&stream, &slice)?);
    let handles = [table[0].object(&rig.ctx.default_stream())?.cu_tex_object(), over_slice.cu_tex_object()];
    typed!(rig.kernels, hold(&stream, 100))?;
    launch!(stream, rig.kernels.read_table_function(), &view, &mut seen[0])?;
    launch!(stream, rig.kernels.read_buffer_function(), &over_slice, &mut seen[1])?;
    during_capture(&rig, &mut lane, |_| {
        drop((table, over_slice));
        assert!(handles.iter().all(|&handle| driver_object(handle).is_some()));
        Ok(())
    })?;
    assert_eq!([stream.clone_dtoh(&seen[0])?, stream.clone_dtoh(&seen[1])?], [[7], [5]]);
    texref::release_caches(&rig.ctx)?;
    assert_eq!(handles.map(driver_object), [None; 2]);
    Ok(())
}

#[test]
fn storage_that_was_dropped_during_a_capture_does_not_keep_its_context_for_good() -> Result<()> {
    let (rig, there) = (Rig::untracked()?, Rig::on(second_context())?);
    let (watch, mut lane, array) = (Arc::downgrade(&there.ctx), there.lane()?, there.array(7)?);
    there.read(Way::ForgottenObject, &mut lane, &array)?;
    begin_capture(&lane.stream)?;
    drop(array);
    end_capture(&lane.stream)?;
    drop((lane, there));
    rig.array(0)?;
    assert_eq!(watch.strong_count(), 0);
    Ok(())
}
