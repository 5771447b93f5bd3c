//! A graph capture stays valid, whatever texref is asked to do meanwhile.

use texref::cudarc::driver::sys::{CUgraphInstantiate_flags, CUstreamCaptureMode};
use texref::prelude::*;
use texref::{Error, Result};

use crate::rig::*;
use crate::support::on_new_thread;

/// Runs `meanwhile` during a capture on `lane`, then checks that the graph still works.
fn during_capture(rig: &Rig, lane: &mut Lane, meanwhile: impl FnOnce(&mut Lane) -> Result<()>) -> Result<()> {
    lane.stream.begin_capture(CUstreamCaptureMode::CU_STREAM_CAPTURE_MODE_GLOBAL)?;
    let outcome =
        meanwhile(lane).and_then(|()| launch!(lane.stream, rig.kernels.store_function(), &mut lane.out, &99));
    let graph =
        lane.stream.end_capture(CUgraphInstantiate_flags::CUDA_GRAPH_INSTANTIATE_FLAG_AUTO_FREE_ON_LAUNCH);
    outcome?;
    graph?.expect("the capture has a launch").launch()?;
    assert_eq!(lane.result()?, 99);
    Ok(())
}

#[test]
#[ignore = "needs a GPU"]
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
#[ignore = "needs a GPU"]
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
#[ignore = "needs a GPU"]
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
#[ignore = "needs a GPU"]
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
#[ignore = "needs a GPU"]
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
#[ignore = "needs a GPU"]
fn a_drop_that_cannot_wait_for_a_lost_stream_destroys_nothing() -> Result<()> {
    let rig = Rig::untracked()?;
    let (mut lane, array, lost) = (rig.lane()?, rig.array(7)?, rig.ctx.new_stream()?);
    typed!(rig.kernels, hold(&lost, 100))?;
    let view = Cell::object(&lost, &array)?;
    launch!(lost, rig.kernels.read_object_function(), &view, &mut lane.out)?;
    let handle = view.cu_tex_object();
    drop(lost);

    lane.stream.begin_capture(CUstreamCaptureMode::CU_STREAM_CAPTURE_MODE_GLOBAL)?;
    drop(array);
    // The refused wait has ended the capture.
    let _ =
        lane.stream.end_capture(CUgraphInstantiate_flags::CUDA_GRAPH_INSTANTIATE_FLAG_AUTO_FREE_ON_LAUNCH);
    assert!(driver_object(handle).is_some());
    rig.ctx.synchronize()?;
    assert_eq!(lane.result()?, 7);
    let _next_allocation = CudaPitched::<u8>::zeros(&lane.stream, [1, 1])?;
    assert_eq!(driver_object(handle), None);
    Ok(())
}
