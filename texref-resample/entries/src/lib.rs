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
mod warp;

use texref_resample::job::Weights;
use texref_resample::launch::{
    BATCH, GRADIENT_ROWS, GREY_VOLUME_ROWS, Item, Parameters, Pass, ROWS, TWO_TAP_ROWS,
};

use self::sources::{Frames, Images, Layers, Textures};

/// Every module calls its kernel `texref_resample`.
macro_rules! entries {
    ($($name:literal: $run:expr $(, $more:expr)?;)*) => {$(
        #[cfg(entry = $name)]
        #[unsafe(no_mangle)]
        #[allow(improper_ctypes_definitions, reason = "PTX, unlike C, passes an array by value")]
        unsafe extern "ptx-kernel" fn texref_resample(parameters: Parameters, _: [Item; BATCH]) {
            // SAFETY: the launch has made the parameters for this kernel.
            unsafe { $run(&parameters $(, $more)?) }
        }
    )*};
}
entries! {
    "images": warp::sample::<Images, 2, 4, 1, ROWS>;
    "layers": warp::sample::<Layers, 2, 4, 1, ROWS>;
    "flat_taps": warp::filter::<Textures<2>, 2>;
    "flat_gradients": warp::differentiate::<2, 1>, None;
    "frames": warp::sample::<Frames, 2, 4, 1, ROWS>;
    "frames_taps": warp::filter::<Frames, 2>;
    "grey_volume": warp::sample::<Textures<3>, 3, 1, 1, GREY_VOLUME_ROWS>;
    "grey_volume_two_taps": warp::sample::<Textures<3>, 3, 1, 2, TWO_TAP_ROWS>;
    "grey_volume_four_taps": warp::sample::<Textures<3>, 3, 1, 4, 1>;
    "volume": warp::sample::<Textures<3>, 3, 4, 1, ROWS>;
    "volume_taps": warp::filter::<Textures<3>, 3>;
    "volume_linear_gradients": warp::differentiate::<3, GRADIENT_ROWS>, Some(Weights::Hardware);
    "volume_exact_gradients": warp::differentiate::<3, GRADIENT_ROWS>, Some(Weights::Tent);
    "volume_gradients": warp::differentiate::<3, 1>, None;
    "images_resize": resize::resize::<Images, 2>;
    "layers_resize": resize::resize::<Layers, 2>;
    "frames_resize": resize::resize::<Frames, 2>;
    "volume_resize": resize::resize::<Textures<3>, 3>;
}

macro_rules! prefilters {
    ($($name:literal: $rank:literal, $channels:literal;)*) => {$(
        #[cfg(entry = $name)]
        #[unsafe(no_mangle)]
        unsafe extern "ptx-kernel" fn texref_resample(pass: Pass) {
            // SAFETY: the launch has made the parameter for this kernel.
            unsafe { prefilter::prefilter::<$rank, $channels>(&pass) }
        }
    )*};
}
prefilters! {
    "flat_prefilter": 2, 4;
    "grey_volume_prefilter": 3, 1;
    "volume_prefilter": 3, 4;
}
