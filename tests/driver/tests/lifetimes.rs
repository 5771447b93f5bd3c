//! Nothing is destroyed under a kernel, in whatever order a program drops things.

use std::any::Any;
use std::ops::Range;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;

use test_support::{is_sanitized, on_new_thread, second_context};
use texref::Result;
use texref::cudarc::driver::{DriverError, sys};
use texref::prelude::*;

use crate::rig::*;

#[test]
fn storage_dropped_right_after_a_launch_is_still_read() -> Result<()> {
    let rig = Rig::new()?;
    let mut lane = rig.lane()?;
    for (way, value) in WAYS.into_iter().zip(1..) {
        let array = rig.array(value)?;
        rig.hold(&lane)?;
        rig.read(way, &mut lane, &array)?;
        drop(array);
        let successor = rig.array(-1)?;
        let _view = Cell::object(&lane.stream, &successor)?;
        assert_eq!(lane.result()?, value, "{way:?}");
    }
    Ok(())
}

#[test]
fn dropping_waits_before_it_destroys_objects() -> Result<()> {
    let rig = Rig::new()?;
    let (mut lane, owner, other) = (rig.lane()?, rig.array(7)?, rig.array(-1)?);
    // The driver's own destroy waits too, and would hide a missing wait. An adopted array is not destroyed.
    // SAFETY: `owner` outlives it, and is idle.
    let adopted = unsafe { Array::from_raw(&rig.ctx, owner.cu_array()) }?;
    rig.hold(&lane)?;
    rig.read(Way::ForgottenObject, &mut lane, &adopted)?;
    drop(adopted);
    assert!(lane.is_idle());
    rig.read(Way::ForgottenObject, &mut rig.lane()?, &other)?;
    assert_eq!(lane.result()?, 7);
    Ok(())
}

#[test]
fn dropping_frees_on_a_thread_with_no_context_while_cudarc_holds_an_old_error() -> Result<()> {
    let rig = Rig::untracked()?;
    let free = || rig.ctx.mem_get_info().map(|(free, _)| free);
    let array = Array::zeros(&rig.ctx.default_stream(), [8192, 8192])?;
    // This keeps it out of the pool.
    let _ = array.cu_array();
    let while_held = free()?;
    let old_error = DriverError(sys::CUresult::CUDA_ERROR_INVALID_VALUE);
    rig.ctx.record_err::<()>(Err(old_error));
    on_new_thread(|| drop(array));
    assert_eq!(rig.ctx.check_err(), Err(old_error));
    assert!(free()? >= while_held + (256 << 20));
    Ok(())
}

#[test]
fn an_evicted_object_outlives_its_kernel_and_a_held_one_stays() -> Result<()> {
    let rig = Rig::new()?;
    let (mut lane, mut other) = (rig.lane()?, rig.lane()?);
    let chain = CudaMipmappedArray::<i32, D2>::from_levels(&lane.stream, [2, 1], &[&[1, 1][..], &[2]])?;
    let with_bias = |bias| Chain::builder().set_mipmap_level_bias(bias).set_mipmapped_array(&chain);
    // The first few objects are never evicted.
    (1..=10_u8).try_for_each(|step| with_bias(-f32::from(step)).object(&other.stream).map(drop))?;
    let held = with_bias(0.25).object(&other.stream)?;

    typed!(rig.kernels, hold(&lane.stream, 100))?;
    typed!(rig.kernels, read_chain(&lane.stream, &chain, &mut lane.out))?;
    let handle = Chain::object(&lane.stream, &chain)?.cu_tex_object();
    let before = driver_object(handle);
    // These read level 1, and would take over the first one's handle.
    for step in 0..300_u16 {
        drop(with_bias(1.0 + f32::from(step) / 64.0).object(&other.stream)?);
    }
    lane.assert_still_has(handle, before);
    launch!(other.stream, rig.kernels.read_chain_function(), &held, &mut other.out)?;
    assert_eq!([lane.result()?, other.result()?], [1, 1]);
    (0..300_u16)
        .try_for_each(|step| with_bias(8.0 + f32::from(step) / 64.0).object(&other.stream).map(drop))?;
    assert_ne!(driver_object(handle), before, "it was never evicted");
    assert_eq!(driver_object(held.cu_tex_object()).map(|(bias, _)| bias), Some(0.25));
    Ok(())
}

