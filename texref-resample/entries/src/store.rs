//! Encodes pixels, and stores them whole or channel by channel.

use texref_resample::encode::{encode, fill_outside};
use texref_resample::launch::{Item, Parameters};
use texref_resample::warp::Pixels;
use texref_types::device::{DeviceTarget, Reach};
use texref_types::lanes::{Values, four_times, lanes};

/// # Safety
///
/// The pixels are in the target, and no other thread writes them.
#[inline(always)]
pub unsafe fn finish<const CHANNELS: usize, const L: usize>(
    Parameters { job, target, steps, .. }: &Parameters,
    item: &Item,
    pixels: &Pixels<L>,
    mut values: Values<L>,
) {
    fill_outside(job, pixels, &mut values);
    let words = encode::<CHANNELS, L>(job, item.flags & Item::ENCODES_SRGB != 0, values);
    let ([a, b, c, d], size) = (&words, job.channel.size());
    // SAFETY: the caller vouches for the pixels, and the launch for the size of each and the way to store it.
    #[allow(clippy::multiple_unsafe_ops_per_block, reason = "only one of them runs")]
    unsafe {
        match (steps[0] == 0, size, if CHANNELS == 1 { 1 } else { job.channels }) {
            (true, 1, 4) => whole(target, pixels, |l| a[l] | b[l] << 8 | c[l] << 16 | d[l] << 24),
            (true, 1, 1) => whole(target, pixels, |l| a[l] as u8),
            (true, 1, _) | (true, 2, 1) => {
                whole(target, pixels, |l| if size == 1 { a[l] | b[l] << 8 } else { a[l] } as u16)
            }
            (true, 2, 2) | (true, 4, 1) => {
                whole(target, pixels, |l| if size == 2 { a[l] | b[l] << 16 } else { a[l] })
            }
            (true, 2, _) => whole(target, pixels, |l| [a[l] | b[l] << 16, c[l] | d[l] << 16]),
            (true, _, 2) => whole(target, pixels, |l| [a[l], b[l]]),
            (true, _, _) => whole(target, pixels, |l| [a[l], b[l], c[l], d[l]]),
            (false, 1, count) => {
                apart::<_, CHANNELS, L>(target, steps, count, pixels, &words, |word| word as u8)
            }
            (false, 2, count) => {
                apart::<_, CHANNELS, L>(target, steps, count, pixels, &words, |word| word as u16)
            }
            (false, _, count) => apart::<_, CHANNELS, L>(target, steps, count, pixels, &words, |word| word),
        }
    }
}

/// The target is a surface, or aligned for `T`.
#[inline(always)]
unsafe fn whole<T, const L: usize>(target: &DeviceTarget, [x, y, z]: &Pixels<L>, texel: impl Fn(usize) -> T) {
    // A constant for each kind leaves one branch for all the lanes.
    macro_rules! each {
        ($reach:ident, $($axis:ident),*) => {
            for l in 0..L {
                // SAFETY: the caller vouches for it.
                unsafe { DeviceTarget { reach: Reach::$reach, ..*target }.store([$($axis[l]),*], texel(l)) }
            }
        };
    }
    match target.reach {
        Reach::Aligned | Reach::Packed => each!(Aligned, x, y, z),
        Reach::Layers => each!(Layers, x, y, z),
        // The launch gives a slice pitch to a surface of three axes.
        Reach::Surface if target.pitches[1] == 0 => each!(Surface, x, y),
        Reach::Surface => each!(Surface, x, y, z),
    }
}

/// The target has an address.
#[inline(always)]
unsafe fn apart<T, const CHANNELS: usize, const L: usize>(
    target: &DeviceTarget,
    [pixel_step, channel_step]: &[u64; 2],
    count: u32,
    [x, y, z]: &Pixels<L>,
    words: &[[u32; L]; 4],
    narrow: impl Fn(u32) -> T,
) {
    let rows: [u64; L] = lanes(|l| {
        let [row_pitch, slice_pitch] = target.pitches;
        target.place
            + u64::from(x[l]) * pixel_step
            + u64::from(y[l]) * row_pitch
            + u64::from(z[l]) * slice_pitch
    });
    four_times(
        #[inline(always)]
        |channel| {
            if channel >= CHANNELS || channel as u32 >= count {
                return;
            }
            for l in 0..L {
                let place = rows[l] + channel as u64 * channel_step;
                // SAFETY: the caller vouches for it.
                unsafe {
                    DeviceTarget { place, reach: Reach::Aligned, ..*target }
                        .store([0], narrow(words[channel][l]))
                }
            }
        },
    );
}
