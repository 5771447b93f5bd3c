//! The instructions of the texture unit.

use core::arch::asm;
use core::marker::PhantomData;

use crate::descriptor::TextureSignature;
use crate::handle::DeviceHandle;
use crate::options::{DeclaredTexture, DeclaredValue, OptionValues};
use crate::vocabulary::{Fetched, ShapeKind};

/// A texture of the declaration `D`. Its fetches give the bytes of the declared value, padded with zeros.
#[repr(transparent)]
pub struct Unit<'a, D>(DeviceHandle, PhantomData<&'a fn() -> D>);

impl<D> Clone for Unit<'_, D> {
    fn clone(&self) -> Self {
        *self
    }
}
impl<D> Copy for Unit<'_, D> {}

/// One instruction, whose result has the type that the declaration reads. Textures do not change during a launch.
macro_rules! fetch {
    ($unit:ident, $name:expr, $coordinate:literal, $place:literal, $more:literal, $($operand:ident),*) => {{
        let mut words = [0_u32; 4];
        macro_rules! typed {
            ($type:literal) => {
                // SAFETY: the handle is that of a live texture of this shape, and any coordinates are in range.
                unsafe {
                    asm!(
                        concat!(
                            $name, ".v4.", $type, ".", $coordinate, " {{{0}, {1}, {2}, {3}}}, [{4}, {{", $place, "}}]",
                            $more, ";"
                        ),
                        out(reg32) words[0], out(reg32) words[1], out(reg32) words[2], out(reg32) words[3],
                        in(reg64) $unit.0.handle, $($operand = in(reg32) $operand,)*
                        options(pure, nomem, nostack),
                    )
                }
            };
        }
        match Self::FETCHED {
            Fetched::Float | Fetched::Scaled => typed!("f32"),
            Fetched::Signed => typed!("s32"),
            Fetched::Unsigned => typed!("u32"),
        }
        words
    }};
}

/// A sample of the declared shape. `$more` has the operands that follow the coordinates, for one, two and three axes.
macro_rules! sample {
    (
        $unit:ident, $name:literal, $coords:ident, $layer:ident,
        $one:literal $(, $a:ident)*; $two:literal $(, $b:ident)*; $three:literal $(, $c:ident)*
    ) => {{
        let ([x, y, z], layer) = ($coords, $layer);
        $unit.value(match Self::SIGNATURE.shape {
            ShapeKind::D1 | ShapeKind::Buffer => fetch!($unit, concat!($name, ".1d"), "f32", "{x}", $one, x $(, $a)*),
            ShapeKind::D1Layered => {
                fetch!($unit, concat!($name, ".a1d"), "f32", "{layer}, {x}", $one, layer, x $(, $a)*)
            }
            ShapeKind::D2 => fetch!($unit, concat!($name, ".2d"), "f32", "{x}, {y}", $two, x, y $(, $b)*),
            ShapeKind::D2Layered => {
                fetch!($unit, concat!($name, ".a2d"), "f32", "{layer}, {x}, {y}, {y}", $two, layer, x, y $(, $b)*)
            }
            ShapeKind::D3 => {
                fetch!($unit, concat!($name, ".3d"), "f32", "{x}, {y}, {z}, {z}", $three, x, y, z $(, $c)*)
            }
            ShapeKind::Cube => {
                fetch!($unit, concat!($name, ".cube"), "f32", "{x}, {y}, {z}, {z}", $three, x, y, z $(, $c)*)
            }
            ShapeKind::CubeLayered => fetch!(
                $unit, concat!($name, ".acube"), "f32", "{layer}, {x}, {y}, {z}", $three, layer, x, y, z $(, $c)*
            ),
        })
    }};
}

#[allow(missing_docs, reason = "each serves the method of `Tex` that has its name")]
impl<'a, D: DeclaredTexture> Unit<'a, D> {
    const SIGNATURE: TextureSignature = OptionValues::<D>::SIGNATURE;
    const FETCHED: Fetched = Self::SIGNATURE.read.fetched(Self::SIGNATURE.format);
    const CHANNELS: usize = Self::SIGNATURE.format.channels();
    const ONE: u32 = if Self::FETCHED.is_float() { 1.0_f32.to_bits() } else { 1 };