#[test]
fn an_object_over_a_slice_outlives_its_kernel() -> Result<()> {
    let rig = Rig::new()?;
    evict_under_a_kernel(&rig, rig.lane()?)?;
    evict_under_a_kernel(&rig, Lane::new(rig.ctx.default_stream())?)
}

fn evict_under_a_kernel(rig: &Rig, mut lane: Lane) -> Result<()> {
    let other = rig.lane()?;
    let (slice, long) = (lane.stream.clone_htod(&[7, 0])?, other.stream.alloc_zeros::<i32>(1000)?);
    typed!(rig.kernels, hold(&lane.stream, 100))?;
    let view = Numbers::object(&lane.stream, &slice)?;
    launch!(lane.stream, rig.kernels.read_buffer_function(), &view, &mut lane.out)?;
    let (handle, before) = (view.cu_tex_object(), driver_object(view.cu_tex_object()));
    drop(view);
    let evict = |lengths: Range<usize>| {
        lengths
            .into_iter()
            .try_for_each(|length| Numbers::object(&other.stream, &long.slice(..length)).map(drop))
    };
    evict(3..300)?;
    lane.assert_still_has(handle, before);
    assert_eq!(lane.result()?, 7);
    evict(300..1000)?;
    assert_ne!(driver_object(handle), before, "it was never evicted");
    Ok(())
}

#[test]
#[ignore = "needs a GPU"]
fn a_reference_tells_an_array_from_its_successor_with_the_same_handle() -> Result<()> {
    let rig = Rig::new()?;
    let (mut lane, mut reuses) = (rig.lane()?, 0);
    for value in 1..10 {
        let predecessor = rig.array(-1)?;
        rig.read(Way::TypedReference, &mut lane, &predecessor)?;
        let handle = predecessor.cu_array();
        drop(predecessor);
        let mut candidates =
            (0..50).map(|_| Array::zeros(&lane.stream, [300, 300])).collect::<Result<Vec<_>>>()?;
        let Some(successor) = candidates.iter_mut().find(|array| array.cu_array() == handle) else {
            continue;
        };
        successor.fill(&lane.stream, value)?;
        rig.read(Way::TypedReference, &mut lane, successor)?;
        assert_eq!(lane.result()?, value);
        reuses += 1;
    }
    assert!(reuses > 0 || is_sanitized(), "the driver reused no handle, so nothing was tested");
    Ok(())
}

#[test]
fn a_detached_binding_serves_later_launches() -> Result<()> {
    let rig = Rig::new()?;
    let (mut lane, mut array) = (rig.lane()?, rig.array(1)?);
    let mut reference = TextureRef::from_function(&rig.read_by_hand, "cell")?;
    let bound = Cell::bind(&lane.stream, &array, &mut reference)?;
    // SAFETY: everything runs on one stream, which is idle when the array is dropped.
    unsafe { bound.detach() };
    array.fill(&lane.stream, 2)?;
    launch!(lane.stream, &rig.read_by_hand, &mut lane.out)?;
    assert_eq!(lane.result()?, 2);
    Ok(())
}

#[test]
fn a_panic_under_a_binding_leaves_everything_usable() -> Result<()> {
    let rig = Rig::new()?;
    let (mut lane, mut other, mut array) = (rig.lane()?, rig.lane()?, rig.array(1)?);
    let unwound = catch_unwind(AssertUnwindSafe(|| -> Result<()> {
        let mut reference = TextureRef::from_function(&rig.read_by_hand, "cell")?;
        let (bound, _view) =
            (Cell::bind(&lane.stream, &array, &mut reference)?, Numbers::object(&lane.stream, &other.out)?);
        rig.hold(&lane)?;
        launch!(lane.stream, &rig.read_by_hand, &bound, &mut lane.out)?;
        panic!("on purpose")
    }));
    assert!(unwound.is_err());
    rig.write(Way::Binding, &mut other, &mut array, 2)?;
    rig.read(Way::Binding, &mut other, &array)?;
    assert_eq!([lane.result()?, other.result()?], [1, 2]);
    Ok(())
}

