//! The built-in kernels, and their PTX.

use std::ffi::CStr;

use texref_types::{Format, ShapeKind, Texel};

/// A module with one kernel.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Program {
    Copy,
    Mipmaps { texel_bytes: usize },
    MipmapsOfRgba8Image { srgb: bool },
}

impl Program {
    pub const ALL: [Self; 8] = [
        Self::Copy,
        Self::Mipmaps { texel_bytes: 1 },
        Self::Mipmaps { texel_bytes: 2 },
        Self::Mipmaps { texel_bytes: 4 },
        Self::Mipmaps { texel_bytes: 8 },
        Self::Mipmaps { texel_bytes: 16 },
        Self::MipmapsOfRgba8Image { srgb: false },
        Self::MipmapsOfRgba8Image { srgb: true },
    ];

    pub fn for_mipmaps(format: Format, shape: ShapeKind, srgb: bool) -> Self {
        match (format, shape) == (<[u8; 4]>::FORMAT, ShapeKind::D2) {
            true => Self::MipmapsOfRgba8Image { srgb },
            false => Self::Mipmaps { texel_bytes: format.size() },
        }
    }

    /// The kernel's name, which profilers show.
    pub fn name(self) -> &'static CStr {
        if self == Self::Copy { c"texref_copy" } else { c"texref_mipmaps" }
    }

    pub fn ptx(self) -> &'static str {
        match self {
            Self::Copy => include_str!("copy.ptx"),
            Self::Mipmaps { texel_bytes: 1 } => include_str!("mipmaps/size_1.ptx"),
            Self::Mipmaps { texel_bytes: 2 } => include_str!("mipmaps/size_2.ptx"),
            Self::Mipmaps { texel_bytes: 4 } => include_str!("mipmaps/size_4.ptx"),
            Self::Mipmaps { texel_bytes: 8 } => include_str!("mipmaps/size_8.ptx"),
            Self::Mipmaps { texel_bytes: 16 } => include_str!("mipmaps/size_16.ptx"),
            Self::Mipmaps { texel_bytes } => unreachable!("no texel has {texel_bytes} bytes"),
            Self::MipmapsOfRgba8Image { srgb: false } => include_str!("mipmaps/rgba8_2d.ptx"),
            Self::MipmapsOfRgba8Image { srgb: true } => include_str!("mipmaps/srgba8_2d.ptx"),
        }
    }
}

/// The `Geometry` of surface.cuh.
pub(super) fn geometry(shape: ShapeKind) -> u32 {
    (if shape.is_cube() { ShapeKind::D2Layered } else { shape }) as u32
}
