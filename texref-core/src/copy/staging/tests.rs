//! Faults inside a staged copy, which no public call can cause.

use std::ffi::c_void;
use std::panic::AssertUnwindSafe;
use std::ptr;
use std::time::Duration;
use std::{panic, thread};

use cudarc::driver::CudaStream;
use texref_types::D2;

use super::pool::StagerLease;
use super::stager::RING_BYTES;
use super::workers::Runner;
use crate::caches::release_caches;
use crate::copy::device_box::DeviceBox;
use crate::error::Result;
use crate::memory::part::Part;
use crate::memory::storage_use::StorageUse;
use crate::plan::direction::Direction;
use crate::plan::split::Split;
use crate::plan::uses::Access;
use crate::sync::stream::Stream;
use crate::sys::call::call;
use crate::typed::storage::array::CudaArray;

/// 8 MiB of `u32`.
const EXTENT: [usize; 2] = [1024, 2048];

fn assert_round_trips(array: &mut CudaArray<u32, D2>) -> Result<()> {
    let stream = array.context().default_stream();
    for round in 0..2 {
        let texels: Vec<u32> = (round..).take(EXTENT[0] * EXTENT[1]).collect();
        array.copy_from(&stream, &texels)?;
        assert!(array.to_vec(&stream)? == texels);
    }
    Ok(())
}

/// Keeps what is queued next from starting, for far longer than the workers take to lap the ring.
fn hold(stream: &CudaStream) -> Result<()> {
    extern "C" fn sleep(_: *mut c_void) {
        thread::sleep(Duration::from_millis(100));
    }
    // SAFETY: the stream is alive, and the function calls no driver.
    unsafe { call!(cuLaunchHostFunc(stream.cu_stream(), Some(sleep), ptr::null_mut())) }
}

fn assert_idle(stream: &CudaStream) {
    // SAFETY: the stream is alive.
    assert_eq!(unsafe { call!(cuStreamQuery(stream.cu_stream())) }, Ok(()), "a copy is still queued");
}

#[test]
#[ignore = "needs a GPU"]
fn the_workers_and_the_caller_wait_for_a_stalled_bus() -> Result<()> {
    let cuda = crate::context(0)?;
    let (context, stream) = (&cuda, cuda.new_stream()?);
    // The first fits the ring, so only the caller waits. The second laps it.
    for (rows, salt) in [(1, 7), (3 * RING_BYTES / (1 << 16), 0)] {
        let array = CudaArray::<u32, D2>::zeros(&stream, [1 << 14, rows])?;
        for direction in [Direction::Upload, Direction::Download] {
            let (stager, checked) = (StagerLease::new(context).unwrap(), Stream::new(&stream)?);
            let host_tasks = (salt..).map(|row: u32| {
                move |cell: &mut [u8], _: &mut Runner| match (
                    direction,
                    bytemuck::cast_slice_mut::<u8, u32>(cell),
                ) {
                    (Direction::Upload, texels) => texels.fill(row),
                    (Direction::Download, texels) => assert!(texels.iter().all(|&texel| texel == row)),
                }
            });
            hold(&stream)?;
            let writing = StorageUse::new(checked, &array.allocation, Part::Level(0), Access::Write)?;
            let whole = DeviceBox::of_storage(&writing);
            stager.run(direction, whole, Split::new(whole.size(), 1 << 14), host_tasks)?;
            assert_idle(&stream);
        }
    }
    release_caches(&cuda)
}

#[test]
#[ignore = "needs a GPU"]
fn a_panic_in_a_worker_ends_the_copy_and_keeps_the_stager() -> Result<()> {
    let cuda = crate::context(0)?;
    let (context, stream) = (&cuda, cuda.new_stream()?);
    let mut array = CudaArray::<u32, D2>::zeros(&stream, EXTENT)?;
    for direction in [Direction::Upload, Direction::Download] {
        let (stager, checked) = (StagerLease::new(context).unwrap(), Stream::new(&stream)?);
        let rows = Split::new(array.area().size, EXTENT[0]);
        let host_tasks =
            (0..EXTENT[1]).map(|y| move |_: &mut [u8], _: &mut Runner| assert!(y != 100, "on purpose"));
        hold(&stream)?;
        let unwound = panic::catch_unwind(AssertUnwindSafe(|| {
            let writing = StorageUse::new(checked, &array.allocation, Part::Level(0), Access::Write)?;
            stager.run(direction, DeviceBox::of_storage(&writing), rows, host_tasks)
        }));
        assert_eq!(unwound.unwrap_err().downcast_ref(), Some(&"on purpose"));
        assert_idle(&stream);
        assert!(StagerLease::new(context).is_some());
    }
    assert_round_trips(&mut array)?;
    release_caches(&cuda)
}
