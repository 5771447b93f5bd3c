//! Kernels that update elements of each size, along each number of axes.

use bytemuck::Pod;

/// Makes each byte depend on its old value, its place in the element, and the element's position.
#[inline(always)]
pub fn stir<T: Pod>(position: &[u32], element: &mut T) {
    let salt = position.iter().fold(1_u32, |salt, &index| salt.wrapping_mul(131).wrapping_add(index));
    for (place, byte) in bytemuck::bytes_of_mut(element).iter_mut().enumerate() {
        *byte = byte.wrapping_add((salt >> (place % 3 * 4)) as u8) ^ place as u8;
    }
}

macro_rules! stirring {
    ($($element:ty: $($kernel:ident $axes:tt),*;)*) => {$($(
        #[texref::kernel]
        pub fn $kernel(position: [u32; $axes], element: &mut $element) {
            stir(&position, element);
        }
    )*)*};
}
stirring! {
    u8: stir_1_of_1 1, stir_2_of_1 2, stir_3_of_1 3;
    [u8; 2]: stir_1_of_2 1, stir_2_of_2 2, stir_3_of_2 3;
    [u8; 4]: stir_1_of_4 1, stir_2_of_4 2, stir_3_of_4 3;
    [u16; 4]: stir_1_of_8 1, stir_2_of_8 2, stir_3_of_8 3;
    [u32; 4]: stir_1_of_16 1, stir_2_of_16 2, stir_3_of_16 3;
    [u8; 3]: stir_2_of_3 2;
    [u32; 6]: stir_3_of_24 3;
}

/// Writes one output only where the other is even.
#[texref::kernel]
pub fn split([x, y]: [u32; 2], sums: &mut u32, evens: &mut f32) {
    *sums += x + y;
    if sums.is_multiple_of(2) {
        *evens = *sums as f32;
    }
}
