//! A capture begins in the middle of a call, before each of its driver calls in turn.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use driver_double::intercept;
use test_support::{begin_capture, end_capture};
use texref::prelude::*;
use texref::{Error, Result};

use crate::rig::*;

/// The outcome of a call that raced with a capture.
struct Race {
    call: Result<()>,
    is_capture_valid: bool,
}

/// Begins a capture on `stream` before the driver call numbered `moment`, unless `call` makes fewer. A brief capture
/// ends again before the next.
fn race(
    stream: &Arc<CudaStream>,
    moment: usize,
    is_brief: bool,
    call: impl FnOnce() -> Result<()>,
) -> Option<Race> {
    let (mut calls, mut polls, mut ended) = (0, 0, None);
    let begin = |name: &str| {
        polls += usize::from(name.ends_with("Query"));
        // A wait repeats these without end.
        if polls > 3 && (name.ends_with("Query") || name.ends_with("CaptureMode")) {
            return None;
        }
        calls += 1;
        if calls == moment + 1 {
            begin_capture(stream).unwrap();
        } else if calls == moment + 2 && is_brief {
            ended = Some(end_capture(stream));
        }
        None
    };
    let call = intercept(begin, call);
    (calls > moment)
        .then(|| Race { call, is_capture_valid: ended.unwrap_or_else(|| end_capture(stream)).is_ok() })
}

/// Runs `attempt` with each moment, until it gives false.
fn at_every_moment(mut attempt: impl FnMut(usize) -> Result<bool>) -> Result<()> {
    let mut moment = 0;
    while attempt(moment)? {
        moment += 1;
    }
    assert!(moment > 3, "no call was intercepted");
    Ok(())
}

type Write = fn(&Rig, &Arc<CudaStream>, &mut Array, i32) -> Result<()>;

const WRITES: [(&str, Write); 4] = [
    ("fill", |_, stream, array, value| array.fill(stream, value)),
    ("upload", |_, stream, array, value| array.copy_from(stream, &[value])),
    ("object", |rig, stream, array, value| typed!(rig.kernels, write_object(stream, array, value))),
    ("reference", |rig, stream, array, value| typed!(rig.kernels, write_reference(stream, array, value))),
];

#[test]
fn a_write_races_with_a_capture_on_the_stream_of_earlier_uses() -> Result<()> {
    let rig = Rig::untracked()?;
    let (mut earlier, racer, mut array) = (rig.lane()?, rig.lane()?, rig.array(0)?);
    for way in WAYS {
        for ((name, write), is_brief) in WRITES.into_iter().flat_map(|write| [(write, false), (write, true)])
        {
            at_every_moment(|moment| {
                (0..40).try_for_each(|_| rig.write(way, &mut earlier, &mut array, 1))?;
                earlier.stream.synchronize()?;
                let raced =
                    race(&earlier.stream, moment, is_brief, || write(&rig, &racer.stream, &mut array, 2));
                let Some(Race { call, is_capture_valid }) = raced else { return Ok(false) };
                let case = format!("{name} after {way:?}, at call {moment}, brief: {is_brief}");
                assert!(is_capture_valid, "{case}");
                // Only a hand-made view needs its stream again.
                let is_refused =
                    call == Err(Error::Capturing) && matches!(way, Way::ForgottenObject | Way::Binding);
                assert!(call.is_ok() || is_refused, "{case}: {call:?}");
                assert_eq!(array.to_vec(&racer.stream)?, [if is_refused { 1 } else { 2 }], "{case}");
                Ok(true)
            })?;
        }
    }
    Ok(())
}

