//! Where the planes of a 4:2:0 frame lie in one run of bytes.

use texref_types::{Format, ShapeKind};

use super::extent;
use super::limits::Limits;
use super::linear::{self, Pitch};
use crate::error::frame::FrameError;
use crate::error::{Error, Result};

/// A format of frames, at run time.
#[derive(Clone, Copy, Debug)]
pub struct FrameKind {
    pub(crate) name: &'static str,
    pub(crate) luma: Format,
    /// With two channels it has one plane, and with one channel two.
    pub(crate) chroma: Format,
    pub(crate) bits: u32,
    /// The names of the driver's array formats that have these planes.
    pub(crate) arrays: &'static [&'static str],
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Plane {
    pub name: &'static str,
    pub format: Format,
    pub extent: [usize; 2],
}

/// A plane in a run of bytes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct PlacedPlane {
    pub plane: Plane,
    pub start: usize,
    pub pitch: usize,
    /// The end of its last texel.
    pub end: usize,
}

pub(crate) fn chroma_extent(extent: [usize; 2]) -> [usize; 2] {
    extent.map(|length| length.div_ceil(2))
}

impl FrameKind {
    /// Luma first.
    pub(crate) fn planes(self, extent: [usize; 2]) -> impl Iterator<Item = Plane> {
        let names: &[_] = if self.chroma.channels() == 2 { &["chroma"] } else { &["Cb", "Cr"] };
        let chroma =
            names.iter().map(move |name| Plane { name, format: self.chroma, extent: chroma_extent(extent) });
        [Plane { name: "luma", format: self.luma, extent }].into_iter().chain(chroma)
    }

    /// The planes in that many bytes, one after the other. `pitches` are the luma's, from row to row and from its start
    /// to the chroma's. Without them nothing is padded, and the length is exact.
    pub(crate) fn place(
        self,
        extent: [usize; 2],
        pitches: Option<(Pitch, Option<Pitch>)>,
        bytes: usize,
    ) -> Result<Vec<PlacedPlane>> {
        let (size, sample_bytes) = (ShapeKind::D2.size(&extent), self.luma.size());
        extent::nonempty(ShapeKind::D2, size)?;
        let (row, slice) = pitches.unwrap_or((Pitch::Texels(extent[0]), None));
        let luma = linear::strided(usize::MAX, size, sample_bytes, row, slice)?;
        // The chroma has at most twice the luma's bytes, so no sum below overflows.
        let luma_rows = luma.slice.div_ceil(luma.row);
        extent::packed_bytes([luma.row, luma_rows, 4], 1).map_err(|_| Error::SizeOverflow { size })?;
        let chroma_pitch = luma.row.div_ceil(2 * sample_bytes) * self.chroma.size();
        let placed = Vec::from_iter(self.planes(extent).enumerate().map(|(index, plane)| {
            let (start, pitch) = match index {
                0 => (0, luma.row),
                _ => (luma.slice + (index - 1) * chroma_pitch * luma_rows.div_ceil(2), chroma_pitch),
            };
            let [width, height] = plane.extent;
            PlacedPlane {
                plane,
                start,
                pitch,
                end: start + (height - 1) * pitch + width * plane.format.size(),
            }
        }));
        let last = placed[placed.len() - 1];
        let most = last.start + last.pitch * last.plane.extent[1];
        match (last.end, pitches) {
            // The surplus may well lie between the planes.
            (_, Some((_, None))) if bytes > most => {
                Err(FrameError::PaddedHeight { value: bytes, limit: most, format: self.name, extent }.into())
            }
            (expected, None) if expected != bytes => {
                Err(FrameError::WrongLength { value: bytes, expected, format: self.name, extent }.into())
            }
            (value, _) if value > bytes => Err(Error::OutsideAllocation { value, limit: bytes }),
            _ => Ok(placed),
        }
    }
}

impl Plane {
    /// Refuses a plane that a texture cannot read where it is.
    pub fn check(self, address: u64, pitch: usize, limits: &Limits) -> Result<()> {
        let plane = self.name;
        linear::pitched(address, ShapeKind::D2.size(&self.extent), pitch, limits).map_err(|error| match error
        {
            Error::MisalignedPitch { value, alignment } => {
                FrameError::MisalignedPitch { plane, value, alignment }.into()
            }
            Error::MisalignedBase { offset, alignment } => {
                FrameError::MisalignedPlane { plane, offset, alignment }.into()
            }
            error => error,
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn starts_and_pitches(
        (luma, chroma): (Format, Format),
        extent: [usize; 2],
        pitches: Option<(Pitch, Option<Pitch>)>,
        bytes: usize,
    ) -> Result<Vec<[usize; 2]>> {
        let placed =
            FrameKind { name: "test", luma, chroma, bits: 8, arrays: &[] }.place(extent, pitches, bytes)?;
        Ok(placed.iter().map(|placed| [placed.start, placed.pitch]).collect())
    }

    const NV12: (Format, Format) = (Format::of::<u8>(), Format::of::<[u8; 2]>());
    const P010: (Format, Format) = (Format::of::<u16>(), Format::of::<[u16; 2]>());
    const I420: (Format, Format) = (Format::of::<u8>(), Format::of::<u8>());

    #[test]
    fn an_odd_frames_chroma_is_rounded_up() {
        assert_eq!(starts_and_pitches(NV12, [5, 3], None, 27), Ok(vec![[0, 5], [15, 6]]));
        assert_eq!(starts_and_pitches(P010, [5, 3], None, 54), Ok(vec![[0, 10], [30, 12]]));
        assert_eq!(starts_and_pitches(I420, [5, 3], None, 27), Ok(vec![[0, 5], [15, 3], [21, 3]]));
    }

    #[test]
    fn a_decoders_padding_carries_over_to_the_chroma() {
        let padded = Some((Pitch::Bytes(2048), Some(Pitch::Bytes(2048 * 1088))));
        let place = |format| starts_and_pitches(format, [1920, 1080], padded, 2048 * 1632);
        assert_eq!(place(NV12), Ok(vec![[0, 2048], [2048 * 1088, 2048]]));
        assert_eq!(place(I420), Ok(vec![[0, 2048], [2048 * 1088, 1024], [2048 * 1360, 1024]]));
    }

    #[test]
    fn a_padded_height_is_refused_unless_it_is_stated() {
        let place = |rows: usize| {
            starts_and_pitches(NV12, [1920, 1080], Some((Pitch::Bytes(2048), None)), 2048 * rows)
        };
        assert_eq!(place(1620), Ok(vec![[0, 2048], [2048 * 1080, 2048]]));
        assert!(matches!(place(1632), Err(Error::Frame(FrameError::PaddedHeight { .. }))));
    }

    #[test]
    fn a_size_that_overflows_is_refused() {
        let size = [usize::MAX / 2, 1, 1];
        assert_eq!(starts_and_pitches(NV12, [size[0], 1], None, 0), Err(Error::SizeOverflow { size }));
    }
}
