//! Loads and stores of an output's element. The launch chooses between a surface and an address, so one kernel
//! serves every kind of storage.

use core::arch::asm;
use core::mem::MaybeUninit;
use core::ptr;

use crate::device::{DeviceTarget, Reach, access_width};

/// Makes the widest accesses that an aligned `T` allows, to global memory. The compiler would go by the alignment of
/// the type, which is one byte for `[u8; 4]`.
macro_rules! in_pieces {
    ($access:ident, $element:expr, $value:expr) => {
        for index in 0..size_of::<T>() / access_width(size_of::<T>()) {
            let start = index * access_width(size_of::<T>());
            let (address, piece) = ($element.byte_add(start), $value.byte_add(start));
            match access_width(size_of::<T>()) {
                1 => $access!(address, piece, "u8", "{a}", reg16, u8, [a]),
                2 => $access!(address, piece, "u16", "{a}", reg16, u16, [a]),
                4 => $access!(address, piece, "u32", "{a}", reg32, u32, [a]),
                8 => $access!(address, piece, "v2.u32", "{{{a}, {b}}}", reg32, u32, [a, b]),
                _ => $access!(address, piece, "v4.u32", "{{{a}, {b}, {c}, {d}}}", reg32, u32, [a, b, c, d]),
            }
        }
    };
}

macro_rules! ld {
    ($address:ident, $piece:ident, $type:literal, $words:literal, $class:ident, $word:ty, [$($name:ident),*]) => {{
        $(let $name: $word;)*
        asm!(
            concat!("ld.global.", $type, " ", $words, ", [{address}];"),
            $($name = out($class) $name,)* address = in(reg64) $address, options(pure, readonly, nostack),
        );
        ptr::write_unaligned($piece.cast(), [$($name),*])
    }};
}

macro_rules! st {
    ($address:ident, $piece:ident, $type:literal, $words:literal, $class:ident, $word:ty, [$($name:ident),*]) => {{
        let [$($name),*]: [$word; _] = ptr::read_unaligned($piece.cast());
        asm!(
            concat!("st.global.", $type, " [{address}], ", $words, ";"),
            $($name = in($class) $name,)* address = in(reg64) $address, options(nostack),
        )
    }};
}

/// Runs a surface instruction for the kernel's axes. A layer comes first in its operand, and x counts bytes.
macro_rules! by_geometry {
    ($access:ident!($($texel:tt)*), $target:expr, $position:expr, $bytes:expr) => {
        match ($position, $target.reach == Reach::Layers) {
            (&[x], _) => $access!($($texel)*, $target, "1d", "{x}", x = x * $bytes),
            (&[x, y], false) => $access!($($texel)*, $target, "2d", "{x}, {y}", x = x * $bytes, y = y),
            (&[x, y], true) => $access!($($texel)*, $target, "a1d", "{y}, {x}", x = x * $bytes, y = y),
            (&[x, y, z, ..], false) => {
                $access!($($texel)*, $target, "3d", "{x}, {y}, {z}, {z}", x = x * $bytes, y = y, z = z)
            }
            (&[x, y, z, ..], true) => {
                $access!($($texel)*, $target, "a2d", "{z}, {x}, {y}, {y}", x = x * $bytes, y = y, z = z)
            }
            (&[], _) => {}
        }
    };
}

/// Runs it for texels of the size of `T`. The launch gives a surface for no other.
macro_rules! by_size {
    ($access:ident, $target:expr, $position:expr, $words:ident, $half:ident) => {
        match size_of::<T>() {
            1 => by_geometry!($access!("b8", "{a}", reg16, [a = $half]), $target, $position, 1),
            2 => by_geometry!($access!("b16", "{a}", reg16, [a = $half]), $target, $position, 2),
            4 => by_geometry!($access!("b32", "{a}", reg32, [a = $words[0]]), $target, $position, 4),
            8 => by_geometry!(
                $access!("v2.b32", "{a}, {b}", reg32, [a = $words[0], b = $words[1]]),
                $target,
                $position,
                8
            ),
            _ => by_geometry!(
                $access!(
                    "v4.b32",
                    "{a}, {b}, {c}, {d}",
                    reg32,
                    [a = $words[0], b = $words[1], c = $words[2], d = $words[3]]
                ),
                $target,
                $position,
                16
            ),
        }
    };
}

