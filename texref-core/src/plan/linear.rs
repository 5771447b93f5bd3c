//! Whether a range of linear memory can be a texture, or one side of a copy.

use texref_types::{Format, ShapeKind, Size};

use super::extent;
use super::limits::Limits;
use super::sampler_state::Resource;
use crate::error::{Error, Result};

/// The distance from one row or slice to the next. It names its unit, because mixing the two up goes unnoticed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Pitch {
    /// In bytes, as the driver counts.
    Bytes(usize),
    /// In texels.
    Texels(usize),
}

impl Pitch {
    /// `None` if it overflows.
    pub(crate) fn bytes(self, texel_bytes: usize) -> Option<usize> {
        match self {
            Self::Bytes(bytes) => Some(bytes),
            Self::Texels(texels) => texels.checked_mul(texel_bytes),
        }
    }
}

/// The bytes from one row, and from one slice, to the next.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Strides {
    pub row: usize,
    pub slice: usize,
}

impl Strides {
    /// The strides of texels with no padding. The size must have passed [`extent::packed_bytes`].
    pub fn packed([width, height, _]: Size, texel_bytes: usize) -> Self {
        Self { row: width * texel_bytes, slice: width * texel_bytes * height }
    }

    /// The bytes from the first texel of a nonempty box to the end of its last.
    pub fn span(self, size: Size, texel_bytes: usize) -> usize {
        self.offset(size.map(|length| length - 1), texel_bytes) + texel_bytes
    }

    /// The bytes before the texel at a place that lies inside the memory.
    pub fn offset(self, [x, y, z]: Size, texel_bytes: usize) -> usize {
        z * self.slice + y * self.row + x * texel_bytes
    }
}

/// Whether the kernel adds the offset of a `Buffer` that had to be aligned down.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Offset {
    Added,
    Ignored,
}

/// Refuses packed data that is not exactly `size` texels.
#[inline]
pub(crate) fn packed(bytes: usize, size: Size, texel_bytes: usize) -> Result<Strides> {
    let expected = extent::packed_bytes(size, texel_bytes)?;
    if bytes != expected {
        return Err(Error::WrongLength {
            value: bytes / texel_bytes,
            expected: expected / texel_bytes,
            size,
        });
    }
    Ok(Strides::packed(size, texel_bytes))
}

/// Refuses packed RGB data that is not exactly `size` pixels.
pub(crate) fn packed_rgb(bytes: usize, size: Size, pixel_bytes: usize) -> Result<Strides> {
    packed(bytes, size, pixel_bytes).map_err(|error| match error {
        Error::WrongLength { expected, .. } => {
            Error::WrongRgbLength { value: bytes / (pixel_bytes / 3), expected: 3 * expected, size }
        }
        error => error,
    })
}

/// Refuses pitches at which a nonempty `size` would overlap itself, or leave a slice of `bytes`.
pub(crate) fn strided(
    bytes: usize,
    size: Size,
    texel_bytes: usize,
    row_pitch: Pitch,
    slice_pitch: Option<Pitch>,
) -> Result<Strides> {
    let [width, height, depth] = size;
    let fits = |bytes: Option<usize>| bytes.ok_or(Error::SizeOverflow { size });
    let span =
        |count: usize, step: usize, last: usize| fits(fits((count - 1).checked_mul(step))?.checked_add(last));

    let row_bytes = fits(width.checked_mul(texel_bytes))?;
    let row = fits(row_pitch.bytes(texel_bytes))?;
    if row < row_bytes {
        return Err(Error::PitchTooShort { of: "row", value: row, limit: row_bytes });
    }
    let slice_bytes = span(height, row, row_bytes)?;
    let slice = fits(slice_pitch.map_or(row.checked_mul(height), |pitch| pitch.bytes(texel_bytes)))?;
    if slice < slice_bytes {
        return Err(Error::PitchTooShort { of: "slice", value: slice, limit: slice_bytes });
    }
    match span(depth, slice, slice_bytes)? {
        value if value > bytes => Err(Error::OutsideAllocation { value, limit: bytes }),
        _ => Ok(Strides { row, slice }),
    }
}

/// Refuses a row pitch over `limit` bytes.
pub(crate) fn pitch_within(value: usize, limit: usize) -> Result<()> {
    if value > limit { Err(Error::PitchTooLarge { value, limit }) } else { Ok(()) }
}

/// Refuses rows at `address` that a 2D texture cannot read.
pub(crate) fn pitched(address: u64, size: Size, pitch: usize, limits: &Limits) -> Result<()> {
    extent::pitched(size, limits)?;
    pitch_within(pitch, limits.texture_pitch)?;
    if !pitch.is_multiple_of(limits.pitch_alignment) {
        return Err(Error::MisalignedPitch { value: pitch, alignment: limits.pitch_alignment });
    }
    match misalignment(address, limits) {
        0 => Ok(()),
        offset => Err(Error::MisalignedBase { offset, alignment: limits.base_alignment }),
    }
}

