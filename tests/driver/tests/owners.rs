//! Foreign memory with an owner, which is dropped once, after the last use.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, mpsc};
use std::time::Duration;

use driver_double::{failing, record};
use test_support::raw_memory::{Lease, Returns, address_of, lease};
use test_support::{begin_capture, capture, end_capture, in_own_process, second_context};
use texref::cudarc::driver::sys::CUresult;
use texref::prelude::*;
use texref::storage::{CudaLinear, ForeignError};
use texref::{Error, Result};

use crate::rig::*;

const ROW: Pitch = Pitch::Bytes(32);

type Memory = CudaSlice<i32>;

/// Idle memory of eight such values.
fn memory(rig: &Rig, value: i32) -> Result<(u64, Lease<Memory>, Returns<Memory>)> {
    let slice = rig.ctx.default_stream().clone_htod(&[value; 8])?;
    let (address, (owner, returns)) = (address_of(&slice), lease(slice));
    rig.ctx.default_stream().synchronize()?;
    Ok((address, owner, returns))
}

fn image(rig: &Rig, value: i32) -> Result<(CudaPitched<i32>, Returns<Memory>)> {
    let (address, owner, returns) = memory(rig, value)?;
    // SAFETY: the owner has the memory, which is idle.
    Ok((unsafe { CudaPitched::from_raw(&rig.ctx, address, [1, 1], ROW, owner) }?, returns))
}

/// Calls `action` when it is dropped.
struct OnDrop<F: FnMut()>(F);

impl<F: FnMut()> Drop for OnDrop<F> {
    fn drop(&mut self) {
        self.0();
    }
}

#[test]
fn the_drop_does_not_wait_and_the_owner_follows_each_kind_of_use_with_no_further_call() -> Result<()> {
    type Use = fn(&Rig, &mut Lane, &CudaPitched<i32>) -> Result<()>;
    let uses: [Use; 5] = [
        |rig, lane, image| typed!(rig.kernels, read_object(&lane.stream, image, &mut lane.out)),
        |rig, lane, image| typed!(rig.kernels, read_reference(&lane.stream, image, &mut lane.out)),
        |rig, lane, image| typed!(rig.kernels, read_pitched(&lane.stream, image, &mut lane.out)),
        |_, lane, image| image.copy_to(&lane.stream, &mut lane.out),
        |rig, lane, image| {
            let view = Cell::object(&lane.stream, image)?;
            launch!(lane.stream, rig.kernels.read_object_function(), &view, &mut lane.out)
        },
    ];
    let rig = Rig::untracked()?;
    let (mut slow, mut quick) = (rig.lane()?, rig.lane()?);
    for (read, value) in uses.into_iter().zip(1..) {
        let (image, returns) = image(&rig, value)?;
        read(&rig, &mut quick, &image)?;
        brake(&rig.ctx).and_then(|hold| {
            hold(&slow.stream)?;
            read(&rig, &mut slow, &image)?;
            read(&rig, &mut quick, &image)?;
            let ((), calls) = record(|| drop(image));
            assert!(slow.is_held() && !calls.iter().any(|call| call.contains("Synchronize")), "{calls:?}");
            let mut memory = returns.wait();
            // The decoder takes its surface for the next frame.
            typed!(rig.kernels, store(&quick.stream, &mut memory, -1))
        })?;
        assert_eq!((slow.result()?, quick.result()?), (value, value));
    }
    Ok(())
}

#[test]
fn an_idle_storages_owner_is_dropped_at_once_and_its_objects_first() -> Result<()> {
    let rig = Rig::new()?;
    let mut lane = rig.lane()?;
    let (image, returns) = image(&rig, 3)?;
    typed!(rig.kernels, read_object(&lane.stream, &image, &mut lane.out))?;
    assert_eq!(lane.result()?, 3);
    let ((), calls) = record(|| drop(image));
    assert!(returns.now().is_some() && calls.contains(&"cuTexObjectDestroy"));
    assert!(!calls.iter().any(|call| call.starts_with("cuMemFree")), "{calls:?}");
    Ok(())
}

