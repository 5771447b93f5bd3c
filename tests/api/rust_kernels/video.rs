//! Frames as parameters, against their twins' own `rgb`.

use test_kernels::parameters::enlarge;
use test_support::{assert_same_bits, noise};
use texref::Result;
use texref::kernel::Grid;
use texref::video::*;

use super::gpu;

const SPACE: ColorSpace =
    ColorSpace { matrix: ColorMatrix::Bt709, range: ColorRange::Limited, siting: ChromaSiting::Left };
const FRAME: [usize; 2] = [37, 21];
const PICTURE: [usize; 2] = [74, 42];

/// A packed frame, and what the kernel makes of it.
fn on_cpu<F: FrameFormat>(sample_bytes: usize) -> Result<(Vec<u8>, Vec<[f32; 3]>)>
where
    u8: texref::rules::Regroups<F::Luma>,
{
    let (packed, mut picture) = (noise::<u8>(sample_bytes * (37 * 21 + 2 * 19 * 11)), Grid::zeros(PICTURE));
    let frame = HostFrame::<F>::new(&packed, FRAME, SPACE)?;
    enlarge::on_cpu(&frame, &mut picture)?;
    let colour = |index: usize| frame.rgb([index % 74, index / 74].map(|place| place as f32 * 0.5));
    assert_same_bits(&picture, &Vec::from_iter((0..picture.len()).map(colour)), "the twin");
    Ok((packed, picture.into_inner()))
}

#[test]
fn one_kernel_takes_each_format_on_the_cpu() -> Result<()> {
    on_cpu::<Nv12>(1).and(on_cpu::<P010>(2)).and(on_cpu::<I420>(1)).map(drop)
}

#[test]
#[ignore = "needs a GPU"]
fn one_kernel_takes_each_format_on_the_gpu() -> Result<()> {
    let (stream, kernels) = gpu();
    macro_rules! formats {
        ($($format:ty: $bytes:literal),*) => {$(
            let (packed, expected) = on_cpu::<$format>($bytes)?;
            let mut picture = Grid::new(stream.alloc_zeros(expected.len())?, PICTURE);
            kernels.enlarge(&stream, &VideoFrame::<$format>::from_slice(&stream, FRAME, &packed, SPACE)?, &mut picture)?;
            assert_same_bits(&stream.clone_dtoh(&*picture)?, &expected, stringify!($format));
        )*};
    }
    formats!(Nv12: 1, P010: 2, I420: 1);
    Ok(())
}
