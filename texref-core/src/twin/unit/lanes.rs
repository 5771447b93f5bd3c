//! Work on several fetches side by side.

/// Computes each lane. Unlike `array::from_fn` it is sure to be inlined, and so to use the caller's instruction set.
#[inline(always)]
pub(super) fn lanes<T: Copy + Default, const L: usize>(lane: impl Fn(usize) -> T) -> [T; L] {
    let mut values = [T::default(); L];
    for l in 0..L {
        values[l] = lane(l);
    }
    values
}
