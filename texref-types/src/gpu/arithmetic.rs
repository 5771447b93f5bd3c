//! Single instructions.

/// An instruction that only computes. Its operands are the result, and then the arguments.
macro_rules! instruction {
    ($ptx:literal -> $class:ident $(, $argument_class:ident $argument:expr)*) => {{
        let result;
        #[allow(unsafe_code)]
        // SAFETY: it touches only those registers.
        unsafe {
            core::arch::asm!($ptx, out($class) result, $(in($argument_class) $argument,)* options(pure, nomem, nostack));
        }
        result
    }};
}
pub(crate) use instruction;
