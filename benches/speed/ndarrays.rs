//! Uploads of an `ndarray` in Fortran order, beside those of the same texels in a slice.

use texref::markers::Scalar;
use texref::ndarray::{Array, Array3, Axis, Ix3, ShapeBuilder};
use texref::prelude::*;
use texref::storage::NdTexel;

use crate::bench::{Bench, Result, Row, describe, noise, same_bits};

pub fn rows(bench: &mut Bench) -> Result {
    volume::<f32>(bench, [256; 3])?;
    volume::<i16>(bench, [512, 512, 301])?;
    volume::<u8>(bench, [641, 479, 333])?;
    volume::<f32>(bench, [61, 73, 61])?;
    volume::<u8>(bench, [33, 31, 17])?;
    planes(bench, [1921, 1081])
}

fn row<T: Texel>(order: &str, extent: &[usize]) -> Row {
    let name = format!("upload an ndarray {order}, {}", describe::<T>(extent));
    Row::new(name, "`copy_from` a slice").bytes(extent.iter().product::<usize>() * size_of::<T>()).target(0.6)
}

pub fn volume<T>(bench: &mut Bench, extent @ [width, height, depth]: [usize; 3]) -> Result
where
    T: Scalar + Texel<Scalar = T> + NdTexel<Dim<Ix3> = Ix3>,
{
    let (stream, row) = (bench.stream(), row::<T>("in Fortran order", &extent));
    if !bench.wants(&row) {
        return Ok(());
    }
    let scan = Array3::from_shape_vec((depth, height, width).f(), noise::<T>(width * height * depth))
        .expect("it is full");
    let texels = scan.as_standard_layout().into_owned().into_raw_vec_and_offset().0;
    let array = || CudaArray::<T, D3>::zeros(&stream, extent);
    let (mut theirs, mut ours) = (array()?, array()?);
    bench.compare(&row, || theirs.copy_from(&stream, &texels), || ours.copy_from_ndarray(&stream, &scan))?;
    bench.check(&row, same_bits(&ours.to_vec(&stream)?, &texels));
    Ok(())
}

/// A plane for each channel, bottom row first.
fn planes(bench: &mut Bench, extent @ [width, height]: [usize; 2]) -> Result {
    let (stream, row) = (bench.stream(), row::<[u8; 4]>("of flipped planes", &extent));
    if !bench.wants(&row) {
        return Ok(());
    }
    let mut image = Array::from_shape_vec((4, height, width), noise::<u8>(4 * width * height))
        .expect("it is full")
        .permuted_axes([1, 2, 0]);
    image.invert_axis(Axis(0));
    let bytes = Vec::from_iter(image.iter().copied());
    let (texels, array) = (bytes.as_chunks().0, || CudaArray::<[u8; 4], D2>::zeros(&stream, extent));
    let (mut theirs, mut ours) = (array()?, array()?);
    bench.compare(&row, || theirs.copy_from(&stream, texels), || ours.copy_from_ndarray(&stream, &image))?;
    bench.check(&row, ours.to_vec(&stream)? == texels);
    Ok(())
}
