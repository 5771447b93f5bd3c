//! Encodes pixels, and stores them whole or channel by channel.

use texref_resample::encode::{encode, encode_srgb, fill_outside};
use texref_resample::job::Channel;
use texref_resample::launch::{Item, Parameters};
use texref_resample::variant::Store;
use texref_resample::warp::Pixels;
use texref_types::device::{DeviceTarget, Reach};
use texref_types::lanes::{Values, lanes, unrolled};

use crate::variant::variant;

/// # Safety
///
/// The pixels are in the target and have one z, and no other thread writes them.
#[inline(always)]
pub unsafe fn finish<const L: usize>(
    parameters @ Parameters { job, .. }: &Parameters,
    item: &Item,
    pixels: &Pixels<L>,
    mut values: Values<L>,
) {
    fill_outside(job, pixels, &mut values);
    if variant().has_srgb && item.flags & Item::ENCODES_SRGB != 0 {
        encode_srgb(job, &mut values);
    }
    // One branch serves the encoding and the store, so that the compiler knows the width of each word.
    macro_rules! store {
        ($word:ty, $kind:expr) => {
            store::<$word, L>(parameters, pixels, &encode(job, $kind, values), |word| word as $word)
        };
    }
    // SAFETY: the caller vouches for it.
    #[allow(clippy::multiple_unsafe_ops_per_block, reason = "only one of them runs")]
    unsafe {
        match job.channel {
            Channel::U8 => store!(u8, Channel::U8),
            Channel::F32 => store!(u32, Channel::F32),
            other => store!(u16, other),
        }
    }
}

/// `T` is as wide as the target's channels.
#[inline(always)]
unsafe fn store<T, const L: usize>(
    Parameters { job, target, steps, .. }: &Parameters,
    pixels: &Pixels<L>,
    words: &[[u32; L]; 4],
    narrow: impl Fn(u32) -> T,
) {
    let (count, word) = (job.channels, |channel: usize, l: usize| narrow(words[channel][l]));
    // SAFETY: the caller vouches for the pixels, and the launch for the size of each and the way to store it.
    #[allow(clippy::multiple_unsafe_ops_per_block, reason = "only one of them runs")]
    unsafe {
        match count {
            _ if variant().store == Store::Apart => apart(target, steps, count, pixels, word),
            1 => whole(target, pixels, |l| word(0, l)),
            2 => whole(target, pixels, |l| [word(0, l), word(1, l)]),
            _ => whole(target, pixels, |l| [word(0, l), word(1, l), word(2, l), word(3, l)]),
        }
    }
}

/// The target is a surface, or aligned for `T`.
#[inline(always)]
unsafe fn whole<T, const L: usize>(target: &DeviceTarget, [x, y, z]: &Pixels<L>, texel: impl Fn(usize) -> T) {
    // A constant for each kind leaves one branch for all the lanes.
    macro_rules! each {
        ($target:ident, $reach:ident, $($axis:ident),*) => {
            for l in 0..L {
                // SAFETY: the caller vouches for it.
                unsafe { DeviceTarget { reach: Reach::$reach, ..*$target }.store([$($axis[l]),*], texel(l)) }
            }
        };
    }
    match variant().store {
        Store::Surface => each!(target, Surface, x, y),
        Store::Volume => each!(target, Surface, x, y, z),
        Store::Layers => each!(target, Layers, x, y, z),
        _ => {
            let target =
                &DeviceTarget { place: target.place + u64::from(z[0]) * target.pitches[1], ..*target };
            each!(target, Aligned, x, y)
        }
    }
}

/// The target has an address.
#[inline(always)]
unsafe fn apart<T, const L: usize>(
    target: &DeviceTarget,
    [pixel_step, channel_step]: &[u64; 2],
    count: u32,
    [x, y, z]: &Pixels<L>,
    word: impl Fn(usize, usize) -> T,
) {
    let rows: [u64; L] = lanes(|l| {
        let [row_pitch, slice_pitch] = target.pitches;
        target.place
            + u64::from(z[l]) * slice_pitch
            + u64::from(x[l]) * pixel_step
            + u64::from(y[l]) * row_pitch
    });
    unrolled::<4>(
        #[inline(always)]
        |channel| {
            if channel as u32 >= count {
                return;
            }
            for l in 0..L {
                let place = rows[l] + channel as u64 * channel_step;
                // SAFETY: the caller vouches for it.
                unsafe {
                    DeviceTarget { place, reach: Reach::Aligned, ..*target }.store([0], word(channel, l))
                }
            }
        },
    );
}