/// Refuses a range that cannot be a `Buffer`, or returns how many texels lie between the aligned base and it.
pub(crate) fn buffer(
    address: u64,
    length: usize,
    format: Format,
    policy: Offset,
    limits: &Limits,
) -> Result<usize> {
    extent::nonempty(ShapeKind::Buffer, [length, 1, 1])?;
    let offset = whole_texels("starts", misalignment(address, limits), format)?;
    if offset != 0 && policy == Offset::Ignored {
        return Err(Error::MisalignedBuffer { offset, alignment: limits.base_alignment });
    }
    extent::within(
        ShapeKind::Buffer,
        "texture",
        [length, 1, 1],
        [limits.buffer_length(format) - offset, 1, 1],
    )?;
    Ok(offset)
}

/// What a `Buffer` over that range reads: all from the aligned address before it.
pub(crate) fn buffer_resource(address: u64, bytes: usize, format: Format, limits: &Limits) -> Resource {
    let skipped = misalignment(address, limits);
    Resource::Linear { address: address - skipped as u64, format, bytes: skipped + bytes }
}

/// The texels in `bytes`, refusing a part of one.
pub(crate) fn whole_texels(edge: &'static str, bytes: usize, format: Format) -> Result<usize> {
    match bytes % format.size() {
        0 => Ok(bytes / format.size()),
        offset => Err(Error::PartialTexel { edge, offset, format }),
    }
}

fn misalignment(address: u64, limits: &Limits) -> usize {
    (address % limits.base_alignment as u64) as usize
}

#[cfg(test)]
mod tests {
    use texref_types::{Axis, Texel};

    use super::*;

    const BASE: u64 = 0x7000_0000_0000;

    #[test]
    fn packed_data_must_have_the_exact_length() {
        assert_eq!(packed(48, [3, 2, 2], 4), Ok(Strides { row: 12, slice: 24 }));
        assert_eq!(
            packed(44, [3, 2, 2], 4),
            Err(Error::WrongLength { value: 11, expected: 12, size: [3, 2, 2] })
        );
        assert_eq!(
            packed(52, [3, 2, 2], 4),
            Err(Error::WrongLength { value: 13, expected: 12, size: [3, 2, 2] })
        );
    }

    #[test]
    fn the_last_row_needs_no_padding_but_must_lie_in_the_slice() {
        let rows = |bytes| strided(bytes, [3, 2, 2], 4, Pitch::Texels(5), None);
        assert_eq!(rows(72), Ok(Strides { row: 20, slice: 40 }));
        assert_eq!(rows(71), Err(Error::OutsideAllocation { value: 72, limit: 71 }));
    }

    #[test]
    fn rows_and_slices_may_not_overlap() {
        assert_eq!(
            strided(999, [3, 2, 2], 4, Pitch::Bytes(11), None),
            Err(Error::PitchTooShort { of: "row", value: 11, limit: 12 })
        );
        assert_eq!(
            strided(999, [3, 2, 2], 4, Pitch::Bytes(16), Some(Pitch::Texels(6))),
            Err(Error::PitchTooShort { of: "slice", value: 24, limit: 28 })
        );
    }

    #[test]
    fn pitches_that_overflow_are_refused() {
        let size = [3, 3, 3];
        for (row, slice) in [
            (Pitch::Texels(usize::MAX), None),
            (Pitch::Bytes(usize::MAX / 2), None),
            (Pitch::Bytes(16), Some(Pitch::Bytes(usize::MAX / 2))),
        ] {
            assert_eq!(strided(usize::MAX, size, 4, row, slice), Err(Error::SizeOverflow { size }));
        }
    }

    #[test]
    fn a_2d_texture_needs_an_aligned_base_and_pitch() {
        let check = |address, pitch| pitched(address, [641, 3, 1], pitch, &Limits::typical());
        assert_eq!(check(BASE, 2592), Ok(()));
        assert_eq!(check(BASE, 641 * 4), Err(Error::MisalignedPitch { value: 2564, alignment: 32 }));
        assert_eq!(check(BASE + 256, 2592), Err(Error::MisalignedBase { offset: 256, alignment: 512 }));
        assert_eq!(check(BASE, 1 << 21), Err(Error::PitchTooLarge { value: 1 << 21, limit: 2097120 }));
    }

    #[test]
    fn a_misaligned_buffer_needs_a_kernel_that_adds_its_offset() {
        let check = |address, policy| buffer(address, 8, f32::FORMAT, policy, &Limits::typical());
        assert_eq!(check(BASE, Offset::Ignored), Ok(0));
        assert_eq!(check(BASE + 8, Offset::Added), Ok(2));
        assert_eq!(
            check(BASE + 8, Offset::Ignored),
            Err(Error::MisalignedBuffer { offset: 2, alignment: 512 })
        );
        assert_eq!(
            check(BASE + 2, Offset::Added),
            Err(Error::PartialTexel { edge: "starts", offset: 2, format: f32::FORMAT })
        );
    }

    #[test]
    fn a_buffer_is_neither_empty_nor_longer_than_the_limit_less_its_offset() {
        let check = |address, length| buffer(address, length, f32::FORMAT, Offset::Added, &Limits::typical());
        assert_eq!(check(BASE, 0), Err(Error::EmptyExtent { axis: Axis::Width }));
        assert_eq!(check(BASE, 1 << 28), Ok(0));
        assert!(
            matches!(check(BASE + 4, 1 << 28), Err(Error::ExtentTooLarge { limit, .. }) if limit == (1 << 28) - 1)
        );
    }
}