#[test]
fn a_drop_races_with_a_capture_on_the_stream_of_a_view() -> Result<()> {
    let rig = Rig::untracked()?;
    let (mut lane, owner) = (rig.lane()?, rig.array(7)?);
    for is_brief in [false, true] {
        at_every_moment(|moment| {
            // SAFETY: `owner` outlives it. The driver's wait in destroying an array would hide a missing one.
            let array = unsafe { Array::from_raw(&rig.ctx, owner.cu_array()) }?;
            typed!(rig.kernels, hold(&lane.stream, 2))?;
            rig.read(Way::ForgottenObject, &mut lane, &array)?;
            let handle = Cell::object(&lane.stream, &array)?.cu_tex_object();
            let before = driver_object(handle);
            let raced = race(&lane.stream, moment, is_brief, || {
                drop(array);
                Ok(())
            });
            lane.assert_still_has(handle, before);
            assert_eq!(lane.result()?, 7);
            Ok(raced.inspect(|race| assert!(race.is_capture_valid, "at call {moment}")).is_some())
        })?;
    }
    Ok(())
}

#[test]
fn a_write_to_a_slice_races_with_a_capture_on_the_slices_stream() -> Result<()> {
    for rig in [Rig::new, Rig::untracked] {
        let rig = rig()?;
        let (mut home, racer, two) = (rig.lane()?, rig.lane()?, rig.array(2)?);
        for (is_copy, is_brief) in [(false, false), (false, true), (true, false), (true, true)] {
            at_every_moment(|moment| {
                launch!(home.stream, rig.kernels.store_function(), &mut home.out, &1)?;
                let raced = race(&home.stream, moment, is_brief, || match is_copy {
                    true => two.copy_to(&racer.stream, &mut home.out),
                    false => typed!(rig.kernels, store(&racer.stream, &mut home.out, 2)),
                });
                let Some(Race { call, .. }) = raced else { return Ok(false) };
                let case = format!("copy: {is_copy}, at call {moment}, brief: {is_brief}: {call:?}");
                assert!(
                    matches!((&call, home.result()?), (Ok(()), 2) | (Err(Error::Capturing), 1)),
                    "{case}"
                );
                Ok(true)
            })?;
        }
    }
    Ok(())
}

#[test]
fn a_write_races_with_a_capture_on_its_own_stream() -> Result<()> {
    let rig = Rig::untracked()?;
    let (lane, mut array) = (rig.lane()?, rig.array(0)?);
    // The driver itself refuses to capture a reference.
    for (name, write) in &WRITES[..3] {
        at_every_moment(|moment| {
            array.fill(&lane.stream, 1)?;
            let raced = race(&lane.stream, moment, false, || write(&rig, &lane.stream, &mut array, 2));
            let Some(Race { call, .. }) = raced else { return Ok(false) };
            let found = array.to_vec(&rig.ctx.default_stream())?[0];
            assert!(
                matches!((&call, found), (Ok(()), 2) | (Err(Error::Capturing), _)),
                "{name} at call {moment}: {call:?}"
            );
            Ok(true)
        })?;
    }
    Ok(())
}

#[test]
#[ignore = "needs a GPU"]
fn two_threads_race_a_fill_against_a_capture() -> Result<()> {
    let rig = Rig::untracked()?;
    let (mut earlier, racer, mut array) = (rig.lane()?, rig.lane()?, rig.array(0)?);
    for round in 0..1000 {
        (0..40).try_for_each(|_| rig.write(Way::Copy, &mut earlier, &mut array, -1))?;
        earlier.stream.synchronize()?;
        let ready = AtomicUsize::new(0);
        let start_together = |delay| {
            ready.fetch_add(1, Ordering::SeqCst);
            while ready.load(Ordering::SeqCst) < 2 {}
            (0..delay).for_each(|_| std::hint::spin_loop());
        };
        std::thread::scope(|scope| {
            let fill = scope.spawn(|| {
                rig.ctx.bind_to_thread().unwrap();
                start_together(fastrand::u32(..300));
                array.fill(&racer.stream, round)
            });
            start_together(fastrand::u32(..300));
            begin_capture(&earlier.stream)?;
            fill.join().unwrap().and(end_capture(&earlier.stream))
        })?;
        assert_eq!(array.to_vec(&racer.stream)?, [round]);
    }
    Ok(())
}
