//! Each shape and address mode, as an object and as a reference.

use test_support::{blocks, distinct, gpu};
use texref::Result;
use texref::prelude::*;

use super::{Probe, assert_none_wrong, inside, place, probes};

fn clamp(index: i64, length: i64) -> Option<i64> {
    Some(index.clamp(0, length - 1))
}

fn wrap(index: i64, length: i64) -> Option<i64> {
    Some(index.rem_euclid(length))
}

fn mirror(index: i64, length: i64) -> Option<i64> {
    let is_reversed = index.div_euclid(length) % 2 != 0;
    Some(if is_reversed { length - 1 - index.rem_euclid(length) } else { index.rem_euclid(length) })
}

fn layer(index: i64, layers: i64) -> Option<i64> {
    inside(index, layers).or(Some(layers - 1))
}

/// The probes whose texel is not the one at `texel_of`, or zero where there is none.
fn wrong_texels<'a, T: Texel>(
    way: &'a str,
    probes: &[Probe],
    found: Vec<T>,
    texels: &[T],
    texel_of: impl Fn(&Probe) -> Option<usize>,
) -> Vec<(&'a str, Probe)> {
    let expected = |probe| texel_of(probe).map_or(T::zeroed(), |place| texels[place]);
    let wrong = probes.iter().zip(found).filter(|&(probe, found)| found != expected(probe));
    wrong.map(|(&probe, _)| (way, probe)).collect()
}

