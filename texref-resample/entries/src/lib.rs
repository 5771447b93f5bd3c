//! The GPU's side of resampling: its threads, its texture unit and its stores. `.ci/write-ptx` builds it.

#![no_std]
#![cfg(texref_gpu)]
#![cfg_attr(all(texref_gpu, clippy), feature(abi_ptx, asm_experimental_arch))]
#![allow(dead_code, unused_imports, reason = "each build has one kernel")]
#![allow(clippy::needless_range_loop, reason = "one lane or channel index runs through several arrays")]

mod prefilter;
mod resize;
mod sources;
mod store;
mod variant;
mod warp;

use texref_resample::launch::{BATCH, Item, Parameters, Pass, ROWS, VOLUME_ROWS};

use self::sources::{Frames, Textures};
use self::variant::variant;

/// Every module calls its kernel `texref_resample`.
macro_rules! entries {
    ($($name:literal: $run:expr;)*) => {$(
        #[cfg(entry = $name)]
        #[unsafe(no_mangle)]
        #[allow(improper_ctypes_definitions, reason = "PTX, unlike C, passes an array by value")]
        unsafe extern "ptx-kernel" fn texref_resample(parameters: Parameters, _: [Item; BATCH]) {
            let parameters = Parameters { job: variant().applied_to(parameters.job), ..parameters };
            // SAFETY: the launch has made the parameters for this kernel.
            unsafe { $run(&parameters) }
        }
    )*};
}
entries! {
    "flat": warp::sample::<Textures<2>, 2, ROWS>;
    "flat_taps": warp::filter::<Textures<2>, 2>;
    "flat_resize": resize::resize::<Textures<2>, 2>;
    "flat_gradients": warp::differentiate::<2>;
    "frames": warp::sample::<Frames, 2, ROWS>;
    "frames_taps": warp::filter::<Frames, 2>;
    "frames_resize": resize::resize::<Frames, 2>;
    "volume": warp::sample::<Textures<3>, 3, VOLUME_ROWS>;
    "volume_taps": warp::filter::<Textures<3>, 3>;
    "volume_resize": resize::resize::<Textures<3>, 3>;
    "volume_gradients": warp::differentiate::<3>;
}

macro_rules! prefilters {
    ($($name:literal: $rank:literal;)*) => {$(
        #[cfg(entry = $name)]
        #[unsafe(no_mangle)]
        unsafe extern "ptx-kernel" fn texref_resample(pass: Pass) {
            // SAFETY: the launch has made the parameter for this kernel.
            unsafe { prefilter::prefilter::<$rank>(&pass) }
        }
    )*};
}
prefilters! {
    "flat_prefilter": 2;
    "volume_prefilter": 3;
}