#[test]
fn an_arrays_and_a_chains_owner_follow_their_last_kernel() -> Result<()> {
    let rig = Rig::new()?;
    let (mut first, mut second) = (rig.lane()?, rig.lane()?);
    let chain = CudaMipmappedArray::<i32, D2>::from_levels(&first.stream, [2, 1], &[&[7, 7][..], &[8]])?;
    let array = rig.array(9)?;
    first.stream.synchronize()?;
    let (handles, (chain, chain_returns), (array, array_returns)) =
        ((chain.cu_mipmapped_array(), array.cu_array()), lease(chain), lease(array));
    // SAFETY: the owner has the chain, which is idle.
    let chain = unsafe { CudaMipmappedArray::<i32, D2>::from_raw(&rig.ctx, handles.0, chain) }?;
    // SAFETY: likewise.
    let array = unsafe { Array::from_raw_with_owner(&rig.ctx, handles.1, array) }?;
    assert_eq!((chain.level_count(), chain.level(1)?.to_vec(&first.stream)?), (2, vec![8]));

    rig.hold(&first)?;
    typed!(rig.kernels, read_chain(&first.stream, &chain, &mut first.out))?;
    drop(chain);
    drop(chain_returns.wait());
    rig.hold(&second)?;
    typed!(rig.kernels, read_object(&second.stream, &array, &mut second.out))?;
    drop(array);
    array_returns.wait().fill(&first.stream, 0)?;
    assert_eq!((first.result()?, second.result()?), (7, 9));
    Ok(())
}

#[test]
fn a_foreign_chain_computes_its_levels_only_with_the_load_store_usage() -> Result<()> {
    let rig = Rig::new()?;
    let stream = &rig.lane()?.stream;
    let own = Arc::new(CudaMipmappedArray::<u8, D2, LoadStore>::zeros(stream, [4, 4], Levels::Full)?);
    let handle = own.cu_mipmapped_array();
    // SAFETY: the owner has the chain, and all work is on one stream.
    let mut sampled = unsafe { CudaMipmappedArray::<u8, D2>::from_raw(&rig.ctx, handle, own.clone()) }?;
    assert_eq!(sampled.generate_mipmaps(stream), Err(Error::UsageMismatch { usage: "LoadStore" }));
    // SAFETY: as above.
    let mut writable =
        unsafe { CudaMipmappedArray::<u8, D2, LoadStore>::from_raw(&rig.ctx, handle, own.clone()) }?;
    writable.level_mut(0)?.fill(stream, 40)?;
    writable.generate_mipmaps(stream)?;
    assert_eq!(own.level(2)?.to_vec(stream)?, [40]);
    // SAFETY: as above.
    let refusal = unsafe { CudaMipmappedArray::<i8, D2>::from_raw(&rig.ctx, handle, own) }.unwrap_err();
    assert!(matches!(refusal.error, Error::ForeignArray { property: "texel type", .. }));
    assert_eq!(refusal.storage.level_count(), 3);
    Ok(())
}

#[test]
fn a_refusal_names_the_mistake_and_gives_the_owner_back() -> Result<()> {
    let rig = Rig::new()?;
    let (address, mut owner, returns) = memory(&rig, 0)?;
    let on_host = [0; 8];
    let cases = [
        (0, [1, 1], ROW, "the driver knows no memory at 0x0;"),
        (on_host.as_ptr().addr() as u64, [1, 1], ROW, "the driver knows no memory at"),
        (address, [0, 1], ROW, "the width is 0"),
        (address, [9, 1], ROW, "the row pitch is 32 bytes, but one row takes 36"),
        (
            address,
            [1, 2],
            Pitch::Bytes(6),
            "the row pitch is 6 bytes, but rows of `i32` need a multiple of 4",
        ),
        (address + 2, [1, 1], ROW, "the slice starts 2 bytes into a `i32` texel"),
        (
            address,
            [8, 60_000],
            Pitch::Bytes(1 << 20),
            "the texels span 62913511456 bytes from their address, but",
        ),
        (address, [1, 2], Pitch::Texels(usize::MAX), "[1, 2, 1] texels, with their pitches, are more bytes"),
    ];
    for (address, extent, pitch, message) in cases {
        // SAFETY: it is refused.
        let refusal =
            unsafe { CudaPitched::<i32>::from_raw(&rig.ctx, address, extent, pitch, owner) }.unwrap_err();
        assert!(refusal.to_string().starts_with(message), "{refusal}");
        assert!(returns.now().is_none());
        owner = refusal.storage;
    }
    // SAFETY: as above.
    let too_long = || Ok(unsafe { CudaLinear::<i32>::from_raw(&rig.ctx, address, 1 << 28, owner) }?);
    assert!(matches!(too_long(), Err(Error::Foreign(ForeignError::PastAllocation { .. }))));
    assert!(returns.now().is_some());
    Ok(())
}

