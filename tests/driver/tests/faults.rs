//! Faults on purpose. Those that end a context or the process run in a process of their own.

use std::cell::RefCell;
use std::sync::Mutex;

use driver_double::failing;
use test_support::in_own_process;
use texref::cudarc::driver::sys::CUresult;
use texref::prelude::*;
use texref::{Error, Result};

use crate::rig::*;

#[test]
fn a_stub_for_a_driver_and_a_driver_with_no_device_are_told_apart() {
    let refusal = |code| failing("cuInit", code, || texref::context(0)).unwrap_err();
    assert_eq!(refusal(CUresult::CUDA_ERROR_STUB_LIBRARY), Error::NoDriver);
    assert_eq!(refusal(CUresult::CUDA_ERROR_NO_DEVICE), Error::NoDevice { ordinal: 0, count: 0 });
}

#[test]
fn an_oversized_request_is_out_of_memory_and_harmless() -> Result<()> {
    let rig = Rig::new()?;
    let (stream, extent) = (&rig.ctx.default_stream(), [8192; 3]);
    let bytes = 16 * 8192_usize.pow(3);
    let array = CudaArray::<[f32; 4], D3>::zeros(stream, extent).unwrap_err();
    assert_eq!(array, Error::OutOfMemory { call: "cuArray3DCreate", bytes });
    let chain = CudaMipmappedArray::<[f32; 4], D3>::zeros(stream, extent, Levels::Full).unwrap_err();
    assert_eq!(chain, Error::OutOfMemory { call: "cuMipmappedArrayCreate", bytes });
    assert_eq!(rig.array(7)?.to_vec(stream)?, [7]);
    Ok(())
}

#[test]
fn a_failed_pin_is_out_of_memory_and_harmless() -> Result<()> {
    let rig = Rig::new()?;
    let pin = |length| texref::PinnedBuffer::<i32>::zeros(&rig.ctx, length);
    assert_eq!(pin(1 << 46).unwrap_err(), Error::OutOfMemory { call: "cuMemHostAlloc", bytes: 1 << 48 });
    assert!(matches!(pin(usize::MAX), Err(Error::SizeOverflow { .. })));
    assert_eq!(*rig.array(7)?.copy_to_async(&rig.ctx.default_stream(), pin(1)?)?.wait()?, [7]);
    Ok(())
}

#[test]
fn after_a_trap_calls_fail_and_drops_end() {
    in_own_process(|| {
        let rig = Rig::new()?;
        let (mut lane, mut other, mut array) = (rig.lane()?, rig.lane()?, rig.array(1)?);
        let (mut large, mut host) = (Array::zeros(&lane.stream, [4096, 4096])?, vec![0; 4096 * 4096]);
        large.copy_from(&lane.stream, &host)?;
        let (stream, slice) = (lane.stream.clone(), lane.stream.alloc_zeros::<i32>(1)?);
        let _view = Numbers::object(&stream, &slice)?;
        rig.read(Way::Binding, &mut lane, &array)?;
        rig.hold(&lane)?;
        typed!(rig.kernels, fault(&lane.stream))?;
        let is_fault =
            |result| matches!(result, Err(Error::Driver { code: CUresult::CUDA_ERROR_LAUNCH_FAILED, .. }));
        assert!(is_fault(large.copy_to(&lane.stream, &mut host)));
        assert!(is_fault(large.copy_from(&lane.stream, &host)));
        for way in WAYS {
            assert!(is_fault(rig.write(way, &mut other, &mut array, 2)), "{way:?}");
        }
        Ok(())
    });
}

#[test]
fn the_process_exits_with_live_storage() {
    static AT_EXIT: Mutex<Option<Array>> = Mutex::new(None);
    thread_local!(static WITH_THREAD: RefCell<Option<Array>> = const { RefCell::new(None) });
    extern "C" fn drop_after_the_driver() {
        drop(AT_EXIT.lock().unwrap().take());
    }
    unsafe extern "C" {
        safe fn atexit(callback: extern "C" fn()) -> i32;
    }
    in_own_process(|| {
        // Registered before the driver's own handler, so it runs after that.
        assert_eq!(atexit(drop_after_the_driver), 0);
        let rig = Rig::new()?;
        let mut lane = Lane::new(rig.ctx.per_thread_stream())?;
        let arrays = [rig.array(1)?, rig.array(2)?, rig.array(3)?];
        rig.hold(&lane)?;
        arrays.iter().try_for_each(|array| rig.read(Way::ForgottenObject, &mut lane, array))?;
        let [late, with_thread, leaked] = arrays;
        *AT_EXIT.lock().unwrap() = Some(late);
        WITH_THREAD.set(Some(with_thread));
        std::mem::forget(leaked);
        Ok(())
    });
}

#[test]
fn the_primary_context_ends_and_starts_again() {
    in_own_process(|| {
        for value in 0..3 {
            let rig = Rig::on(texref::context(0)?)?;
            let (mut lane, large) = (rig.lane()?, vec![value; 4096 * 4096]);
            for _ in 0..3 {
                assert!(
                    Array::from_slice(&lane.stream, [4096, 4096], &large)?.to_vec(&lane.stream)? == large
                );
            }
            let slice = lane.stream.clone_htod(&[value])?;
            typed!(rig.kernels, read_buffer(&lane.stream, &slice, &mut lane.out))?;
            assert_eq!(lane.result()?, value);
            let (device, mut flags, mut active) = (rig.ctx.cu_device(), 0, 0);
            drop((rig, lane, slice));
            // SAFETY: the out-pointers are valid.
            unsafe {
                texref::cudarc::driver::sys::cuDevicePrimaryCtxGetState(device, &mut flags, &mut active)
            }
            .result()?;
            assert_eq!(active, 0);
        }
        Ok(())
    });
}
