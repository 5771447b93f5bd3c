//! The hardware's sRGB table, as read from an H100. It holds eight bits of each value, and one exponent for each
//! eight codes.

/// The bits of a magnitude.
pub(super) const WIDTH: i32 = 8;

#[rustfmt::skip]
const MAGNITUDES: [u8; 256] = [
      0,  20,  40,  60,  80, 100, 120, 140,  80,  90, 100, 110, 120, 132, 144, 156,
     85,  92,  99, 107, 115, 123, 131, 140, 150, 159, 169, 180, 190, 201, 213, 224,
    118, 125, 131, 138, 145, 152, 159, 166, 174, 182, 190, 198, 206, 215, 224, 233,
    121, 126, 131, 136, 141, 146, 151, 156, 162, 168, 173, 179, 185, 191, 197, 204,
    105, 108, 112, 115, 118, 122, 125, 129, 133, 136, 140, 144, 148, 152, 156, 160,
    164, 169, 173, 177, 182, 186, 191, 195, 200, 205, 209, 214, 219, 224, 229, 234,
    120, 122, 125, 128, 130, 133, 136, 139, 142, 145, 148, 151, 154, 157, 160, 163,
    166, 169, 172, 176, 179, 182, 186, 189, 192, 196, 199, 203, 206, 210, 214, 217,
    221, 225, 229, 232, 236, 240, 244, 248, 126, 128, 130, 132, 134, 136, 138, 141,
    143, 145, 147, 149, 152, 154, 156, 158, 161, 163, 165, 168, 170, 173, 175, 178,
    180, 182, 185, 188, 190, 193, 195, 198, 200, 203, 206, 209, 211, 214, 217, 219,
    222, 225, 228, 231, 234, 237, 240, 242, 123, 124, 126, 127, 129, 130, 132, 133,
    135, 137, 138, 140, 141, 143, 145, 146, 148, 150, 151, 153, 155, 156, 158, 160,
    161, 163, 165, 167, 169, 170, 172, 174, 176, 178, 179, 181, 183, 185, 187, 189,
    191, 193, 195, 197, 199, 201, 203, 205, 207, 209, 211, 213, 215, 217, 219, 221,
    223, 225, 227, 229, 232, 234, 236, 238, 120, 121, 122, 123, 125, 126, 127, 128,
];

#[rustfmt::skip]
const EXPONENTS: [i8; 32] = [
    -8, -7, -6, -6, -5, -5, -4, -4, -3, -3, -3, -3, -2, -2, -2, -2, -2, -1, -1, -1, -1, -1, -1, 0, 0, 0, 0, 0, 0, 0, 0, 1,
];

/// A code's linear value, as `magnitude * 2^(exponent - WIDTH)`.
#[inline(always)]
pub(super) fn split(code: u8) -> (i32, i32) {
    (MAGNITUDES[usize::from(code)].into(), EXPONENTS[usize::from(code / 8)].into())
}

/// A code's linear value.
#[inline(always)]
pub(super) fn decode(code: u8) -> f32 {
    let (magnitude, exponent) = split(code);
    magnitude as f32 / (1 << (WIDTH - exponent)) as f32
}

/// The code that the driver stores for a border colour. Its exponent is a little short of 1 / 2.4.
pub(super) fn encode(linear: f32) -> u8 {
    // In `f64`, so that the last bit does not depend on the platform's `powf`.
    let power = f64::from(linear).powf(0.41666f32.into()) as f32;
    let encoded = if linear <= 0.003_130_8 { linear * 12.92 } else { 1.055 * power - 0.055 };
    (encoded * 255.0).round_ties_even() as u8
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_table_is_near_the_standard_curve() {
        for code in 0..=255 {
            let encoded = f32::from(code) / 255.0;
            let linear = if code <= 10 { encoded / 12.92 } else { ((encoded + 0.055) / 1.055).powf(2.4) };
            assert!((decode(code) - linear).abs() <= linear * 0.006, "{code}");
            assert_eq!(encode(linear), code);
        }
    }

    #[test]
    fn a_border_code_starts_at_the_float_where_the_driver_starts_it() {
        for (code, first) in [(4, 0x3a8b_3e5d), (11, 0x3b50_ede9), (101, 0x3e03_de96), (255, 0x3f7e_dc0f)] {
            assert_eq!([first - 1, first].map(|bits| encode(f32::from_bits(bits))), [code - 1, code]);
        }
    }
}