#[test]
fn a_failure_after_a_kernel_still_drops_the_owner_once_and_after_that_kernel() -> Result<()> {
    let rig = Rig::untracked()?;
    let (mut slow, quick) = (rig.lane()?, rig.lane()?);
    for (call, value) in ["cuLaunchKernel", "cuTexObjectCreate", "cuEventRecord"].into_iter().zip(1..) {
        let (image, returns) = image(&rig, value)?;
        rig.hold(&slow)?;
        typed!(rig.kernels, read_pitched(&slow.stream, &image, &mut slow.out))?;
        let outcome = failing(call, CUresult::CUDA_ERROR_OUT_OF_MEMORY, || {
            let image = image;
            typed!(rig.kernels, read_object(&slow.stream, &image, &mut slow.out))
        });
        assert!(outcome.is_err() || call == "cuEventRecord");
        let mut memory = returns.wait();
        typed!(rig.kernels, store(&quick.stream, &mut memory, -1))?;
        assert_eq!(slow.result()?, value, "{call}");
        quick.stream.synchronize()?;
    }
    Ok(())
}

#[test]
fn an_owner_is_dropped_after_a_kernel_traps() {
    in_own_process(|| {
        let rig = Rig::untracked()?;
        let mut lane = rig.lane()?;
        let (image, returns) = image(&rig, 1)?;
        rig.hold(&lane)?;
        typed!(rig.kernels, fault(&lane.stream))?;
        typed!(rig.kernels, read_pitched(&lane.stream, &image, &mut lane.out))?;
        drop(image);
        std::mem::forget(returns.wait());
        assert!(lane.stream.synchronize().is_err());
        Ok(())
    });
}

#[test]
fn an_owners_drop_may_use_texref_or_panic_and_later_owners_are_still_dropped() -> Result<()> {
    let rig = Rig::new()?;
    let mut lane = rig.lane()?;
    let (address, _memory, _) = memory(&rig, 5)?;
    let (shared, stream, (report, reports)) =
        (Arc::new(rig.array(6)?), rig.ctx.new_stream()?, mpsc::channel());
    let calls_texref = OnDrop(move || {
        texref::release_caches(stream.context()).unwrap();
        drop(Cell::object(&stream, &shared).unwrap());
        report.send(shared.to_vec(&stream).unwrap()).unwrap();
    });
    let owners: [Box<dyn Send>; 2] = [Box::new(OnDrop(|| panic!("on purpose"))), Box::new(calls_texref)];
    let hold = brake(&rig.ctx)?;
    for owner in owners {
        // SAFETY: the memory outlives the test's work, which only reads it.
        let image = unsafe { CudaPitched::<i32>::from_raw(&rig.ctx, address, [1, 1], ROW, owner) }?;
        hold(&lane.stream)?;
        typed!(rig.kernels, read_object(&lane.stream, &image, &mut lane.out))?;
    }
    assert_eq!(reports.recv_timeout(Duration::from_secs(20)), Ok(vec![6]));
    Ok(())
}

#[test]
fn release_caches_waits_until_every_owner_of_many_frames_is_dropped_once() -> Result<()> {
    let rig = Rig::new()?;
    let (mut lanes, drops) = ([rig.lane()?, rig.lane()?], Arc::new(AtomicUsize::new(0)));
    let (address, _memory, _) = memory(&rig, 5)?;
    lanes.iter().try_for_each(|lane| rig.hold(lane))?;
    for frame in 0..500 {
        let (drops, Lane { stream, out }) = (drops.clone(), &mut lanes[frame % 2]);
        let owner = OnDrop(move || _ = drops.fetch_add(1, Ordering::Relaxed));
        // SAFETY: the memory outlives the test's work, which only reads it.
        let image = unsafe { CudaPitched::<i32>::from_raw(&rig.ctx, address, [1, 1], ROW, owner) }?;
        typed!(rig.kernels, read_object(stream, &image, out))?;
    }
    texref::release_caches(&rig.ctx)?;
    assert_eq!((drops.load(Ordering::Relaxed), lanes[0].result()?), (500, 5));
    Ok(())
}

