//! The variant that this kernel is compiled for.

use core::arch::asm;
use core::mem;

use texref_resample::variant::Variant;

/// rustc cannot see its value, but the driver's compiler can.
#[inline(always)]
pub fn variant() -> Variant {
    let bytes = [
        byte::<0>(),
        byte::<1>(),
        byte::<2>(),
        byte::<3>(),
        byte::<4>(),
        byte::<5>(),
        byte::<6>(),
        byte::<7>(),
    ];
    // SAFETY: the loader has put a variant's bytes in the placeholders' places.
    unsafe { mem::transmute(bytes) }
}

#[inline(always)]
fn byte<const INDEX: u32>() -> u8 {
    let word: u32;
    // SAFETY: it only sets the register.
    unsafe {
        asm!("mov.b32 {}, {};", out(reg32) word, const Variant::PLACEHOLDER + INDEX, options(pure, nomem, nostack))
    };
    word as u8
}
