//! From values to the bits of a target's channels.

use texref_types::device::Encode;
use texref_types::lanes::{Values, lanes, result_bits, unrolled};
use texref_types::math::{mul_add, to_f16, to_srgb};

use crate::job::{Channel, Job};
use crate::warp::Pixels;

/// Encodes the colours as sRGB. That comes before they are scaled.
#[inline(always)]
pub fn encode_srgb<const L: usize>(job: &Job, values: &mut Values<L>) {
    unrolled::<4>(
        #[inline(always)]
        |channel| {
            // The last of two or four channels is alpha.
            if channel == 0 || (channel < 3 && job.channels > 2) {
                values[channel] = lanes(|l| srgb(values[channel][l]));
            }
        },
    );
}

/// The bits of each channel of `L` pixels. `kind` is the job's type of channel.
#[inline(always)]
pub fn encode<const L: usize>(job: &Job, kind: Channel, mut values: Values<L>) -> [[u32; L]; 4] {
    for channel in 0..4 {
        values[channel] = lanes(|l| mul_add(values[channel][l], job.scale[channel], job.bias[channel]));
    }
    match kind {
        Channel::U8 => each(&values, |value| value.normalized::<u8>().into()),
        Channel::U16 => each(&values, |value| value.normalized::<u16>().into()),
        Channel::F16 => each(&values, |value| to_f16(f32::from_bits(result_bits(value))).to_bits().into()),
        Channel::F32 => each(&values, result_bits),
    }
}

/// One copy of it makes a GPU's kernel quicker to compile.
#[cfg_attr(texref_gpu, inline(never))]
#[cfg_attr(not(texref_gpu), inline(always))]
fn srgb(light: f32) -> f32 {
    to_srgb(light)
}

/// Gives the job's fill to the pixels outside its window.
#[inline(always)]
pub fn fill_outside<const L: usize>(job: &Job, pixels: &Pixels<L>, values: &mut Values<L>) {
    let [[_, width], [_, height], [_, depth]] = job.window;
    if (width != job.extent[0]) | (height != job.extent[1]) | (depth != job.extent[2]) {
        let shows: [bool; L] = lanes(|l| job.shows([pixels[0][l], pixels[1][l], pixels[2][l]]));
        for channel in 0..4 {
            values[channel] = lanes(|l| if shows[l] { values[channel][l] } else { job.fill[channel] });
        }
    }
}

#[inline(always)]
fn each<const L: usize>(values: &Values<L>, bits: impl Fn(f32) -> u32) -> [[u32; L]; 4] {
    let mut words = [[0; L]; 4];
    for channel in 0..4 {
        words[channel] = lanes(|l| bits(values[channel][l]));
    }
    words
}