#[test]
fn a_process_exits_cleanly_while_owners_wait() {
    in_own_process(|| {
        let rig = Rig::new()?;
        let mut lane = rig.lane()?;
        let (image, returns) = image(&rig, 1)?;
        rig.hold(&lane)?;
        typed!(rig.kernels, read_object(&lane.stream, &image, &mut lane.out))?;
        drop(image);
        // Their drops could wait for the work.
        std::mem::forget((rig, lane, returns));
        Ok(())
    });
}

#[test]
fn a_drop_during_a_capture_leaves_it_valid_and_the_owner_follows_it() -> Result<()> {
    let rig = Rig::untracked()?;
    let mut lane = rig.lane()?;
    let (image, returns) = image(&rig, 4)?;
    let view = Cell::object(&lane.stream, &image)?;
    launch!(lane.stream, rig.kernels.read_object_function(), &view, &mut lane.out)?;
    begin_capture(&lane.stream)?;
    drop(image);
    launch!(lane.stream, rig.kernels.store_function(), &mut lane.out, &99)?;
    assert!(returns.now().is_none());
    let graph = end_capture(&lane.stream)?.expect("the capture has a launch");
    returns.wait();
    assert_eq!(lane.result()?, 4);
    graph.launch()?;
    assert_eq!(lane.result()?, 99);
    Ok(())
}

#[test]
fn a_producers_writes_and_texrefs_reads_take_turns() -> Result<()> {
    let rig = Rig::untracked()?;
    let (producer, mut consumer) = (rig.lane()?, rig.lane()?);
    let (mut image, _returns) = image(&rig, 0)?;
    let address = image.cu_device_ptr();
    let produce = |value: i32| launch!(producer.stream, rig.kernels.store_function(), &address, &value);

    rig.hold(&producer)?;
    produce(1)?;
    image.written_on(&producer.stream)?;
    typed!(rig.kernels, read_object(&consumer.stream, &image, &mut consumer.out))?;
    assert_eq!(consumer.result()?, 1);

    rig.hold(&consumer)?;
    typed!(rig.kernels, read_object(&consumer.stream, &image, &mut consumer.out))?;
    image.lend_to(&producer.stream)?;
    produce(2)?;
    assert_eq!(consumer.result()?, 1);

    image.lend_to(&producer.stream)?;
    rig.hold(&producer)?;
    produce(3)?;
    assert_eq!(image.to_vec(&consumer.stream)?, [3]);

    // What the producer queues for later frames is not waited for.
    image.lend_to(&producer.stream)?;
    produce(4)?;
    image.written_on(&producer.stream)?;
    let hold = brake(&rig.ctx)?;
    hold(&producer.stream)?;
    assert_eq!(image.to_vec(&consumer.stream)?, [4]);
    assert!(producer.is_held());
    Ok(producer.stream.synchronize()?)
}

#[test]
fn a_producer_may_be_of_another_context() -> Result<()> {
    let (rig, other) = (Rig::untracked()?, Rig::on(second_context())?);
    let (producer, mut consumer) = (other.lane()?, rig.lane()?);
    let (mut image, _returns) = image(&rig, 8)?;
    assert_eq!(image.lend_to(&producer.stream), Err(Error::ContextMismatch { part: "storage" }));
    other.hold(&producer)?;
    image.written_on(&producer.stream)?;
    typed!(rig.kernels, read_object(&consumer.stream, &image, &mut consumer.out))?;
    assert!(consumer.result()? == 8 && producer.is_idle());
    Ok(())
}

