//! Foreign memory with an owner, which is dropped once, after the last use.

use std::sync::mpsc::{self, Receiver, Sender};
use std::time::Duration;

use texref::Result;
use texref::prelude::*;

use crate::rig::*;

/// Sends what it owns when it is dropped.
struct Returning<T>(Option<T>, Sender<T>);

impl<T> Drop for Returning<T> {
    fn drop(&mut self) {
        self.1.send(self.0.take().unwrap()).unwrap();
    }
}

fn returning<T>(memory: T) -> (Returning<T>, Receiver<T>) {
    let (sender, receiver) = mpsc::channel();
    (Returning(Some(memory), sender), receiver)
}

#[test]
fn a_chains_owner_is_dropped_after_its_last_kernel_with_no_further_call() -> Result<()> {
    let rig = Rig::new()?;
    let mut lane = rig.lane()?;
    let chain = CudaMipmappedArray::<i32, D2>::from_levels(&lane.stream, [2, 1], &[&[7, 7][..], &[8]])?;
    let (handle, (owner, returned)) = (chain.cu_mipmapped_array(), returning(chain));
    // SAFETY: the owner has the chain, which is idle.
    let foreign = unsafe { CudaMipmappedArray::<i32, D2>::from_raw(&rig.ctx, handle, owner) }?;
    assert_eq!((foreign.level_count(), foreign.level(1)?.to_vec(&lane.stream)?), (2, vec![8]));
    rig.hold(&lane)?;
    typed!(rig.kernels, read_chain(&lane.stream, &foreign, &mut lane.out))?;
    drop(foreign);
    let _chain = returned.recv_timeout(Duration::from_secs(20)).unwrap();
    assert!(lane.is_idle());
    assert_eq!(lane.result()?, 7);
    Ok(())
}
