//! The built-in kernels, and their PTX.

use std::ffi::CStr;

use texref_types::{Format, Rgb10A2, ShapeKind, Texel};

/// Makes the list of programs and the look-ups of their PTX and names, so that none can miss one.
macro_rules! programs {
    ($($name:literal { $($program:ident: $file:literal,)* })*) => {
        /// A module with one kernel.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
        pub(crate) enum Program {
            $($($program,)*)*
        }

        impl Program {
            #[cfg(test)]
            pub const ALL: &[Self] = &[$($(Self::$program,)*)*];

            pub fn ptx(self) -> &'static str {
                match self {
                    $($(Self::$program => include_str!($file),)*)*
                }
            }

            /// The kernel's name, which profilers show.
            pub fn name(self) -> &'static CStr {
                match self {
                    $($(Self::$program)|* => $name,)*
                }
            }
        }
    };
}
programs! {
    c"texref_copy" {
        Copy: "copy.ptx",
    }
    c"texref_mipmaps" {
        Size1: "mipmaps/size_1.ptx",
        Size2: "mipmaps/size_2.ptx",
        Size4: "mipmaps/size_4.ptx",
        Size8: "mipmaps/size_8.ptx",
        Size16: "mipmaps/size_16.ptx",
        Rgb10A2: "mipmaps/rgb10a2.ptx",
        Rgba8Image: "mipmaps/rgba8_2d.ptx",
        Srgba8Image: "mipmaps/srgba8_2d.ptx",
    }
    c"texref_resample" {
        Flat: "resample/flat.ptx",
        FlatTaps: "resample/flat_taps.ptx",
        FlatResize: "resample/flat_resize.ptx",
        FlatGradients: "resample/flat_gradients.ptx",
        FlatPrefilter: "resample/flat_prefilter.ptx",
        Frames: "resample/frames.ptx",
        FramesTaps: "resample/frames_taps.ptx",
        FramesResize: "resample/frames_resize.ptx",
        Volume: "resample/volume.ptx",
        VolumeTaps: "resample/volume_taps.ptx",
        VolumeResize: "resample/volume_resize.ptx",
        VolumeGradients: "resample/volume_gradients.ptx",
        VolumePrefilter: "resample/volume_prefilter.ptx",
    }
}

impl Program {
    /// Whether its PTX has the placeholders of a resampling's variant.
    pub fn has_variants(self) -> bool {
        self.name() == Self::Flat.name()
    }

    pub fn for_mipmaps(format: Format, shape: ShapeKind, srgb: bool) -> Self {
        match format.size() {
            _ if (format, shape) == (<[u8; 4]>::FORMAT, ShapeKind::D2) => {
                if srgb {
                    Self::Srgba8Image
                } else {
                    Self::Rgba8Image
                }
            }
            _ if format == Rgb10A2::FORMAT => Self::Rgb10A2,
            1 => Self::Size1,
            2 => Self::Size2,
            4 => Self::Size4,
            8 => Self::Size8,
            _ => Self::Size16,
        }
    }
}

/// The `Geometry` of surface.cuh.
pub(super) fn geometry(shape: ShapeKind) -> u32 {
    (if shape.is_cube() { ShapeKind::D2Layered } else { shape }) as u32
}