/// It is `pure`, so that it vanishes from a kernel that only writes.
macro_rules! suld {
    (
        $type:literal, $texel:literal, $class:ident, [$($word:ident = $value:expr),*],
        $target:expr, $geometry:literal, $place:literal, $($axis:ident = $index:expr),*
    ) => {
        asm!(
            concat!("suld.b.", $geometry, ".", $type, ".trap {{", $texel, "}}, [{handle}, {{", $place, "}}];"),
            $($word = out($class) $value,)* handle = in(reg64) $target.place, $($axis = in(reg32) $index,)*
            options(pure, readonly, nostack),
        )
    };
}

macro_rules! sust {
    (
        $type:literal, $texel:literal, $class:ident, [$($word:ident = $value:expr),*],
        $target:expr, $geometry:literal, $place:literal, $($axis:ident = $index:expr),*
    ) => {
        asm!(
            concat!("sust.b.", $geometry, ".", $type, ".trap [{handle}, {{", $place, "}}], {{", $texel, "}};"),
            $($word = in($class) $value,)* handle = in(reg64) $target.place, $($axis = in(reg32) $index,)*
            options(nostack),
        )
    };
}

impl DeviceTarget {
    /// # Safety
    ///
    /// The output holds plain data of `T`, and has that position, which no other thread writes.
    #[inline(always)]
    pub unsafe fn load<T, const N: usize>(self, position: [u32; N]) -> T {
        let mut value = MaybeUninit::<T>::uninit();
        if self.is_surface::<T>() {
            let (mut words, mut half) = ([0_u32; 4], 0_u16);
            // SAFETY: the caller vouches for the position.
            unsafe { by_size!(suld, self, &position[..], words, half) };
            let words = if size_of::<T>() < 4 { [half.into(), 0, 0, 0] } else { words };
            // SAFETY: the words are no smaller than a texel.
            value.write(unsafe { (&raw const words).cast::<T>().read_unaligned() });
        } else if self.is_aligned::<T>() {
            // SAFETY: likewise.
            unsafe { in_pieces!(ld, self.element::<T, N>(position), value.as_mut_ptr()) };
        } else {
            // SAFETY: likewise.
            value.write(unsafe { self.element::<T, N>(position).read() });
        }
        // SAFETY: each branch wrote it, and any bytes are a `T`.
        unsafe { value.assume_init() }
    }

    /// # Safety
    ///
    /// As for [`load`](Self::load).
    #[inline(always)]
    pub unsafe fn store<T, const N: usize>(self, position: [u32; N], value: T) {
        if self.is_surface::<T>() {
            let mut words = [0_u32; 4];
            // SAFETY: the words are no smaller than a texel.
            unsafe { (&raw mut words).cast::<T>().write_unaligned(value) };
            let half = words[0] as u16;
            // SAFETY: the caller vouches for the position.
            unsafe { by_size!(sust, self, &position[..], words, half) };
        } else if self.is_aligned::<T>() {
            // SAFETY: likewise.
            unsafe { in_pieces!(st, self.element::<T, N>(position), (&raw const value)) };
        } else {
            // SAFETY: likewise.
            unsafe { self.element::<T, N>(position).write(value) };
        }
    }

    #[inline(always)]
    fn is_surface<T>(self) -> bool {
        access_width(size_of::<T>()) == size_of::<T>() && matches!(self.reach, Reach::Surface | Reach::Layers)
    }

    #[inline(always)]
    fn element<T, const N: usize>(self, position: [u32; N]) -> *mut T {
        let steps = [size_of::<T>() as u64, self.pitches[0], self.pitches[1]];
        (0..N).fold(self.place, |address, axis| address + u64::from(position[axis]) * steps[axis]) as *mut T
    }

    #[inline(always)]
    fn is_aligned<T>(self) -> bool {
        access_width(size_of::<T>()) <= align_of::<T>() || self.reach == Reach::Aligned
    }
}
