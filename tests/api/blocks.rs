//! Block-compressed textures, against the decoder of the `bcdec_rs` crate.

use test_support::probe::{self, Fetch, Probe, floats, query};
use test_support::{gpu, numbered_blocks, srgb};
use texref::descriptor::ShapeKind;
use texref::prelude::*;
use texref::{Block, Result};

/// Most of its levels end inside a block.
const EXTENT: [usize; 2] = [180, 102];
const LEVELS: usize = 8;

/// The texels of one block, row by row, with four channels each.
type Decoded = [[f32; 4]; 16];

fn level_extent(level: usize) -> [usize; 2] {
    EXTENT.map(|length| (length >> level).max(1))
}

fn random_levels<B: Block>() -> Vec<Vec<B>> {
    let mut dice = fastrand::Rng::with_seed(7);
    let mut block = || {
        let mut block = B::zeroed();
        let bytes = bytemuck::bytes_of_mut(&mut block);
        dice.fill(bytes);
        // BC7's mode is the lowest bit that is set. This makes all eight as likely.
        if B::STORED == texref::descriptor::Compression::Bc7.format() {
            bytes[0] = (bytes[0] | 1) << dice.u8(0..8);
        }
        block
    };
    let count = |level| level_extent(level).map(|length| length.div_ceil(4)).iter().product();
    (0..LEVELS).map(|level| (0..count(level)).map(|_| block()).collect()).collect()
}

fn colors(decode: fn(&[u8], &mut [u8], usize)) -> impl Fn(&[u8]) -> Decoded {
    move |block| {
        let mut texels = [[0; 4]; 16];
        decode(block, texels.as_flattened_mut(), 16);
        texels.map(|texel| texel.map(|channel| f32::from(channel) / 255.0))
    }
}

fn channels<const N: usize>(
    decode: fn(&[u8], &mut [f32], usize, bool),
    signed: bool,
) -> impl Fn(&[u8]) -> Decoded {
    move |block| {
        let mut texels = [[0.0; N]; 16];
        decode(block, texels.as_flattened_mut(), 4 * N, signed);
        texels.map(|texel| {
            std::array::from_fn(|channel| *texel.get(channel).unwrap_or(&[0.0, 0.0, 0.0, 1.0][channel]))
        })
    }
}

fn as_read(value: [f32; 4]) -> [f32; 4] {
    value
}

/// The decoder's texels are still in sRGB, so a fetch is encoded again.
fn as_srgb([red, green, blue, alpha]: [f32; 4]) -> [f32; 4] {
    let encode = |light: f32| srgb::encode(light.into()) as f32;
    [encode(red), encode(green), encode(blue), alpha]
}

/// Each case reads every texel of every level. Direct3D lets a decoder of BC1 to BC5 be off by 3% of the distance between
/// the block's endpoints, and by one step. The last number is that step in 255ths, with half a step each where the
/// decoder rounds to bytes and where the hardware rounds from sRGB. BC6H and BC7 must be exact.
macro_rules! against_the_decoder {
    ($($name:ident: $block:ident, $read:ident, $decode:expr, $compared:ident, $tolerance:literal;)*) => {$(
        #[test]
        #[ignore = "needs a GPU"]
        fn $name() -> Result<()> {
            texture! { Compressed<$block, D2> { coords: Normalized, mipmap_filter_mode: Point, read_mode: $read } }
            let (stream, levels) = (&gpu(), random_levels::<$block>());
            let chain = CudaMipmappedArray::<$block, D2>::from_levels(stream, EXTENT, &levels)?;
            let (queries, expected, spans) = every_texel(&levels, $decode);
            let probe = Probe::texture(stream.context(), ShapeKind::D2, Fetch::Level);
            let found = probe::run(stream, &probe.by_object, &Compressed::object(stream, &chain)?, &queries);

            let mut reference = probe.texture_ref();
            let binding = Compressed::bind(stream, &chain, &mut reference)?;
            assert!(probe::run(stream, &probe.by_reference, &binding, &queries) == found);
            for (level, blocks) in levels.iter().enumerate() {
                assert_eq!(chain.level(level)?.extent(), level_extent(level));
                assert!(&chain.level(level)?.to_vec(stream)? == blocks);
            }
            let found: Vec<_> = found.into_iter().map(|words| $compared(words.map(f32::from_bits))).collect();
            assert_close(stringify!($name), &found, &expected, &spans, $tolerance);
            Ok(())
        }
    )*};
}
against_the_decoder! {
    bc1: Bc1, Element, colors(bcdec_rs::bc1), as_read, 1.5;
    bc1_srgb: Bc1, Srgb, colors(bcdec_rs::bc1), as_srgb, 2.0;
    bc2: Bc2, Element, colors(bcdec_rs::bc2), as_read, 1.5;
    bc2_srgb: Bc2, Srgb, colors(bcdec_rs::bc2), as_srgb, 2.0;
    bc3: Bc3, AsFloat, colors(bcdec_rs::bc3), as_read, 1.5;
    bc3_srgb: Bc3, Srgb, colors(bcdec_rs::bc3), as_srgb, 2.0;
    bc4: Bc4, Element, channels::<1>(bcdec_rs::bc4_float, false), as_read, 0.004;
    bc4_signed: Bc4Signed, Element, channels::<1>(bcdec_rs::bc4_float, true), as_read, 0.008;
    bc5: Bc5, Element, channels::<2>(bcdec_rs::bc5_float, false), as_read, 0.004;
    bc5_signed: Bc5Signed, Element, channels::<2>(bcdec_rs::bc5_float, true), as_read, 0.008;
    bc6h: Bc6h, Element, channels::<3>(bcdec_rs::bc6h_float, false), as_read, 0.0;
    bc6h_signed: Bc6hSigned, Element, channels::<3>(bcdec_rs::bc6h_float, true), as_read, 0.0;
    bc7: Bc7, Element, colors(bcdec_rs::bc7), as_read, 0.0;
    bc7_srgb: Bc7, Srgb, colors(bcdec_rs::bc7), as_srgb, 0.5;
}

