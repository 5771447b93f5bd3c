//! Each kind of output, against a plain loop over its positions.

use std::sync::Arc;

use bytemuck::Pod;
use test_kernels::outputs::*;
use test_support::{assert_same_bits, noise};
use texref::kernel::{Grid, KernelError};
use texref::prelude::*;
use texref::{ArrayShape, Error, Result};

use super::gpu;

/// Random elements for the extent, and what `stir` makes of them.
fn before_and_after<T: Pod, const N: usize>(extent: [usize; N]) -> (Vec<T>, Vec<T>) {
    let before = noise::<T>(extent.iter().product());
    let mut after = before.clone();
    for (index, element) in after.iter_mut().enumerate() {
        let position = |axis: usize| (index / extent[..axis].iter().product::<usize>() % extent[axis]) as u32;
        stir(&Vec::from_iter((0..N).map(position)), element);
    }
    (before, after)
}

#[test]
fn on_the_cpu_each_element_is_visited_once_with_its_position() -> Result<()> {
    for extent in [[1, 1, 1], [1, 700, 3], [5000, 1, 2], [37, 29, 11]] {
        let (before, after) = before_and_after(extent);
        let mut grid = Grid::new(before, extent);
        stir_3_of_24::on_cpu(&mut grid)?;
        assert_eq!(*grid, after);
    }
    let (mut row, after) = before_and_after([3001]);
    stir_1_of_2::on_cpu(&mut row[..])?;
    assert_eq!(row, after);
    Ok(())
}

#[test]
#[cfg(feature = "image")]
fn on_the_cpu_an_image_is_an_output() -> Result<()> {
    let (before, after) = before_and_after::<[u8; 3], 2>([31, 7]);
    let mut image = image::RgbImage::from_raw(31, 7, [before.as_flattened(), &[9]].concat()).unwrap();
    stir_2_of_3::on_cpu(&mut image)?;
    assert_eq!(image.into_raw(), [after.as_flattened(), &[9]].concat());
    Ok(())
}

#[test]
fn outputs_of_unequal_extents_are_refused_and_untouched() {
    let (mut sums, mut evens) = (Grid::zeros([4, 3]), Grid::zeros([3, 4]));
    let refusal = split::on_cpu(&mut sums, &mut evens).unwrap_err();
    assert!(refusal.to_string().starts_with("the output `evens` of `split` is [3, 4], but `sums` is [4, 3]"));
    assert_eq!(*sums, [0; 12]);
}

#[test]
fn a_grid_must_have_the_elements_of_its_extent() {
    for extent in [[3, 3], [2, 3], [usize::MAX / 2 + 5, 2]] {
        let refusal = stir_2_of_1::on_cpu(&mut Grid::new([0; 8], extent)).unwrap_err();
        assert!(matches!(refusal, Error::Kernel(KernelError::GridLength { length: 8, .. })), "{refusal}");
    }
}

#[test]
fn an_empty_output_is_no_work_and_a_long_one_has_a_limit() {
    stir_3_of_1::on_cpu(&mut Grid::zeros([0, 5, 5])).unwrap();
    stir_2_of_1::on_cpu(&mut Grid::zeros([1, 524_280])).unwrap();
    let refusal = stir_2_of_1::on_cpu(&mut Grid::zeros([1, 524_281])).unwrap_err();
    assert!(matches!(refusal, Error::Kernel(KernelError::OutputTooLarge { axis: 'y', .. })), "{refusal}");
}

/// Updates an array, and the second level of a chain whose other levels must stay as they are.
fn arrays<T, S: ArrayShape, const N: usize>(
    stream: &Arc<CudaStream>,
    (extent, larger, positions): (S::Extent, S::Extent, [usize; N]),
    array: impl Fn(&mut CudaArray<T, S, LoadStore>) -> Result<()>,
    level: impl Fn(&mut texref::storage::MipLevel<T, S, LoadStore>) -> Result<()>,
) -> Result<()>
where
    T: Texel + texref::rules::StoredAs<S, LoadStore>,
    LoadStore: texref::rules::UsageFor<S>,
{
    let (before, after) = before_and_after::<T, N>(positions);
    let mut whole = CudaArray::from_slice(stream, extent, &before)?;
    array(&mut whole)?;
    assert_same_bits(&whole.to_vec(stream)?, &after, (T::FORMAT, S::KIND));

    let mut chain = CudaMipmappedArray::<T, S, LoadStore>::zeros(stream, larger, 3)?;
    chain.level_mut(1)?.copy_from(stream, &before)?;
    level(chain.level_mut(1)?)?;
    assert_same_bits(&chain.level(1)?.to_vec(stream)?, &after, (T::FORMAT, S::KIND, "level"));
    for other in [0, 2] {
        assert!(chain.level(other)?.to_vec(stream)?.iter().all(|texel| *texel == T::zeroed()));
    }
    Ok(())
}

