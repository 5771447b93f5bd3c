//! Loads each variant of a built-in kernel once in a context, where it stays, and launches it.

use std::collections::BTreeMap;
use std::ffi::CString;
use std::ptr;
use std::sync::Mutex;

use bytemuck::Pod;
use cudarc::driver::LaunchConfig;
use cudarc::driver::sys::CUresult;
use texref_resample::variant::Variant;

use super::program::Program;
use crate::error::{Error, Result};
use crate::sync::context::Context;
use crate::sync::stream::Stream;
use crate::sys::lock::lock;
use crate::sys::module::{self, ResidentFunction};

/// A program, and the bytes of its variant.
type Key = (Program, Option<[u8; size_of::<Variant>()]>);

/// The programs that one context has loaded, or cannot load.
#[derive(Default)]
struct Programs {
    outcomes: Mutex<BTreeMap<Key, Result<ResidentFunction>>>,
    /// Held while one is compiled, so that none is loaded twice.
    loading: Mutex<()>,
}

/// Only the programs that resample have variants. It fails on a GPU or driver that is older than the PTX, and where the
/// driver's compiler is switched off.
#[inline]
pub(crate) fn load(
    context: &Context,
    program: Program,
    variant: Option<Variant>,
) -> Result<ResidentFunction> {
    let (Programs { outcomes, loading }, key) =
        (context.local::<Programs>(), (program, variant.map(Variant::bytes)));
    let known = || lock(outcomes).get(&key).cloned();
    known().unwrap_or_else(|| {
        let _loading = lock(loading);
        known().unwrap_or_else(|| {
            let outcome = ResidentFunction::load(&context.cuda, &ptx(key), program.name());
            // Only this may go better next time.
            if !matches!(outcome, Err(Error::Driver { code: CUresult::CUDA_ERROR_OUT_OF_MEMORY, .. })) {
                lock(outcomes).insert(key, outcome.clone());
            }
            outcome
        })
    })
}

/// The program, with the variant in place of its placeholders.
fn ptx((program, variant): Key) -> CString {
    // A placeholder that was left in would be read as an enum.
    assert_eq!(variant.is_some(), program.has_variants(), "{program:?}");
    let mut ptx = program.ptx().to_owned();
    for (placeholder, byte) in (Variant::PLACEHOLDER..).zip(variant.into_iter().flatten()) {
        ptx = ptx.replace(&format!(" {placeholder};"), &format!(" {byte};"));
    }
    CString::new(ptx).expect("PTX is text")
}

/// Queues a program on a stream of `context`.
///
/// # Safety
///
/// `job` is the program's one parameter. With `config`, it stays inside memory that outlasts it on that stream.
#[inline]
pub(super) unsafe fn launch<Job: Pod>(
    context: &Context,
    stream: Stream<'_>,
    program: Program,
    config: LaunchConfig,
    job: &Job,
) -> Result<()> {
    assert!(stream.is_in(&context.cuda));
    let (ResidentFunction(function), job) =
        (load(context, program, None)?, ptr::from_ref(job).cast_mut().cast());
    // SAFETY: the function lives as long as the stream's context, and the caller vouches for the job.
    unsafe { module::launch(function, config, stream.cuda(), &mut [job]) }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_placeholders_are_filled_in_and_nothing_else_changes() {
        let bytes = [10, 11, 12, 13, 14, 15, 16, 17];
        for &program in Program::ALL {
            let filled = ptx((program, program.has_variants().then_some(bytes))).into_string().unwrap();
            let lines = Vec::from_iter(program.ptx().lines().zip(filled.lines()));
            let changes = Vec::from_iter(lines.windows(2).filter(|pair| pair[1].0 != pair[1].1));
            assert_eq!(changes.is_empty(), !program.has_variants(), "{program:?}");
            for pair in changes {
                let (start, number) = pair[1].0.trim_end_matches(';').rsplit_once(' ').unwrap();
                let byte = bytes[(number.parse::<u32>().unwrap() - Variant::PLACEHOLDER) as usize];
                assert_eq!(
                    (pair[0].0.trim(), pair[1].1),
                    ("// begin inline asm", &*format!("{start} {byte};"))
                );
            }
            assert!(!filled.contains(&(Variant::PLACEHOLDER / 10).to_string()), "{program:?}");
        }
    }
}
