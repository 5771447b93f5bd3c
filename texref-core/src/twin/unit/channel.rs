//! Where a channel lies in a texel, how it reads unblended, and how a border colour becomes one.

use std::ops::Deref;

use texref_types::{Format, ReadMode, ScalarKind};

use super::decode;
use super::srgb;
use texref_types::lanes::lanes;

/// What the bits of a channel stand for.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Codec {
    Integer,
    Unorm8,
    Snorm8,
    /// Ten bits that were widened. They are a `Unorm16`, but for an unblended read.
    Unorm10,
    Unorm16,
    Snorm16,
    Srgb,
    Half,
    Float,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Channel {
    pub codec: Codec,
    /// The channel's first bit in the texel.
    offset: usize,
    pub bits: usize,
    signed: bool,
}

/// The channels of a texel.
#[derive(Clone, Copy, Debug)]
pub(super) struct Channels {
    all: [Channel; 4],
    count: usize,
}

impl Channels {
    /// Those of the texels that `stored` decodes to.
    #[inline(always)]
    pub fn new(stored: Format, read: ReadMode) -> Self {
        let all = [
            Channel::new(stored, read, 0),
            Channel::new(stored, read, 1),
            Channel::new(stored, read, 2),
            Channel::new(stored, read, 3),
        ];
        Self { all, count: stored.channels() }
    }

    /// Whether there are several, which differ only in their place.
    #[inline(always)]
    pub fn are_alike(&self) -> bool {
        self.count > 1 && !matches!(self.all[0].codec, Codec::Srgb | Codec::Unorm10)
    }

    /// One texel as four of the first channel: each lane has another channel in its place.
    #[inline(always)]
    pub fn spread(&self, texel: [u32; 4]) -> [[u32; 4]; 4] {
        let bits = self.all[0].bits;
        let first = match bits {
            8 => lanes(|channel| texel[0].to_le_bytes()[channel].into()),
            _ => lanes(|channel| texel[channel * bits / 32] >> (channel * bits % 32)),
        };
        [first, [0; 4], [0; 4], [0; 4]]
    }
}

impl Deref for Channels {
    type Target = [Channel];

    #[inline(always)]
    fn deref(&self) -> &[Channel] {
        &self.all[..self.count]
    }
}

impl Channel {
    #[inline(always)]
    fn new(stored: Format, read: ReadMode, index: usize) -> Self {
        let (format, read) = (decode::format(stored), read.on(stored));
        let bits = 8 * format.scalar().size();
        // The last of two or of four channels is alpha, which is linear.
        let alpha = index > 0 && index == format.channels() - 1;
        let codec = match (format.scalar(), read) {
            (ScalarKind::F16, _) => Codec::Half,
            (ScalarKind::F32, _) => Codec::Float,
            (ScalarKind::U32 | ScalarKind::I32, _) => Codec::Integer,
            _ if !read.fetched(format).is_float() => Codec::Integer,
            (ScalarKind::U8, ReadMode::Srgb) if !alpha => Codec::Srgb,
            (ScalarKind::U8, _) => Codec::Unorm8,
            (ScalarKind::I8, _) => Codec::Snorm8,
            (ScalarKind::U16, _) if stored.channel_bits()[index] == 10 => Codec::Unorm10,
            (ScalarKind::U16, _) => Codec::Unorm16,
            (ScalarKind::I16, _) => Codec::Snorm16,
        };
        Self { codec, offset: index * bits, bits, signed: format.scalar().is_signed() }
    }

    /// What this channel would read if it were an alpha of 1.
    #[inline(always)]
    pub fn opaque(&self) -> u32 {
        if self.codec == Codec::Integer { 1 } else { 1.0_f32.to_bits() }
    }

