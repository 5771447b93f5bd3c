//! What an owned texture can own.

use std::sync::Arc;

use super::holds;
use crate::sealed::Sealed;
use crate::typed::storage::array::CudaArray;
use crate::typed::storage::mipmapped::CudaMipmappedArray;
use crate::typed::storage::pitched::CudaPitched;

/// Storage that keeps its own objects, and borrows nothing.
#[diagnostic::on_unimplemented(
    message = "an owned texture cannot own a `{Self}`",
    label = "not texref's own storage, by value",
    note = "move in a `CudaArray`, `CudaMipmappedArray` or `CudaPitched`, or share one in an `Arc`; to borrow \
            storage or a device slice, use `object`"
)]
pub trait Ownable: Sealed {}
#[diagnostic::do_not_recommend]
impl<St: Ownable> Ownable for Arc<St> {}

holds! {
    <T, S, U> CudaArray<T, S, U>: Ownable;
    <T, S, U> CudaMipmappedArray<T, S, U>: Ownable;
    <T> CudaPitched<T>: Ownable;
}
