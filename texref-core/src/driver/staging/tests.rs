//! Faults inside a staged copy, which no public call can cause.

use std::cell::Cell;
use std::panic::AssertUnwindSafe;

use super::*;
use crate::vocabulary::D2;
use crate::{CudaArray, release_caches};

/// 8 MiB of `u32`.
const EXTENT: [usize; 2] = [1024, 2048];

thread_local! {
    /// Far too many make the driver refuse.
    pub(super) static BYTES_TO_PIN: Cell<usize> = const { Cell::new(RING_BYTES) };
}

/// Enough round trips to earn a crew.
fn assert_round_trips(array: &mut CudaArray<u32, D2>) -> Result<()> {
    let stream = array.context().default_stream();
    for round in 0..8 {
        let texels: Vec<u32> = (round..).take(EXTENT[0] * EXTENT[1]).collect();
        array.copy_from(&stream, &texels)?;
        assert!(array.to_vec(&stream)? == texels);
    }
    Ok(())
}

#[test]
#[ignore = "needs a GPU"]
fn after_a_failed_pin_copies_go_direct() -> Result<()> {
    let cuda = crate::context(0)?;
    let (context, mut array) = (Context::of(&cuda)?, CudaArray::zeros(&cuda.default_stream(), EXTENT)?);
    BYTES_TO_PIN.set(1 << 60);
    assert_round_trips(&mut array)?;
    assert!(Hired::new(&context, usize::MAX).is_none());

    BYTES_TO_PIN.set(RING_BYTES);
    assert_round_trips(&mut array)?;
    assert!(Hired::new(&context, 0).is_some());
    release_caches(&cuda)
}

#[test]
#[ignore = "needs a GPU"]
fn a_panic_in_a_worker_ends_the_copy_and_keeps_the_crew() -> Result<()> {
    let cuda = crate::context(0)?;
    let (context, stream) = (Context::of(&cuda)?, cuda.new_stream()?);
    let mut array = CudaArray::<u32, D2>::zeros(&stream, EXTENT)?;
    for direction in [Direction::Upload, Direction::Download] {
        let (crew, checked) = (Hired::new(&context, usize::MAX).unwrap(), Stream::new(&stream)?);
        let rows = Blocks::new(array.area().size, EXTENT[0]);
        let parcels = (0..EXTENT[1]).map(|y| move |_: &mut [u8]| assert!(y != 100, "on purpose"));
        checked.synchronize()?;
        let unwound = panic::catch_unwind(AssertUnwindSafe(|| {
            crew.run(checked, direction, array.area(), rows, parcels)
        }));
        assert_eq!(unwound.unwrap_err().downcast_ref(), Some(&"on purpose"));
        // SAFETY: the stream is alive.
        assert_eq!(unsafe { call!(cuStreamQuery(stream.cu_stream())) }, Ok(()), "a copy is still queued");
        assert!(Hired::new(&context, 0).is_some());
    }
    assert_round_trips(&mut array)?;
    release_caches(&cuda)
}
