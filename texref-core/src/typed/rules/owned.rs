//! What an owned texture can own.

use std::sync::Arc;

use crate::sealed::Sealed;
use crate::typed::storage::array::CudaArray;
use crate::typed::storage::linear::CudaLinear;
use crate::typed::storage::mipmapped::CudaMipmappedArray;
use crate::typed::storage::pitched::CudaPitched;

/// Storage that keeps its own objects, and borrows nothing.
#[diagnostic::on_unimplemented(
    message = "an owned texture cannot own a `{Self}`",
    label = "not texref's own storage, by value",
    note = "move in a `CudaArray`, `CudaMipmappedArray`, `CudaPitched` or `CudaLinear`, or share one in an `Arc`",
    note = "a `CudaSlice` becomes one of the last two with `from_device_slice`; to borrow it, use `object`"
)]
pub trait Ownable: Sealed {}
#[diagnostic::do_not_recommend]
impl<St: Ownable> Ownable for Arc<St> {}
#[diagnostic::do_not_recommend]
impl<T, S, U> Ownable for CudaArray<T, S, U> {}
#[diagnostic::do_not_recommend]
impl<T, S, U> Ownable for CudaMipmappedArray<T, S, U> {}
#[diagnostic::do_not_recommend]
impl<T> Ownable for CudaPitched<T> {}
#[diagnostic::do_not_recommend]
impl<T> Ownable for CudaLinear<T> {}
