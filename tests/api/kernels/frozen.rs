//! PTX that was built with the first released header. The handle's layout is a stored format, so it must keep running.

use test_support::{blocks, gpu};
use texref::prelude::*;

texture! {
    Chain<i32, D3> { coords: Normalized, mipmap_filter_mode: Point }
    Numbers<i32, Buffer>;
    Ramp<f32, D1> { filter_mode: Linear }
    Photo<u8, D1> { filter_mode: Linear, read_mode: Srgb }
}
surface! { Layers<i32, D2Layered>; }
kernels! {
    Frozen from "tests/kernels/frozen/layout.ptx" {
        fn describe_chain(chain: &Chain, out: &mut [i32]);
        fn describe_last(chains: &TextureTable<Chain>, out: &mut [i32]);
        fn fetch_ends(numbers: &Numbers, out: &mut [i32]);
        fn smooth(ramp: &Ramp, x: f32, out: &mut [f32]);
        fn decode(photo: &Photo, out: &mut [f32]);
        fn mark_last(layers: &mut Layers);
    }
}

#[test]
fn the_fixture_was_not_compiled_again() {
    let lines = include_str!("../../kernels/frozen/layout.ptx").lines().flat_map(str::bytes);
    let digest = lines.fold(0_u32, |digest, byte| digest.wrapping_mul(31).wrapping_add(byte.into()));
    assert_eq!(digest, 0xccb0_7c67);
}

#[test]
#[ignore = "needs a GPU"]
fn it_finds_extents_levels_and_slots() -> texref::Result<()> {
    let (stream, one) = (&gpu(), blocks([1; 3]));
    let (frozen, mut out) = (Frozen::load(stream.context())?, stream.alloc_zeros(5)?);
    let chain = |extent, levels, value| {
        let mut chain = CudaMipmappedArray::<i32, D3>::zeros(stream, extent, levels)?;
        chain.level_mut(1)?.fill(stream, value)?;
        Chain::owned(chain)
    };
    let table = TextureTable::<Chain>::new(stream, [chain([9, 6, 5], 3, 11)?, chain([4, 7, 8], 2, 12)?])?;
    // SAFETY: here and below, `out` has five elements.
    unsafe { frozen.describe_chain(stream, one, &table[0], &mut out) }?;
    assert_eq!(stream.clone_dtoh(&out)?, [9, 6, 5, 3, 11]);
    // SAFETY: as above.
    unsafe { frozen.describe_last(stream, one, &table, &mut out) }?;
    assert_eq!(stream.clone_dtoh(&out)?, [4, 7, 8, 2, 12]);

    let mut layers = CudaArray::<i32, D2Layered, LoadStore>::zeros(stream, [4, 3, 2])?;
    // SAFETY: it writes the last texel.
    unsafe { frozen.mark_last(stream, one, &mut layers) }?;
    assert_eq!(layers.to_vec(stream)?, [&[0; 23][..], &[7]].concat());
    Ok(())
}

#[test]
#[ignore = "needs a GPU"]
fn it_adds_the_offset_of_a_buffer() -> texref::Result<()> {
    let stream = &gpu();
    let (numbers, mut out) = (stream.clone_htod(&[10, 11, 12, 13, 14, 15])?, stream.alloc_zeros(2)?);
    // SAFETY: it writes two elements.
    unsafe {
        Frozen::load(stream.context())?.fetch_ends(stream, blocks([1; 3]), &numbers.slice(2..5), &mut out)
    }?;
    assert_eq!(stream.clone_dtoh(&out)?, [12, 14]);
    Ok(())
}

#[test]
#[ignore = "needs a GPU"]
fn it_follows_the_filter_and_the_read_mode() -> texref::Result<()> {
    let (stream, one) = (&gpu(), blocks([1; 3]));
    let (frozen, mut out) = (Frozen::load(stream.context())?, stream.alloc_zeros(1)?);
    let texels = [0.0, 1.0, 5.0, 2.0];
    for filter in [FilterMode::Point, FilterMode::Linear] {
        let builder = Ramp::builder().set_filter_mode(filter);
        let ramp = builder.owned(CudaArray::<f32, D1>::from_slice(stream, [4], &texels)?)?;
        // SAFETY: here and below, it writes one element.
        unsafe { frozen.smooth(stream, one, &ramp, 1.8, &mut out) }?;
        assert_eq!(stream.clone_dtoh(&out)?, [builder.host(&texels, [4])?.sample_cubic([1.8])], "{filter:?}");
    }

    let photo = Photo::owned(CudaArray::<u8, D1>::from_slice(stream, [3], &[0, 128, 255])?)?;
    // SAFETY: the texture outlives the launch, which the download waits for.
    let handle = unsafe { photo.untracked() }?;
    // SAFETY: it writes one element.
    unsafe { frozen.decode(stream, one, &handle, &mut out) }?;
    assert_eq!(stream.clone_dtoh(&out)?, [Photo::host(&[0, 128, 255], [3])?.fetch([1])]);
    Ok(())
}