    /// The stored bits of one lane's texel, extended to 32.
    #[inline(always)]
    pub fn stored<const L: usize>(&self, words: &[[u32; L]; 4], lane: usize) -> i32 {
        let spare = 32 - self.bits;
        let top = words[self.offset / 32 % 4][lane] << (spare - self.offset % 32);
        (top as i32 >> spare) & if self.signed { !0 } else { (u32::MAX >> spare) as i32 }
    }

    /// The same as a number, which may need all 32 bits and no sign.
    #[inline(always)]
    pub fn whole_number<const L: usize>(&self, words: &[[u32; L]; 4], lane: usize) -> i64 {
        let stored = self.stored(words, lane);
        if self.signed { stored.into() } else { stored.cast_unsigned().into() }
    }

    /// The integer that stands for 1.0.
    #[inline(always)]
    fn one(&self) -> i32 {
        (u32::MAX >> (32 - self.bits + usize::from(self.signed))) as i32
    }

    /// The registers that an unblended fetch returns.
    #[inline(always)]
    pub fn read<const L: usize>(&self, words: &[[u32; L]; 4]) -> [u32; L] {
        let stored = |l| self.stored(words, l);
        match self.codec {
            Codec::Integer | Codec::Float => lanes(|l| stored(l) as u32),
            Codec::Half => lanes(|l| widen(stored(l) as u32)),
            Codec::Srgb => lanes(|l| srgb::decode(stored(l) as u8).to_bits()),
            Codec::Unorm10 => lanes(|l| normalize(stored(l) >> 6, 1023)),
            _ => lanes(|l| normalize(stored(l), self.one())),
        }
    }

    /// The stored bits that stand in for one channel of a border colour.
    fn quantize(&self, color: u32) -> u32 {
        let value = f32::from_bits(color);
        match self.codec {
            Codec::Integer | Codec::Float => color,
            Codec::Half => narrow(value),
            Codec::Srgb => srgb::encode(value).into(),
            _ => {
                // The value is cut to four more bits than the channel has, and then rounds half toward zero.
                let fraction_bits = self.one().count_ones() + 4;
                let value = value.clamp(if self.signed { -1.0 } else { 0.0 }, 1.0);
                let cut = (value * (1 << fraction_bits) as f32) as i64;
                let scaled =
                    (cut.abs() * i64::from(self.one()) + (1 << (fraction_bits - 1)) - 1) >> fraction_bits;
                (cut.signum() * scaled) as u32
            }
        }
    }
}

/// The texel that lies in the border. The hardware holds it in the texture's own format.
pub(super) fn border_texel(channels: &[Channel], color: [u32; 4]) -> [u8; 16] {
    let packed = channels.iter().zip(color).fold(0, |texel, (channel, color)| {
        texel | u128::from(channel.quantize(color) & (u32::MAX >> (32 - channel.bits))) << channel.offset
    });
    u128::to_le_bytes(packed)
}

/// The bits of `value / one`, and no less than -1.
#[inline(always)]
pub(super) fn normalize(value: i32, one: i32) -> u32 {
    (value.max(-one) as f32 / one as f32).to_bits()
}

/// A half as an `f32`. Unlike the `half` crate, the hardware keeps a signalling NaN as it is.
#[inline(always)]
fn widen(half: u32) -> u32 {
    let (sign, magnitude) = (half >> 15 << 31, half & 0x7fff);
    sign | match magnitude {
        ..0x400 => (magnitude as f32 / (1 << 24) as f32).to_bits(),
        0x400..0x7c00 => (magnitude << 13) + ((127 - 15) << 23),
        _ => magnitude << 13 | f32::INFINITY.to_bits(),
    }
}

/// An `f32` as a half, rounded toward zero. A NaN keeps the top of its payload, and stays a NaN.
fn narrow(value: f32) -> u32 {
    if value.is_nan() {
        return value.to_bits() >> 16 & 0xfc00 | (value.to_bits() >> 13 & 0x3ff).max(1);
    }
    let nearest = half::f16::from_f32(value);
    u32::from(nearest.to_bits()) - u32::from(nearest.to_f32().abs() > value.abs())
}
