//! The built-in kernels, and their PTX.

use std::ffi::CStr;

use texref_types::{Format, ShapeKind};

/// A module with one kernel.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Program {
    Copy,
    Mipmaps { format: Format, shape: ShapeKind, srgb: bool, all_even: bool },
}

impl Program {
    /// The kernel's name, which profilers show.
    pub fn name(self) -> &'static CStr {
        if self == Self::Copy { c"texref_copy" } else { c"texref_mipmaps" }
    }

    pub fn ptx(self) -> String {
        let Self::Mipmaps { format, shape, srgb, all_even } = self else {
            return include_str!("copy.ptx").into();
        };
        let settings = [
            ("geometry", geometry(shape) as usize),
            ("rank", shape.rank()),
            ("scalar", format.scalar() as usize),
            ("texel_shift", format.size().ilog2() as usize),
            ("srgb", srgb.into()),
            ("all_even", all_even.into()),
        ];
        settings.into_iter().fold(include_str!("mipmaps.ptx").into(), |ptx, (name, value)| {
            ptx.replace(&format!("0; // set {name}"), &format!("{value};"))
        })
    }
}

/// The `Geometry` of surface.cuh.
pub(super) fn geometry(shape: ShapeKind) -> u32 {
    (if shape.is_cube() { ShapeKind::D2Layered } else { shape }) as u32
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Texel;

    #[test]
    fn every_setting_is_written() {
        assert!(include_str!("mipmaps.ptx").contains("// set "));
        let program =
            Program::Mipmaps { format: f32::FORMAT, shape: ShapeKind::Cube, srgb: false, all_even: true };
        assert!(!program.ptx().contains("// set "));
    }
}
