//! Whether linear memory that other code made can be storage.

use texref_types::{Format, ShapeKind, Size};

use super::extent;
use super::limits::Limits;
use super::linear::{self, Pitch};
use crate::error::Result;
use crate::error::foreign::ForeignError;

/// What the driver knows of the allocation that holds an address.
#[derive(Clone, Copy, Debug)]
pub(crate) struct AddressRange {
    pub start: u64,
    pub bytes: usize,
    /// `None` for memory that every device can reach.
    pub device: Option<usize>,
}

/// Rows of texels. A `Buffer` is one row.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Rows {
    pub format: Format,
    pub shape: ShapeKind,
    pub size: Size,
    pub pitch: usize,
    /// The bytes from the first texel to the end of the last.
    pub span: usize,
}

impl Rows {
    pub fn image(format: Format, extent: [usize; 2], pitch: Pitch) -> Result<Self> {
        Self::new(format, ShapeKind::D2, ShapeKind::D2.size(&extent), pitch)
    }

    pub fn buffer(format: Format, length: usize) -> Result<Self> {
        Self::new(format, ShapeKind::Buffer, [length, 1, 1], Pitch::Texels(length))
    }

    fn new(format: Format, shape: ShapeKind, size: Size, pitch: Pitch) -> Result<Self> {
        extent::nonempty(shape, size)?;
        let strides = linear::strided(usize::MAX, size, format.size(), pitch, None)?;
        if !strides.row.is_multiple_of(format.size()) {
            return Err(ForeignError::PartialPitch { value: strides.row, format }.into());
        }
        Ok(Self { format, shape, size, pitch: strides.row, span: strides.span(size, format.size()) })
    }

    /// Refuses rows at that address which copies and kernels cannot use. A texture needs more, and checks that itself.
    pub fn check(&self, address: u64, limits: &Limits) -> Result<()> {
        let texel_bytes = self.format.size();
        linear::whole_texels("starts", address as usize, self.format)?;
        let limit = [limits.copy_pitch / texel_bytes, limits.pitched[1], 1];
        extent::within(self.shape, "foreign memory", self.size, limit)?;
        linear::pitch_within(self.pitch, limits.copy_pitch)
    }
}

/// Refuses `span` bytes at an address unless they lie in one allocation that the device can reach.
pub(crate) fn inside(range: Option<AddressRange>, address: u64, span: usize, device: usize) -> Result<()> {
    let range = range.ok_or(ForeignError::UnknownAddress { address })?;
    if let Some(found) = range.device.filter(|&found| found != device) {
        return Err(ForeignError::OtherDevice { found, expected: device }.into());
    }
    // Registered host memory may be reported under its other address.
    let before = address.checked_sub(range.start).map(|before| before as usize);
    match before.filter(|&before| before < range.bytes).map(|before| range.bytes - before) {
        Some(limit) if span > limit => Err(ForeignError::PastAllocation { value: span, limit }.into()),
        _ => Ok(()),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn memory_of_another_device_is_refused_unless_every_device_reaches_it() {
        let check = |device| inside(Some(AddressRange { start: 512, bytes: 64, device }), 520, 56, 0);
        assert_eq!((check(Some(0)), check(None)), (Ok(()), Ok(())));
        assert_eq!(check(Some(1)), Err(ForeignError::OtherDevice { found: 1, expected: 0 }.into()));
    }
}