#[test]
fn foreign_rows_serve_owned_textures_tables_and_graphs() -> Result<()> {
    let rig = Rig::untracked()?;
    let (mut lane, other) = (rig.lane()?, rig.lane()?);
    let (image, returns) = image(&rig, 1)?;
    // SAFETY: the image outlives the replay, which `lend_to` orders.
    let handle = unsafe { Cell::object(&lane.stream, &image)?.untracked() };
    // SAFETY: the lane's integer is used only on its stream.
    let mut out = unsafe { texref::Untracked::from_slice(&lane.out) };
    let graph = capture(&lane.stream, || typed!(rig.kernels, read_object(&lane.stream, &handle, &mut out)))?;
    let mut texture = Cell::owned(image)?;
    rig.hold(&other)?;
    texture.fill(&other.stream, 2)?;
    texture.lend_to(&lane.stream)?;
    graph.launch()?;
    assert_eq!(lane.result()?, 2);

    texture.fill(&other.stream, 3)?;
    let table = TextureTable::<Cell, _>::new(&lane.stream, [texture])?;
    rig.hold(&lane)?;
    typed!(rig.kernels, read_table(&lane.stream, &table, &mut lane.out))?;
    drop(table);
    let mut memory = returns.wait();
    typed!(rig.kernels, store(&other.stream, &mut memory, -1))?;
    assert_eq!(lane.result()?, 3);
    Ok(())
}

#[test]
fn misaligned_rows_are_copied_and_written_but_no_texture_reads_them() -> Result<()> {
    let rig = Rig::new()?;
    let mut lane = rig.lane()?;
    let (address, owner, returns) = memory(&rig, 0)?;
    // SAFETY: the owner has the memory, which is idle.
    let mut image =
        unsafe { CudaPitched::<i32>::from_raw(&rig.ctx, address + 4, [2, 2], Pitch::Texels(3), owner) }?;
    image.copy_from(&lane.stream, &[1, 2, 3, 4][..])?;
    typed!(rig.kernels, write_pitched(&lane.stream, &mut image, 9))?;
    let misaligned = Error::MisalignedPitch { value: 12, alignment: 32 };
    assert_eq!(
        typed!(rig.kernels, read_object(&lane.stream, &image, &mut lane.out)),
        Err(misaligned.clone())
    );
    let copy = CudaPitched::from_slice(&lane.stream, [2, 2], &image)?;
    assert_eq!(copy.to_vec(&lane.stream)?, [9, 2, 3, 4]);
    assert_eq!(Cell::owned(image).unwrap_err(), misaligned);
    assert_eq!(lane.stream.clone_dtoh(&returns.wait())?, [0, 9, 2, 0, 3, 4, 0, 0]);
    Ok(())
}

#[test]
fn a_kernel_adds_the_offset_of_misaligned_linear_storage() -> Result<()> {
    let rig = Rig::new()?;
    let mut lane = rig.lane()?;
    let tensor = lane.stream.clone_htod(&[0, 1, 2, 3])?;
    // SAFETY: the tensor is the owner, and all work is on its stream.
    let part = unsafe { CudaLinear::<i32>::from_raw(&rig.ctx, address_of(&tensor) + 8, 2, tensor) }?;
    typed!(rig.kernels, read_buffer(&lane.stream, &part, &mut lane.out))?;
    assert_eq!(lane.result()?, 2);
    Ok(())
}

#[test]
fn a_level_of_a_foreign_layered_chain_is_read_as_other_code_last_wrote_it() -> Result<()> {
    let rig = Rig::new()?;
    let mut lane = rig.lane()?;
    let mut own = CudaMipmappedArray::<i32, D2Layered>::zeros(&lane.stream, [2, 2, 2], 2)?;
    // SAFETY: the chain outlives the test's work, which is all on one stream.
    let foreign =
        unsafe { CudaMipmappedArray::<i32, D2Layered>::from_raw(&rig.ctx, own.cu_mipmapped_array(), ()) }?;
    for value in [4, 5] {
        own.level_mut(1)?.copy_from(&lane.stream, &vec![0, value])?;
        typed!(rig.kernels, read_layer(&lane.stream, foreign.level(1)?, 1, &mut lane.out))?;
        assert_eq!(lane.result()?, value);
    }
    Ok(())
}