/// Declares a module's `Source` and its kernels, which are compiled with `$flags`.
macro_rules! source {
    ($texel:ty, $shape:ident { $($options:tt)* }, $flags:expr) => {
        texture! { Source<$texel, $shape> { $($options)* } }
        kernels! {
            Far from "tests/kernels/far_textures.cu" {
                fn by_object(it: &Source, probes: &[Probe], out: &mut [$texel]);
                fn by_reference(#[reference] source: &Source, probes: &[Probe], out: &mut [$texel]);
            }
        }

        fn load(stream: &CudaStream) -> Result<Far> {
            Far::load_with(stream.context(), $flags)
        }

        #[test]
        #[ignore = "needs NVRTC"]
        fn nvrtc_accepts_it() {
            assert!(Far::compile($flags).unwrap().contains(".texref source"));
        }
    };
}

/// What a kernel reads from `$storage` at each of `$probes`.
macro_rules! fetch {
    ($far:ident.$kernel:ident($stream:ident, $storage:expr, $probes:ident)) => {{
        let (probes, mut out) = ($stream.clone_htod(&$probes)?, $stream.alloc_zeros($probes.len())?);
        // SAFETY: there is one block for each probe and each element of `out`.
        unsafe { $far.$kernel($stream, blocks([$probes.len(), 1, 1]), $storage, &probes, &mut out) }?;
        $stream.clone_dtoh(&out)?
    }};
}

/// Tests a shape with each address mode. Its first `$axes` indices are followed by the layer, if it has one.
macro_rules! shape {
    ($module:ident: $shape:ident, $extent:expr, $axes:literal) => {
        mod $module {
            use super::*;

            shape!(@ clamped: $shape, $extent, $axes, clamp, {});
            shape!(@ bordered: $shape, $extent, $axes, inside, { address_mode: UnnormalizedBorder });
            shape!(@ normalized: $shape, $extent, $axes, clamp, { coords: Normalized });
            shape!(@ normalized_bordered: $shape, $extent, $axes, inside, { coords: Normalized, address_mode: Border });
            shape!(@ wrapped: $shape, $extent, $axes, wrap, { coords: Normalized, address_mode: Wrap });
            shape!(@ mirrored: $shape, $extent, $axes, mirror, { coords: Normalized, address_mode: Mirror });
        }
    };
    (@ $module:ident: $shape:ident, $extent:expr, $axes:literal, $map:ident, $options:tt) => {
        mod $module {
            use super::*;

            source!(i32, $shape $options, &[&format!("-DCOUNT={}", $extent.len())]);

            #[test]
            #[ignore = "needs a GPU"]
            fn the_address_mode_holds_at_any_index() -> Result<()> {
                let (stream, lengths) = (&gpu(), $extent.map(|length: usize| length as i64));
                let far = load(stream)?;
                let (texels, probes) = (distinct::<i32>($extent.iter().product(), 0), probes(&lengths));
                let array = CudaArray::<i32, $shape>::from_slice(stream, $extent, &texels)?;
                let map = |axis, index, length| if axis < $axes { $map(index, length) } else { layer(index, length) };
                let wrong = |way, found| wrong_texels(way, &probes, found, &texels, |at| place(at, &lengths, map));
                let by_object = wrong("object", fetch!(far.by_object(stream, &array, probes)));
                let by_reference = wrong("reference", fetch!(far.by_reference(stream, &array, probes)));
                assert_none_wrong(&[by_object, by_reference].concat());
                Ok(())
            }
        }
    };
}

shape!(d1: D1, [3925], 1);
shape!(d2: D2, [7, 3], 2);
shape!(d3: D3, [7, 3, 5], 3);
shape!(d1_layered: D1Layered, [7, 3], 1);
shape!(d2_layered: D2Layered, [7, 3, 5], 2);

mod cube_layered {
    use super::*;

    source!(i32, CubeLayered {}, &["-DCOUNT=1", "-DCUBE"]);

    #[test]
    #[ignore = "needs a GPU"]
    fn a_layer_outside_reads_the_last() -> Result<()> {
        let stream = &gpu();
        let far = load(stream)?;
        let (texels, probes) = (distinct::<i32>(6 * 3, 0), probes(&[3]));
        let array = CudaArray::<i32, CubeLayered>::from_slice(stream, [1, 3], &texels)?;
        let top_face = |probe: &Probe| layer(probe.at[0], 3).map(|cube| 6 * cube as usize + 2);
        let wrong = |way, found| wrong_texels(way, &probes, found, &texels, top_face);
        let by_object = wrong("object", fetch!(far.by_object(stream, &array, probes)));
        let by_reference = wrong("reference", fetch!(far.by_reference(stream, &array, probes)));
        assert_none_wrong(&[by_object, by_reference].concat());
        Ok(())
    }
}

macro_rules! buffers {
    ($($module:ident: $texel:ty;)*) => {$(
        mod $module {
            use super::*;

            source!($texel, Buffer {}, &["-DCOUNT=1"]);

            #[test]
            #[ignore = "needs a GPU"]
            fn a_fetch_outside_the_slice_reads_zero() -> Result<()> {
                let stream = &gpu();
                let far = load(stream)?;
                let (texels, probes) = (distinct::<$texel>(20, 0), probes(&[5]));
                let whole = stream.clone_htod(&texels)?;
                let (aligned, misaligned) = (whole.slice(..5), whole.slice(3..8));
                let wrong = |way, found, first: usize| {
                    wrong_texels(way, &probes, found, &texels[first..], |at| inside(at.at[0], 5).map(|x| x as usize))
                };
                let all = [
                    wrong("object", fetch!(far.by_object(stream, &aligned, probes)), 0),
                    wrong("misaligned object", fetch!(far.by_object(stream, &misaligned, probes)), 3),
                    wrong("reference", fetch!(far.by_reference(stream, &aligned, probes)), 0),
                ];
                assert_none_wrong(&all.concat());
                Ok(())
            }
        }
    )*};
}
buffers! {
    buffer_of_one_byte: u8;
    buffer_of_two_bytes: u16;
    buffer_of_four_bytes: f32;
    buffer_of_eight_bytes: [i16; 4];
    buffer_of_sixteen_bytes: [u32; 4];
}

#[test]
fn the_twin_repeats_at_any_index() -> Result<()> {
    let (lengths, texels) = ([3925, 3], distinct::<i32>(3925 * 3, 0));
    let probes: Vec<_> = probes(&lengths)
        .into_iter()
        .filter(|probe| probe.at.iter().all(|&at| i32::try_from(at).is_ok()))
        .collect();
    let modes = [
        (AddressMode::Clamp, clamp as fn(_, _) -> _),
        (AddressMode::Border, inside),
        (AddressMode::Wrap, wrap),
        (AddressMode::Mirror, mirror),
    ];
    for (mode, map) in modes {
        let twin =
            texture!(<i32, D2>).set_coords(Normalized).set_address_mode(mode).host(&texels, [3925, 3])?;
        let found = probes.iter().map(|probe| twin.fetch([probe.at[0] as i32, probe.at[1] as i32])).collect();
        let texel_of = |probe: &Probe| place(probe, &lengths, |_, index, length| map(index, length));
        assert_none_wrong(&wrong_texels(&format!("{mode:?}"), &probes, found, &texels, texel_of));
    }
    Ok(())
}
