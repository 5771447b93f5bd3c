//! Pitched and linear storage as the argument of a launch.

use texref_types::DeviceHandle;
use texref_types::ShapeKind;

use super::argument::{PitchedInput, PitchedOutput, Readable, Writable};
use super::launch::{Argument, Launch};
use crate::error::Result;
use crate::plan::extent;
use crate::plan::uses::Access;
use crate::sys::slice::SliceBorrow;
use crate::typed::storage::linear::CudaLinear;
use crate::typed::storage::pitched::CudaPitched;
use crate::typed::storage::slices::PitchedView;
use crate::typed::storage::traits::Storage;
use crate::typed::untracked::Untracked;
use crate::typed::view::pointer::PitchedPointer;
use crate::view::attach::Attachment;
use crate::view::storage::StorageKind;

/// A kernel counts texels in an `int`.
const LARGEST: [usize; 3] = [i32::MAX as usize; 3];

#[inline]
fn ordered<'a>(
    launch: &Launch<'a>,
    memory: &'a impl Storage,
    device: DeviceHandle,
    access: Access,
) -> Result<Argument<'a>> {
    let memory_use = Attachment::owned(launch.tracked()?, memory.source(), access)?.memory_use;
    Ok(Argument::new(device, Some(memory_use)))
}

impl<T> Readable<T> for CudaLinear<T> {
    #[inline]
    fn pointer<'a>(&'a self, launch: &Launch<'a>) -> Result<Argument<'a>> {
        ordered(launch, self, self.device(), Access::Read)
    }
}

impl<T> Writable<T> for CudaLinear<T> {
    #[inline]
    fn pointer<'a>(&'a mut self, launch: &Launch<'a>) -> Result<Argument<'a>> {
        ordered(launch, self, self.device(), Access::Write)
    }
}

#[diagnostic::do_not_recommend]
impl<T> PitchedInput<T> for CudaPitched<T> {
    #[inline]
    fn argument<'a>(&'a self, launch: &mut Launch<'a>, _: usize) -> Result<Argument<'a>> {
        ordered(launch, self, self.device(), Access::Read)
    }
}

#[diagnostic::do_not_recommend]
impl<T> PitchedOutput<T> for CudaPitched<T> {
    #[inline]
    fn argument<'a>(&'a mut self, launch: &mut Launch<'a>, _: usize) -> Result<Argument<'a>> {
        ordered(launch, self, self.device(), Access::Write)
    }
}

#[diagnostic::do_not_recommend]
impl<T> PitchedInput<T> for PitchedView<'_, T> {
    fn argument<'a>(&'a self, launch: &mut Launch<'a>, _: usize) -> Result<Argument<'a>> {
        let StorageKind::Pitched { memory, extent, pitch } = self.source().0 else {
            unreachable!("the kind is `Pitched`")
        };
        extent::within(ShapeKind::D2, "view", [extent[0], extent[1], 1], LARGEST)?;
        let mut argument = Argument::slice(launch.tracked()?, SliceBorrow::Shared(memory))?;
        argument.device = DeviceHandle::pitched(argument.device.handle, extent, pitch);
        Ok(argument)
    }
}

#[diagnostic::do_not_recommend]
impl<T> PitchedInput<T> for Untracked<CudaPitched<T>> {
    fn argument<'a>(&'a self, _: &mut Launch<'a>, _: usize) -> Result<Argument<'a>> {
        Ok(Argument::new(self.device, None))
    }
}

#[diagnostic::do_not_recommend]
impl<T> PitchedOutput<T> for Untracked<CudaPitched<T>> {
    fn argument<'a>(&'a mut self, _: &mut Launch<'a>, _: usize) -> Result<Argument<'a>> {
        Ok(Argument::new(self.device, None))
    }
}

// Asking for the pointer is how a program says that it passes the pitch itself.
impl<T, const WRITES: bool> Readable<T> for PitchedPointer<'_, T, WRITES> {
    #[inline]
    fn pointer<'a>(&'a self, launch: &Launch<'a>) -> Result<Argument<'a>> {
        Argument::view(launch, self.device, self.stream())
    }
}

impl<T> Writable<T> for PitchedPointer<'_, T, true> {
    #[inline]
    fn pointer<'a>(&'a mut self, launch: &Launch<'a>) -> Result<Argument<'a>> {
        Argument::view(launch, self.device, self.stream())
    }
}