/// A context, a stream, a module, a reference and an array, with a launch still queued that uses them all.
fn busy_parts(ctx: Arc<CudaContext>) -> Result<Vec<Box<dyn Any>>> {
    let module = ctx.load_module(PTX.into())?;
    let (stream, hold, write) =
        (ctx.new_stream()?, module.load_function("hold")?, module.load_function("write_reference")?);
    let (mut reference, mut array) =
        (SurfaceRef::from_function(&write, "target")?, Array::zeros(&stream, [1, 1])?);
    drop(Cell::object(&stream, &array)?);
    launch!(stream, &hold, &1)?;
    let bound = Target::bind(&stream, &mut array, &mut reference)?;
    launch!(stream, &write, &bound, &1)?;
    Ok(vec![Box::new(ctx), Box::new(stream), Box::new(module), Box::new(reference), Box::new(array)])
}

#[test]
fn every_drop_order_ends_cleanly() -> Result<()> {
    let rig = Rig::new()?;
    for order in 0..120 {
        let ctx = texref::context(0)?;
        let (watch, mut parts, mut digits) = (Arc::downgrade(&ctx), busy_parts(ctx)?, order);
        while !parts.is_empty() {
            let count = parts.len();
            drop(parts.remove(digits % count));
            digits /= count;
        }
        assert_eq!(watch.strong_count(), 0, "order {order} kept the context alive");
        rig.ctx.synchronize()?;
    }
    // There the driver's context lived on. Here it ends with the last part, whichever that is.
    for last in 0..5 {
        let mut parts = busy_parts(second_context())?;
        parts.rotate_left(last);
        drop(parts);
    }
    assert_eq!(rig.array(7)?.to_vec(&rig.ctx.default_stream())?, [7]);
    Ok(())
}

#[test]
fn with_no_event_to_be_had_uses_are_still_ordered_and_drops_still_wait() -> Result<()> {
    let rig = Rig::untracked()?;
    let (mut lane, mut other, mut owner) = (rig.lane()?, rig.lane()?, rig.array(0)?);
    for (way, value) in WAYS.into_iter().zip(1..) {
        // SAFETY: `owner` outlives it, and is idle meanwhile. The driver's wait in destroying would hide a missing one.
        let mut adopted = unsafe { Array::from_raw(&rig.ctx, owner.cu_array()) }?;
        let fails = |call| {
            matches!(call, "cuEventCreate" | "cuEventRecord")
                .then_some(sys::CUresult::CUDA_ERROR_OUT_OF_MEMORY)
        };
        driver_double::intercept(fails, || {
            rig.hold(&other)?;
            rig.write(way, &mut other, &mut adopted, value)?;
            rig.hold(&lane)?;
            rig.read(way, &mut lane, &adopted)?;
            rig.hold(&lane)?;
            rig.read(way, &mut lane, &adopted).map(|()| drop(adopted))
        })?;
        assert!(lane.is_idle(), "{way:?}");
        owner.fill(&other.stream, -1).and_then(|()| Ok(other.stream.synchronize()?))?;
        assert_eq!(lane.result()?, value, "{way:?}");
    }
    Ok(())
}

#[test]
fn storage_that_a_table_shared_is_written_only_after_the_tables_launches() -> Result<()> {
    let rig = Rig::new()?;
    let (mut lane, writer, shared) = (rig.lane()?, rig.lane()?, Arc::new(rig.array(7)?));
    let table = TextureTable::<Cell, _>::new(&lane.stream, [Cell::owned(shared.clone())?])?;
    rig.hold(&lane)?;
    typed!(rig.kernels, read_table(&lane.stream, &table, &mut lane.out))?;
    drop(table);
    Arc::into_inner(shared).unwrap().fill(&writer.stream, 8)?;
    assert_eq!(lane.result()?, 7);
    Ok(())
}

#[test]
fn storage_lets_go_of_the_streams_that_the_program_has_dropped() -> Result<()> {
    let rig = Rig::untracked()?;
    let array = rig.array(1)?;
    let view_once = |_| -> Result<_> {
        let stream = rig.ctx.new_stream()?;
        drop(Cell::object(&stream, &array)?);
        Ok(Arc::downgrade(&stream))
    };
    let streams = (0..500).map(view_once).collect::<Result<Vec<_>>>()?;
    let alive = || streams.iter().filter(|stream| stream.strong_count() > 0).count();
    assert!(alive() < 250, "{} are kept", alive());
    drop(array);
    assert_eq!(alive(), 0);
    Ok(())
}