/// The distance between a block's endpoints in each channel, or zero where nothing may be off.
fn span<B: Block>(block: &B, decode: impl Fn(&[u8]) -> Decoded) -> [f32; 4] {
    use texref::descriptor::Compression::*;

    // The bytes at which the indices of each part start. The first texel is given index 0, then index 1.
    let starts: &[usize] = match B::STORED.compression().unwrap() {
        Bc1 => &[4],
        Bc2 => &[12],
        Bc3 => &[2, 12],
        Bc4 | Bc4Signed => &[2],
        Bc5 | Bc5Signed => &[2, 10],
        Bc6h | Bc6hSigned | Bc7 => return [0.0; 4],
        other => panic!("no layout for {other:?}"),
    };
    let [first, second] = [0, 1].map(|index| {
        let mut bytes = bytemuck::bytes_of(block).to_vec();
        starts.iter().for_each(|&start| bytes[start] = index);
        decode(&bytes)[0]
    });
    std::array::from_fn(|channel| (first[channel] - second[channel]).abs())
}

/// A query at each texel's centre, what the decoder makes of that texel, and its block's span.
fn every_texel<B: Block>(
    levels: &[Vec<B>],
    decode: impl Fn(&[u8]) -> Decoded,
) -> (Vec<probe::Query>, Vec<[f32; 4]>, Vec<[f32; 4]>) {
    let mut texels = Vec::new();
    for (level, blocks) in levels.iter().enumerate() {
        let decoded: Vec<_> =
            blocks.iter().map(|block| (decode(bytemuck::bytes_of(block)), span(block, &decode))).collect();
        let [width, height] = level_extent(level);
        for (x, y) in (0..height).flat_map(|y| (0..width).map(move |x| (x, y))) {
            let centre = [(x as f32 + 0.5) / width as f32, (y as f32 + 0.5) / height as f32];
            let (block, span) = decoded[y / 4 * width.div_ceil(4) + x / 4];
            texels.push((query(None, &centre, level as f32), block[y % 4 * 4 + x % 4], span));
        }
    }
    texels.into_iter().collect()
}

fn assert_close(name: &str, found: &[[f32; 4]], expected: &[[f32; 4]], spans: &[[f32; 4]], steps: f32) {
    let difference = |(a, b): (&f32, &f32)| if a == b { 0.0 } else { (a - b).abs() * 255.0 };
    let differences: Vec<_> =
        found.as_flattened().iter().zip(expected.as_flattened()).map(difference).collect();
    let excesses = differences.iter().zip(spans.as_flattened()).map(|(off, span)| off - 0.03 * span * 255.0);
    let (index, excess) = excesses.enumerate().max_by(|a, b| a.1.total_cmp(&b.1)).unwrap();
    let largest = differences.into_iter().fold(0.0, f32::max);
    println!("{name}: largest difference {largest:.2} / 255, and {excess:.3} past 3% of a span");
    let texel = index / 4;
    assert!(
        excess <= steps,
        "{:?} is not {:?}, at a span of {:?}",
        found[texel],
        expected[texel],
        spans[texel]
    );
}

#[test]
#[ignore = "needs a GPU"]
fn every_shape_keeps_its_blocks_in_order() -> Result<()> {
    let stream = &gpu();
    macro_rules! block_at {
        ($shape:ident, $extent:expr, $blocks:expr, $layer:expr, $coords:expr) => {{
            let array = CudaArray::<Bc4, $shape>::from_slice(stream, $extent, &numbered_blocks($blocks))?;
            let probe = Probe::texture(stream.context(), ShapeKind::$shape, Fetch::Plain);
            let object = texture!(<Bc4, $shape>).set_array(&array).object(stream)?;
            (floats(probe::run(stream, &probe.by_object, &object, &[query($layer, &$coords, 0.0)]))[0] * 255.0).round()
        }};
    }
    assert_eq!(block_at!(D3, [10, 6, 3], 18, None, [9.5, 0.5, 2.5]), 14.0);
    assert_eq!(block_at!(D2Layered, [10, 6, 3], 18, Some(1), [4.5, 5.5]), 10.0);
    assert_eq!(block_at!(Cube, [8], 24, None, [0.5, -0.5, 1.0]), 19.0);
    assert_eq!(block_at!(CubeLayered, [8, 2], 48, Some(1), [0.5, -0.5, 1.0]), 43.0);
    Ok(())
}
