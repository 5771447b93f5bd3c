//! Frames from one run of bytes, in which each plane follows the one before.
#![allow(clippy::result_large_err, reason = "an error gives back what the call took")]

use std::sync::Arc;

use cudarc::driver::{CudaSlice, CudaStream};
use texref_types::ShapeKind;
use texref_types::rules::Regroups;
use texref_types::video::ColorSpace;

use super::format::FrameFormat;
use super::frame::{PlaneKind, VideoFrame, check_planes};
use crate::copy::run::{self, Side};
use crate::error::Result;
use crate::memory::allocation::Allocation;
use crate::memory::area::Area;
use crate::memory::owned_slice;
use crate::plan::direction::Direction;
use crate::plan::foreign::Rows;
use crate::plan::frame::PlacedPlane;
use crate::plan::layout::Layout;
use crate::plan::linear::Pitch;
use crate::sealed::Sealed;
use crate::sync::stream::Stream;
use crate::typed::storage::refusal::NotConverted;
use crate::typed::storage::sides::{CopySource, CopyTarget, FlatMemory, Strided};

/// Memory that can hold a whole frame: a host or device slice, perhaps [`Strided`].
#[diagnostic::on_unimplemented(
    message = "a packed frame lies in a host or device slice, not in a `{Self}`",
    label = "this has an extent of its own",
    note = "for planes that are already storage, use `VideoFrame::from_planes`"
)]
pub trait PackedFrame: Sealed {}
#[diagnostic::do_not_recommend]
impl<M: FlatMemory + ?Sized> PackedFrame for M {}
#[diagnostic::do_not_recommend]
impl<M> PackedFrame for Strided<M> {}

impl<F: FrameFormat> VideoFrame<F> {
    /// Copies a packed frame of any extent and alignment, from the host or the device, into planes of texref's own.
    ///
    /// The slice holds bytes or samples: the luma's rows, then those of each chroma plane. An odd extent's chroma is
    /// rounded up. In a [`Strided`] slice the row pitch is the luma's, and the chroma's follows from it. A slice pitch
    /// is the distance from the luma to the chroma, for a decoder that pads the height.
    ///
    /// # Errors
    ///
    /// [`FrameError::WrongLength`](super::FrameError::WrongLength).
    pub fn from_slice<Element: Regroups<F::Luma>>(
        stream: &Arc<CudaStream>,
        extent: [usize; 2],
        packed: &(impl CopySource<Element> + PackedFrame + ?Sized),
        space: ColorSpace,
    ) -> Result<Self> {
        let allocate = |PlacedPlane { plane, .. }| {
            Allocation::pitched(Stream::new(stream)?, plane.format, ShapeKind::D2.size(&plane.extent))
        };
        let planes = place::<F>(extent, &packed.side()?)?.into_iter().map(allocate).collect::<Result<_>>()?;
        let mut frame = Self::from_allocations(planes, space);
        frame.copy_from(stream, packed).map(|()| frame)
    }

    /// Makes a frame of a packed one in cudarc's memory, without a copy. `pitch` is that of the luma's rows, and the
    /// layout is that of [`from_slice`](Self::from_slice).
    ///
    /// # Errors
    ///
    /// [`FrameError::MisalignedPitch`](super::FrameError::MisalignedPitch) or
    /// [`MisalignedPlane`](super::FrameError::MisalignedPlane) if a texture cannot read a plane where it is, as at
    /// 720 × 576. The error gives the slice back, and `from_slice` takes it.
    pub fn from_device_slice<Element: Regroups<F::Luma> + 'static>(
        slice: CudaSlice<Element>,
        extent: [usize; 2],
        pitch: Pitch,
        space: ColorSpace,
    ) -> Result<Self, NotConverted<CudaSlice<Element>>> {
        let placed = F::KIND.place(extent, Some((pitch, None)), slice.num_bytes());
        let (placed, slice) = NotConverted::keeping(placed, slice)?;
        let rows = |&PlacedPlane { plane, start, pitch, .. }: &PlacedPlane| {
            Ok((start, Rows::image(plane.format, plane.extent, Pitch::Bytes(pitch))?))
        };
        let (parts, slice) =
            NotConverted::keeping(placed.iter().map(rows).collect::<Result<Vec<_>>>(), slice)?;
        let check = |index: usize, address, limits: &_| {
            placed[index].plane.check(address, placed[index].pitch, limits)
        };
        match owned_slice::adopt(slice, &parts, check) {
            Ok(planes) => Ok(Self::from_allocations(planes, space)),
            Err((error, storage)) => Err(NotConverted { error, storage }),
        }
    }

    /// Like [`CudaPitched::into_device_slice`](crate::CudaPitched::into_device_slice).
    pub fn into_device_slice<Element: 'static>(self) -> Result<CudaSlice<Element>, NotConverted<Self>> {
        // SAFETY: the planes are dropped here.
        let slice = unsafe { owned_slice::take_back(&Vec::from_iter(self.allocations())) };
        NotConverted::keeping(slice, self).map(|(slice, _)| slice)
    }
}

impl<F: FrameFormat, Kind: PlaneKind> VideoFrame<F, Kind> {
    /// Overwrites every plane from a packed frame of the same extent, as [`from_slice`](VideoFrame::from_slice) takes.
    pub fn copy_from<Element: Regroups<F::Luma>>(
        &mut self,
        stream: &Arc<CudaStream>,
        packed: &(impl CopySource<Element> + PackedFrame + ?Sized),
    ) -> Result<()> {
        self.planes_in(&packed.side()?)?
            .try_for_each(|(placed, plane)| copy(stream, Direction::Upload, packed.side()?, placed, plane))
    }

    /// Copies every plane into such a packed frame.
    pub fn copy_to<Element: Regroups<F::Luma>>(
        &self,
        stream: &Arc<CudaStream>,
        packed: &mut (impl CopyTarget<Element> + PackedFrame + ?Sized),
    ) -> Result<()> {
        self.planes_in(&packed.side_mut()?)?.try_for_each(|(placed, plane)| {
            copy(stream, Direction::Download, packed.side_mut()?, placed, plane)
        })
    }

    fn planes_in<'a>(
        &'a self,
        packed: &Side<'_>,
    ) -> Result<impl Iterator<Item = (PlacedPlane, &'a Allocation)> + use<'a, F, Kind>> {
        // A plane may have been replaced through `planes_mut`.
        check_planes(self.allocations())?;
        Ok(place::<F>(self.extent(), packed)?.into_iter().zip(self.allocations()))
    }
}

fn place<F: FrameFormat>(extent: [usize; 2], packed: &Side<'_>) -> Result<Vec<PlacedPlane>> {
    F::KIND.place(extent, packed.pitches, packed.flat_bytes().expect("a `PackedFrame` is flat"))
}

fn copy(
    stream: &Arc<CudaStream>,
    direction: Direction,
    packed: Side<'_>,
    PlacedPlane { start, pitch, .. }: PlacedPlane,
    plane: &Allocation,
) -> Result<()> {
    let rows = Side { skipped: start, pitches: Some((Pitch::Bytes(pitch), None)), ..packed };
    run::copy(stream, direction, rows, Layout::Texels, Area::whole(plane, 0))
}
