//! The coefficients whose cubic B-spline passes through given samples, along one axis.
//!
//! A coefficient is √3 times the sum of all samples, each weighted by the pole to the power of its distance. A segment
//! of a line works that out by one recursion from each side, which it starts so far out that the rest is lost in
//! rounding. So segments do not depend on each other.

use texref_types::lanes::{Values, four_times, lanes};
use texref_types::math::mul_add;

/// √3 − 2.
const POLE: f32 = -0.267_949_2;
const GAIN: f32 = 1.732_050_8;
/// The pole to this power is 1.4e-7.
const RUN_UP: i32 = 12;
/// The coefficients of one segment.
pub const SEGMENT: usize = 16;

/// How a line goes on past its ends. Each makes the address mode give the right coefficient next to the line.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u32)]
pub enum Extension {
    /// Mirrored, for `Clamp` and `Mirror`.
    Mirrored,
    /// Repeated, for `Wrap`.
    Repeated,
    /// Mirrored about the border colour, one texel outside, for `Border`.
    Inverted,
}

/// A line of samples.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct Line {
    /// How many it has.
    pub length: i32,
    /// How it goes on.
    pub extension: Extension,
    /// What the border reads as.
    pub border: [f32; 4],
}

impl Line {
    /// The coefficients from `start` on, of `L` lines. `read` gives their samples at an index from -1 to the length,
    /// where those two are the border.
    #[inline(always)]
    pub fn segment<const CHANNELS: usize, const L: usize>(
        self,
        start: i32,
        read: impl Fn(i32) -> Values<L>,
    ) -> [Values<L>; SEGMENT] {
        let step = recur::<CHANNELS, L>;
        let (end, mut forwards, mut backwards) = (start + SEGMENT as i32, [[0.0; L]; 4], [[0.0; L]; 4]);
        let mut samples = [[[0.0; L]; 4]; SEGMENT];
        if start >= RUN_UP && end + RUN_UP <= self.length {
            for offset in 0..RUN_UP {
                step(&mut forwards, &read(start - RUN_UP + offset));
                step(&mut backwards, &read(end + RUN_UP - 1 - offset));
            }
        } else {
            for offset in 0..RUN_UP {
                step(&mut forwards, &self.extended(start - RUN_UP + offset, &read));
                step(&mut backwards, &self.extended(end + RUN_UP - 1 - offset, &read));
            }
        }
        if end <= self.length {
            each_of_segment(
                #[inline(always)]
                |index| samples[index] = read(start + index as i32),
            );
        } else {
            each_of_segment(
                #[inline(always)]
                |index| samples[index] = self.extended(start + index as i32, &read),
            );
        }

        let mut coefficients = samples;
        each_of_segment(
            #[inline(always)]
            |index| {
                step(&mut forwards, &samples[index]);
                coefficients[index] = forwards;
            },
        );
        each_of_segment(
            #[inline(always)]
            |from_end| {
                let index = SEGMENT - 1 - from_end;
                for channel in 0..CHANNELS {
                    let (before, after) = (coefficients[index][channel], backwards[channel]);
                    coefficients[index][channel] = lanes(|l| GAIN * mul_add(POLE, after[l], before[l]));
                }
                step(&mut backwards, &samples[index]);
            },
        );
        coefficients
    }

    #[inline(always)]
    fn extended<const L: usize>(self, index: i32, read: &impl Fn(i32) -> Values<L>) -> Values<L> {
        let (index, is_inverted) = folded(self.length, self.extension, index);
        let mut sample = read(index);
        if is_inverted {
            for channel in 0..4 {
                sample[channel] = lanes(|l| 2.0 * self.border[channel] - sample[channel][l]);
            }
        }
        sample
    }
}

#[inline(always)]
fn recur<const CHANNELS: usize, const L: usize>(sum: &mut Values<L>, sample: &Values<L>) {
    for channel in 0..CHANNELS {
        sum[channel] = lanes(|l| mul_add(POLE, sum[channel][l], sample[channel][l]));
    }
}

/// Calls `step` with each index of a segment, as a constant.
#[inline(always)]
pub fn each_of_segment(mut step: impl FnMut(usize)) {
    four_times(
        #[inline(always)]
        |high| {
            four_times(
                #[inline(always)]
                |low| step(4 * high + low),
            )
        },
    );
}

/// The index that stands for another, and whether its sample is mirrored about the border colour.
#[cfg_attr(texref_gpu, inline(never))]
#[cfg_attr(not(texref_gpu), inline)]
fn folded(length: i32, extension: Extension, mut index: i32) -> (i32, bool) {
    let (margin, mut is_inverted) = (i32::from(extension == Extension::Inverted), false);
    while index < -margin || index >= length + margin {
        index = match extension {
            Extension::Repeated => index - length * index.signum(),
            _ if index < 0 => -1 - margin - index,
            _ => 2 * length - 1 + margin - index,
        };
        is_inverted ^= margin == 1;
    }
    (index, is_inverted)
}
