//! Work on several samples side by side.

/// x, y and z of `L` samples.
pub type Coordinates<const L: usize> = [[f32; L]; 3];
/// The four channels of `L` samples.
pub type Values<const L: usize> = [[f32; L]; 4];

/// Computes each lane. Unlike `array::from_fn` it is sure to be inlined, and so to use the caller's instruction set.
#[inline(always)]
#[allow(clippy::needless_range_loop)]
pub fn lanes<T: Copy + Default, const L: usize>(lane: impl Fn(usize) -> T) -> [T; L] {
    let mut values = [T::default(); L];
    for l in 0..L {
        values[l] = lane(l);
    }
    values
}

/// The bits of a result of arithmetic. A GPU has one NaN.
#[inline(always)]
pub fn result_bits(value: f32) -> u32 {
    if cfg!(not(texref_gpu)) && value.is_nan() { 0x7fff_ffff } else { value.to_bits() }
}

/// The bits of each channel of a lone sample that a filter has made.
#[inline(always)]
pub fn result_words(values: Values<1>) -> [u32; 4] {
    lanes(|channel| result_bits(values[channel][0]))
}

/// The value at the start of `words`.
#[inline(always)]
pub fn value<V: bytemuck::Pod>(words: [u32; 4]) -> V {
    bytemuck::pod_read_unaligned(&bytemuck::bytes_of(&words)[..size_of::<V>()])
}

/// Calls `step` with each index below `N`, which is at most 8. A GPU keeps an array in registers only if each index into
/// it is a constant, and the compiler does not unroll a long loop to make it one.
#[inline(always)]
pub fn unrolled<const N: usize>(mut step: impl FnMut(usize)) {
    const { assert!(N <= 8) };
    macro_rules! steps {
        ($($index:literal)*) => {$(
            if const { $index < N } {
                step($index);
            }
        )*};
    }
    steps!(0 1 2 3 4 5 6 7);
}