    /// # Safety
    ///
    /// It is the handle of a texture of `D` that outlives the launch, or that of a table's free slot, which is never
    /// sampled.
    #[inline(always)]
    pub unsafe fn new(handle: DeviceHandle) -> Self {
        Self(handle, PhantomData)
    }

    #[inline(always)]
    pub fn is_free(&self) -> bool {
        self.0.handle == 0
    }

    #[inline(always)]
    pub fn size(&self) -> [u32; 3] {
        self.0.extent
    }

    #[inline(always)]
    pub fn level_count(&self) -> u32 {
        self.0.levels
    }

    #[inline(always)]
    pub fn blends(&self) -> bool {
        self.0.point_filter == 0
    }

    #[inline(always)]
    pub fn sample(&self, coords: [f32; 3], layer: u32) -> [u32; 4] {
        sample!(self, "tex", coords, layer, ""; ""; "")
    }

    #[inline(always)]
    pub fn sample_level(&self, coords: [f32; 3], layer: u32, level: f32) -> [u32; 4] {
        sample!(self, "tex.level", coords, layer, ", {level}", level; ", {level}", level; ", {level}", level)
    }

    #[inline(always)]
    pub fn sample_grad(
        &self,
        coords: [f32; 3],
        layer: u32,
        [[a, b, c], [d, e, f]]: [[f32; 3]; 2],
    ) -> [u32; 4] {
        sample!(
            self, "tex.grad", coords, layer,
            ", {{{a}}}, {{{d}}}", a, d;
            ", {{{a}, {b}}}, {{{d}, {e}}}", a, b, d, e;
            ", {{{a}, {b}, {c}, {c}}}, {{{d}, {e}, {f}, {f}}}", a, b, c, d, e, f
        )
    }

    /// A texel of a `Buffer`.
    #[inline(always)]
    pub fn fetch(&self, index: i32) -> [u32; 4] {
        // Without the cap, a negative index would reach the texels between the aligned base and the slice.
        let x = index.cast_unsigned().min(i32::MAX as u32).wrapping_add(self.0.offset);
        self.value(fetch!(self, "tex.1d", "s32", "{x}", "", x))
    }

    /// One channel of four texels, each as a word.
    #[inline(always)]
    pub fn gather(&self, [x, y]: [f32; 2], channel: usize) -> [u32; 4] {
        match channel {
            0 => fetch!(self, "tld4.r.2d", "f32", "{x}, {y}", "", x, y),
            1 => fetch!(self, "tld4.g.2d", "f32", "{x}, {y}", "", x, y),
            2 => fetch!(self, "tld4.b.2d", "f32", "{x}, {y}", "", x, y),
            _ if self.lacks_alpha() => [Self::ONE; 4],
            _ => fetch!(self, "tld4.a.2d", "f32", "{x}, {y}", "", x, y),
        }
    }

    /// The hardware reads a missing alpha as 0, where graphics APIs read 1.
    #[inline(always)]
    fn lacks_alpha(&self) -> bool {
        Self::SIGNATURE.is_dyn && self.0.offset & DeviceHandle::LACKS_ALPHA != 0
    }

    /// Packs a register for each channel into the declared value.
    #[inline(always)]
    fn value(&self, [red, green, blue, alpha]: [u32; 4]) -> [u32; 4] {
        let words = [red, green, blue, if self.lacks_alpha() { Self::ONE } else { alpha }];
        let bits = 8 * size_of::<DeclaredValue<D>>() / Self::CHANNELS;
        let mut packed = [0; 4];
        for channel in 0..Self::CHANNELS {
            packed[channel * bits / 32] |=
                (words[channel] & u32::MAX >> (32 - bits)) << (channel * bits % 32);
        }
        packed
    }
}
