//! A panic stops the launch as a failed `assert` of C++ does, so that no later call can return its half-made results.

use core::arch::asm;
use core::cell::UnsafeCell;
use core::panic::{Location, PanicInfo};

unsafe extern "C" {
    /// A system call of the driver, which prints its arguments and fails the context with `CUDA_ERROR_ASSERT`.
    fn __assertfail(message: *const u8, file: *const u8, line: u32, function: *const u8, char_size: usize);
}

struct Flag(UnsafeCell<u32>);
// SAFETY: only an atomic instruction touches it.
unsafe impl Sync for Flag {}

/// Set by the first thread that panics. The driver would print a line for each.
#[unsafe(export_name = "texref_has_panicked")]
static HAS_PANICKED: Flag = Flag(UnsafeCell::new(0));

/// The message is left out. Once this is inlined, the code that formats it is dead, and costs no kernel registers.
#[panic_handler]
#[allow(unused_attributes, reason = "link-time optimization does inline it")]
#[inline(always)]
fn panic(info: &PanicInfo<'_>) -> ! {
    stop(info.location())
}

#[inline(never)]
#[clippy::msrv = "1.95"]
fn stop(location: Option<&Location<'_>>) -> ! {
    let earlier: u32;
    // SAFETY: the flag is a word of global memory.
    unsafe {
        asm!("atom.exch.b32 {}, [{}], 1;", out(reg32) earlier, in(reg64) HAS_PANICKED.0.get(), options(nostack))
    };
    if earlier == 0 {
        let (file, line) = location.map_or((c"", 0), |place| (place.file_as_c_str(), place.line()));
        // SAFETY: each text ends in a zero.
        unsafe {
            __assertfail(
                c"no panic".as_ptr().cast(),
                file.as_ptr().cast(),
                line,
                c"a Rust kernel".as_ptr().cast(),
                1,
            )
        };
    }
    // SAFETY: it ends the thread.
    unsafe { asm!("exit;", options(noreturn, nostack)) }
}
