//! The coefficients whose cubic B-spline passes through given samples, along one axis.
//!
//! A coefficient is √3 times the sum of all samples, each weighted by the pole to the power of its distance. A segment
//! of a line works that out by one recursion from each side, which it starts so far out that the rest is lost in
//! rounding. So segments do not depend on each other.

use texref_types::lanes::{Values, lanes, unrolled};
use texref_types::math::mul_add;

/// √3 − 2.
const POLE: f32 = -0.267_949_2;
const GAIN: f32 = 1.732_050_8;
/// The pole to this power is 1.4e-7. It is a multiple of 4, as it is taken four samples at a time.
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
    pub fn segment<const L: usize>(
        self,
        start: i32,
        read: impl Fn(i32) -> Values<L>,
    ) -> [Values<L>; SEGMENT] {
        let step = recur::<L>;
        let (end, mut forwards, mut backwards) = (start + SEGMENT as i32, [[0.0; L]; 4], [[0.0; L]; 4]);
        let mut samples = [[[0.0; L]; 4]; SEGMENT];
        let pattern = Pattern::new(self);
        let (mut ahead, mut behind) = (pattern.phase(start - RUN_UP), pattern.phase(end + RUN_UP - 1));
        for _ in 0..RUN_UP / 4 {
            unrolled::<4>(
                #[inline(always)]
                |_| {
                    step(&mut forwards, &pattern.sample(ahead, &read));
                    step(&mut backwards, &pattern.sample(behind, &read));
                    (ahead, behind) = (pattern.after(ahead), pattern.before(behind));
                },
            );
        }
        each_of_segment(
            #[inline(always)]
            |index| (samples[index], ahead) = (pattern.sample(ahead, &read), pattern.after(ahead)),
        );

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
                for channel in 0..4 {
                    let (before, after) = (coefficients[index][channel], backwards[channel]);
                    coefficients[index][channel] = lanes(|l| GAIN * mul_add(POLE, after[l], before[l]));
                }
                step(&mut backwards, &samples[index]);
            },
        );
        coefficients
    }
}

/// What an extended line repeats: the line with its border, and then its mirror image if it has one. A *phase* is a place
/// in that. Going from one to the next takes no branch, so a GPU starts many fetches at once.
struct Pattern {
    /// The samples of border at each end of the line.
    margin: i32,
    period: i32,
    /// In the mirror image, a phase and the index of its sample add up to this.
    mirror: i32,
    /// The first phase whose sample is mirrored about the border colour.
    inverted: i32,
    border: [f32; 4],
}

impl Pattern {
    #[inline(always)]
    fn new(Line { length, extension, border }: Line) -> Self {
        const NEVER: i32 = i32::MAX;
        let (margin, period, mirror, inverted) = match extension {
            Extension::Mirrored => (0, 2 * length, 2 * length - 1, NEVER),
            Extension::Repeated => (0, length, NEVER, NEVER),
            Extension::Inverted => (1, 2 * length + 2, 2 * length + 1, length + 2),
        };
        // No line is empty. Saying so spares `%` its check for zero.
        Self { margin, period: period.max(1), mirror, inverted, border }
    }

    /// That of an index which is at most `RUN_UP` before the line.
    #[inline(always)]
    fn phase(&self, index: i32) -> i32 {
        (index + self.margin + RUN_UP * self.period) % self.period
    }

    #[inline(always)]
    fn after(&self, phase: i32) -> i32 {
        if phase + 1 == self.period { 0 } else { phase + 1 }
    }

    #[inline(always)]
    fn before(&self, phase: i32) -> i32 {
        if phase == 0 { self.period - 1 } else { phase - 1 }
    }

    #[inline(always)]
    fn sample<const L: usize>(&self, phase: i32, read: &impl Fn(i32) -> Values<L>) -> Values<L> {
        let mut sample = read((phase - self.margin).min(self.mirror - phase));
        if phase >= self.inverted {
            for channel in 0..4 {
                sample[channel] = lanes(|l| 2.0 * self.border[channel] - sample[channel][l]);
            }
        }
        sample
    }
}

#[inline(always)]
fn recur<const L: usize>(sum: &mut Values<L>, sample: &Values<L>) {
    for channel in 0..4 {
        sum[channel] = lanes(|l| mul_add(POLE, sum[channel][l], sample[channel][l]));
    }
}

/// Calls `step` with each index of a segment, as a constant.
#[inline(always)]
pub fn each_of_segment(mut step: impl FnMut(usize)) {
    unrolled::<4>(
        #[inline(always)]
        |high| {
            unrolled::<4>(
                #[inline(always)]
                |low| step(4 * high + low),
            )
        },
    );
}
