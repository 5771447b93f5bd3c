//! The kernel of one pass of the prefilter. A thread has one segment of one line.

use texref_resample::job::Source;
use texref_resample::launch::Pass;
use texref_resample::prefilter::{SEGMENT, each_of_segment};
use texref_resample::variant::{Depth, Variant};
use texref_types::device::{DeviceTarget, Reach};
use texref_types::gpu::thread;
use texref_types::lanes::lanes;

use crate::sources::{Opened, Textures, layer};
use crate::variant::variant;

/// # Safety
///
/// The launch has made the parameter for textures of that rank, and a target with the variant's channels.
#[inline(always)]
pub unsafe fn prefilter<const RANK: usize>(&Pass { item, texel_size, size, axis, line, target }: &Pass) {
    let Variant { depth, channels, .. } = variant();
    let surface = |reach| DeviceTarget { place: target, pitches: [0; 2], reach };
    let steps: [u32; 3] = lanes(|other| u32::from(other as u32 == axis));
    let thread = thread::<3>();
    let first: [u32; 3] = lanes(|other| thread[other] * (1 + steps[other] * (SEGMENT as u32 - 1)));
    if (first[0] >= size[0]) | (first[1] >= size[1]) | (first[2] >= size[2]) {
        return;
    }
    let start = (first[0] * steps[0] + first[1] * steps[1] + first[2] * steps[2]) as i32;
    // SAFETY: the caller vouches for it.
    let source = unsafe { Textures::<RANK>::open(item, texel_size, layer(first[2])) };
    let base: [f32; 3] = lanes(|other| (first[other] * (1 - steps[other])) as f32 + 0.5);
    let coefficients = line.segment::<1>(
        start,
        #[inline(always)]
        move |index| {
            source.sample(&lanes(|other| {
                [texref_types::math::mul_add(index as f32, steps[other] as f32, base[other])]
            }))
        },
    );

    each_of_segment(
        #[inline(always)]
        |offset| {
            let [x, y, z]: [u32; 3] = lanes(|other| first[other] + steps[other] * offset as u32);
            let [[red], [green], [blue], [alpha]] = coefficients[offset];
            macro_rules! store {
                ($texel:expr) => {
                    // SAFETY: the texel is inside the array, and this thread's own.
                    unsafe {
                        match depth {
                            _ if RANK == 3 => surface(Reach::Surface).store([x, y, z], $texel),
                            Depth::Layers => surface(Reach::Layers).store([x, y, z], $texel),
                            _ => surface(Reach::Surface).store([x, y], $texel),
                        }
                    }
                };
            }
            match channels {
                _ if start + offset as i32 >= line.length => {}
                1 => store!(red),
                2 => store!([red, green]),
                _ => store!([red, green, blue, alpha]),
            }
        },
    );
}