/// Updates part of a slice, which starts one byte into its memory where the type allows. The rest must stay.
macro_rules! slice {
    ($stream:ident, $kernels:ident.$kernel:ident, $element:ty, $scalar:ty, $extent:expr) => {
        for skipped in [0, 1] {
            let (before, after) = before_and_after::<$element, _>($extent);
            let padded = |elements: &[$element]| -> Vec<$scalar> {
                [&vec![7; skipped][..], bytemuck::cast_slice(elements), &[7; 64]].concat()
            };
            let mut memory = $stream.clone_htod(&padded(&before))?;
            let mut part = memory.slice_mut(skipped..);
            // SAFETY: any bytes are an element.
            let view = unsafe { part.transmute_mut::<$element>(before.len()) }.unwrap();
            $kernels.$kernel(&$stream, &mut Grid::new(view, $extent))?;
            assert_eq!($stream.clone_dtoh(&memory)?, padded(&after), "{}", stringify!($kernel));
        }
    };
}

macro_rules! sizes {
    ($($test:ident: $element:ty, $scalar:ty, $one:ident, $two:ident, $three:ident;)*) => {$(
        #[test]
        #[ignore = "needs a GPU"]
        fn $test() -> Result<()> {
            let (stream, kernels) = gpu();
            macro_rules! shape {
                ($shape:ty, $kernel:ident, $extents:expr) => {
                    let (array, level) = (|it: &mut _| kernels.$kernel(&stream, it), |it: &mut _| kernels.$kernel(&stream, it));
                    arrays::<$element, $shape, _>(&stream, $extents, array, level)?
                };
            }
            shape!(D1, $one, ([301], [603], [301]));
            shape!(D2, $two, ([37, 19], [75, 38], [37, 19]));
            shape!(D1Layered, $two, ([37, 19], [74, 19], [37, 19]));
            shape!(D3, $three, ([13, 9, 7], [26, 19, 14], [13, 9, 7]));
            shape!(D2Layered, $three, ([13, 9, 7], [27, 18, 7], [13, 9, 7]));
            shape!(Cube, $three, ([11], [22], [11, 11, 6]));
            shape!(CubeLayered, $three, ([5, 3], [10, 3], [5, 5, 18]));

            let (before, after) = before_and_after::<$element, 2>([37, 19]);
            let mut pitched = CudaPitched::from_slice(&stream, [37, 19], &before)?;
            kernels.$two(&stream, &mut pitched)?;
            assert_eq!(pitched.to_vec(&stream)?, after);

            slice!(stream, kernels.$one, $element, $scalar, [1001]);
            slice!(stream, kernels.$two, $element, $scalar, [3, 500]);
            slice!(stream, kernels.$three, $element, $scalar, [13, 9, 7]);
            Ok(())
        }
    )*};
}
sizes! {
    every_storage_takes_1_byte: u8, u8, stir_1_of_1, stir_2_of_1, stir_3_of_1;
    every_storage_takes_2_bytes: [u8; 2], u8, stir_1_of_2, stir_2_of_2, stir_3_of_2;
    every_storage_takes_4_bytes: [u8; 4], u8, stir_1_of_4, stir_2_of_4, stir_3_of_4;
    every_storage_takes_8_bytes: [u16; 4], u16, stir_1_of_8, stir_2_of_8, stir_3_of_8;
    every_storage_takes_16_bytes: [u32; 4], u32, stir_1_of_16, stir_2_of_16, stir_3_of_16;
}

#[test]
#[ignore = "needs a GPU"]
fn a_slice_takes_elements_that_are_no_texels_and_the_longest_axes() -> Result<()> {
    let (stream, kernels) = gpu();
    slice!(stream, kernels.stir_2_of_3, [u8; 3], u8, [37, 19]);
    slice!(stream, kernels.stir_3_of_24, [u32; 6], u32, [13, 9, 7]);
    slice!(stream, kernels.stir_3_of_1, u8, u8, [9, 524_280, 2]);
    slice!(stream, kernels.stir_3_of_1, u8, u8, [9, 9, 262_140]);
    Ok(())
}

#[test]
#[ignore = "needs a GPU"]
fn two_outputs_may_be_of_two_kinds_and_keep_what_is_not_written() -> Result<()> {
    let ((stream, kernels), extent) = (gpu(), [33, 17]);
    let (mut sums, mut evens) = (Grid::new(vec![1; 33 * 17], extent), Grid::new(vec![-1.0; 33 * 17], extent));
    let mut array = CudaArray::<u32, D2, LoadStore>::from_slice(&stream, extent, &*sums)?;
    let mut slice = stream.clone_htod(&*evens)?;
    split::on_cpu(&mut sums, &mut evens)?;
    assert_eq!(evens[..4], [-1.0, 2.0, -1.0, 4.0]);

    let refusal = kernels.split(&stream, &mut array, &mut Grid::new(&mut slice, [17, 33])).unwrap_err();
    assert!(matches!(refusal, Error::Kernel(KernelError::UnequalOutputs { .. })), "{refusal}");
    let refusal =
        kernels.split(&stream, &mut array, &mut Grid::new(slice.slice_mut(1..), extent)).unwrap_err();
    assert!(matches!(refusal, Error::Kernel(KernelError::GridLength { .. })), "{refusal}");

    surface! { Sums<u32, D2>; }
    kernels.split(&stream, &mut Sums::object(&stream, &mut array)?, &mut Grid::new(&mut slice, extent))?;
    assert_eq!((array.to_vec(&stream)?, stream.clone_dtoh(&slice)?), (sums.into_inner(), evens.into_inner()));
    Ok(())
}
