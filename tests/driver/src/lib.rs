//! A double of the CUDA driver, under both texref and cudarc. It needs Linux.
//!
//! A test can [`intercept`] its thread's calls, to record them, fail them, or act between two. Each call then goes
//! to a simulated device in host memory or, if the ignored tests were asked for, to the real driver. So the same
//! tests check the simulation against a GPU.
//!
//! The simulation has streams, events, captures, references, copies with the real driver's faults, and a few kernels.
//! It is for ordering, drops and routes. It has no sampler, and says nothing about speed.
#![cfg(target_os = "linux")]

mod built_in;
mod capture;
mod copies;
mod device;
mod functions;
pub mod graphics;
mod kernels;
mod memory;
mod references;
mod streams;
mod variables;

use std::cell::Cell;
use std::ffi::{CStr, c_void};
use std::ptr::NonNull;
use std::sync::LazyLock;

use cudarc::driver::sys::CUresult;

type Hook<'a> = dyn FnMut(&'static str) -> Option<CUresult> + 'a;

thread_local! {
    static HOOK: Cell<Option<NonNull<Hook<'static>>>> = const { Cell::new(None) };
}

/// Whether calls reach a real GPU.
pub fn is_real() -> bool {
    static IS_REAL: LazyLock<bool> = LazyLock::new(|| {
        std::env::args().any(|argument| argument == "--ignored" || argument == "--include-ignored")
    });
    *IS_REAL
}

/// Runs `body`, and calls `hook` with the name of each driver function that this thread is about to call. If it
/// gives a code, that is the result and the call is not made. The hook's own calls are not intercepted.
pub fn intercept<R>(mut hook: impl FnMut(&'static str) -> Option<CUresult>, body: impl FnOnce() -> R) -> R {
    struct Restore(Option<NonNull<Hook<'static>>>);
    impl Drop for Restore {
        fn drop(&mut self) {
            HOOK.set(self.0);
        }
    }
    // SAFETY: only the lifetime changes, and the guard removes the pointer before the hook is dropped.
    let hook =
        unsafe { std::mem::transmute::<NonNull<Hook<'_>>, NonNull<Hook<'static>>>(NonNull::from(&mut hook)) };
    let _restore = Restore(HOOK.replace(Some(hook)));
    body()
}

/// Runs `body`, and lists the driver functions that this thread calls.
pub fn record<R>(body: impl FnOnce() -> R) -> (R, Vec<&'static str>) {
    let mut calls = Vec::new();
    let note = |name| {
        calls.push(name);
        None
    };
    (intercept(note, body), calls)
}

/// Runs `body`, during which this thread's calls of `function` fail with `code`.
pub fn failing<R>(function: &str, code: CUresult, body: impl FnOnce() -> R) -> R {
    intercept(|name| (name == function).then_some(code), body)
}

fn run_hook(name: &'static str) -> Option<CUresult> {
    let mut hook = HOOK.take()?;
    // SAFETY: `intercept` keeps it alive, and taking it has left no other way to it.
    let outcome = unsafe { hook.as_mut() }(name);
    HOOK.set(Some(hook));
    outcome
}

/// The real driver's function. Loading that library globally also gives cudarc the functions that the double lacks.
fn real_function(name: &CStr) -> NonNull<c_void> {
    // SAFETY: the name ends in a NUL.
    let library = unsafe { libc::dlopen(c"libcuda.so.1".as_ptr(), libc::RTLD_NOW | libc::RTLD_GLOBAL) };
    assert!(!library.is_null(), "the ignored tests need NVIDIA's driver");
    // SAFETY: the library is open, and the name ends in a NUL.
    NonNull::new(unsafe { libc::dlsym(library, name.as_ptr()) })
        .unwrap_or_else(|| panic!("the driver has no {name:?}"))
}
