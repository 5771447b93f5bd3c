//! texref's own kernels, and the jobs that they are given. Each `.ptx` is compiled from the `.cu` beside it.

pub(crate) mod copy;
pub(crate) mod mipmaps;
mod passes;
pub(crate) mod wide;

use std::ffi::CStr;
use std::sync::OnceLock;

use crate::vocabulary::{Format, ScalarKind, ShapeKind};

/// The widest access to a surface, in bytes.
pub(crate) const CHUNK: usize = 16;
/// The bytes that one chunk shrinks to in the next mip level. A thread makes such a group of texels at once.
const GROUP: usize = CHUNK / 2;

/// A module with one kernel.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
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

/// A value for each uncompressed format and shape, which is set once and then read without a lock.
pub(crate) struct ByKind<T>([[[OnceLock<T>; SHAPES]; CHANNEL_COUNTS]; SCALARS]);

const SHAPES: usize = ShapeKind::CubeLayered as usize + 1;
/// One, two and four.
const CHANNEL_COUNTS: usize = 3;
const SCALARS: usize = ScalarKind::F32 as usize + 1;

impl<T> Default for ByKind<T> {
    fn default() -> Self {
        Self(Default::default())
    }
}

impl<T> ByKind<T> {
    #[inline]
    pub fn of(&self, format: Format, shape: ShapeKind) -> &OnceLock<T> {
        &self.0[format.scalar() as usize][format.channels() / 2][shape as usize]
    }
}

/// The `Geometry` of surface.cuh.
fn geometry(shape: ShapeKind) -> u32 {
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
