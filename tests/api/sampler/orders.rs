//! The sampler's setters work in any order, before or after the memory step.

use std::sync::Arc;

use texref::prelude::*;

/// Calls `$each!` with every order of the bracketed steps.
macro_rules! every_order {
    ($each:ident [$($chosen:tt)*] [] []) => { $each!($($chosen)*); };
    ($each:ident $chosen:tt [$($passed:tt)+] []) => {};
    ($each:ident [$($chosen:tt)*] [$($passed:tt)*] [[$($step:tt)*] $($rest:tt)*]) => {
        every_order!($each [$($chosen)* $($step)*] [] [$($passed)* $($rest)*]);
        every_order!($each [$($chosen)*] [$($passed)* [$($step)*]] [$($rest)*]);
    };
}

#[test]
fn every_order_of_the_sampler_setters_samples_alike() {
    let mut results = Vec::new();
    macro_rules! sample {
        ($($steps:tt)*) => {
            results.push(texture!(<u8, D2>)$($steps)*.host(&[0, 51], [2, 1]).unwrap().sample([1.0, 0.5]))
        };
    }
    every_order!(sample [] [] [
        [.set_address_mode(Border)] [.set_filter_mode(Linear)] [.set_coords(Normalized)]
        [.set_read_mode(NormalizedFloat)] [.set_border_color(1.0)]
    ]);
    // Halfway between the last texel and the border. Without any one step, it is another value.
    assert_eq!(results, [0.6; 120]);
}

#[test]
fn every_order_of_the_level_setters_samples_alike() {
    let (levels, mut results) = ([&[0.0; 4][..], &[8.0, 16.0], &[32.0]], Vec::new());
    macro_rules! sample {
        ($($steps:tt)*) => {
            let twin = texture!(<f32, D1>)$($steps)*.host_mipmapped(levels, [4]).unwrap();
            results.push([0.0, 2.0].map(|level| twin.sample_level([0.75], level)))
        };
    }
    every_order!(sample [] [] [
        [.set_coords(Normalized)] [.set_mipmap_filter_mode(Linear)] [.set_mipmap_level_bias(0.25)]
        [.set_mipmap_level_clamp(0.0, 1.5)]
    ]);
    // The bias decides the first, and the clamp the second.
    assert_eq!(results, [[4.0, 24.0]; 24]);
}

#[test]
fn every_order_of_the_other_setters_gives_one_descriptor() {
    let mut results = Vec::new();
    macro_rules! describe {
        ($($steps:tt)*) => {
            let texref::descriptor::Descriptor { format, sampler, .. } = texture!(<f32, D2>)$($steps)*.descriptor();
            results.push((format, sampler.max_anisotropy, sampler.seamless, sampler.gather))
        };
    }
    every_order!(describe [] [] [
        [.set_format::<u8>()] [.set_max_anisotropy(4)] [.set_seamless()] [.set_gather()]
    ]);
    assert_eq!(results, [(u8::FORMAT, 4, true, true); 24]);
}

/// Only compiled: the memory step at any place among the setters.
#[expect(dead_code)]
fn memory_in_any_place(
    stream: &Arc<CudaStream>,
    image: &CudaPitched<u8>,
    chain: &CudaMipmappedArray<f32, Cube>,
) {
    macro_rules! pitched {
        ($($steps:tt)*) => { drop(texture!(<u8, D2>)$($steps)*.object(stream)) };
    }
    every_order!(pitched [] [] [
        [.set_address_mode(Wrap)] [.set_filter_mode(Linear)] [.set_coords(Normalized)]
        [.set_read_mode(NormalizedFloat)] [.set_address_2d(image)]
    ]);
    macro_rules! mipmapped {
        ($($steps:tt)*) => { drop(texture!(<f32, Cube>)$($steps)*.object(stream)) };
    }
    every_order!(mipmapped [] [] [
        [.set_mipmap_filter_mode(Linear)] [.set_mipmap_level_bias(1.0).set_max_anisotropy(2)] [.set_coords(Normalized)]
        [.set_mipmap_level_clamp(0.0, 1.0).set_seamless()] [.set_mipmapped_array(chain)]
    ]);
}
