//! A kernel reads a border colour as it was given, or the texture is refused.

use test_support::probe::{Fetch, Probe, at};
use test_support::{gpu, read_both};
use texref::Result;
use texref::descriptor::ShapeKind;
use texref::prelude::*;

macro_rules! bordered {
    ($texel:ty, $read:expr) => {
        texture!(<$texel, D2>).set_address_mode(UnnormalizedBorder).set_read_mode($read)
    };
}

#[test]
#[ignore = "needs a GPU"]
fn every_way_to_make_a_texture_refuses_a_colour_out_of_range() -> Result<()> {
    let stream = &gpu();
    let mut reference = Probe::texture(stream.context(), ShapeKind::D2, Fetch::Plain).texture_ref();
    macro_rules! refused {
        ($texel:ty, $read:expr, $color:expr, $channel:literal) => {{
            let array = CudaArray::<$texel, D2>::zeros(stream, [4, 4])?;
            let builder = bordered!($texel, $read).set_border_color($color);
            let results = [
                builder.set_array(&array).object(stream).map(drop),
                builder.set_array(&array).bind(stream, &mut reference).map(drop),
                builder.owned(array).map(drop),
            ];
            for result in results {
                let message = result.expect_err(stringify!($texel, $color)).to_string();
                assert!(message.starts_with(concat!("channel ", $channel, " is")), "{message}");
            }
        }};
    }
    refused!(i16, NormalizedFloat, -1000.0, 0);
    refused!([u8; 2], Srgb, [0.5, 255.0], 1);
    refused!([u16; 4], AsFloat, [0.0, 0.0, f32::NAN, 1.0], 2);
    refused!(f16, Element, 1e5, 0);
    refused!(Bc7, Srgb, [0.0, 0.0, 0.0, 255.0], 3);
    refused!(Bc5, Element, [-1.0, 0.0], 0);
    refused!(Bc6h, Element, [0.0, -1.0, 0.0, 1.0], 1);
    refused!(Bc6hSigned, Element, [0.0, -1.0, 0.0, 0.0], 3);
    Ok(())
}

#[test]
#[ignore = "needs a GPU"]
fn the_ends_of_each_range_read_back() -> Result<()> {
    let stream = &gpu();
    let probe = Probe::texture(stream.context(), ShapeKind::D2, Fetch::Plain);
    macro_rules! reads_back {
        ($($texel:ty),*; $read:expr, $color:expr) => {$(
            let (array, color) = (CudaArray::<$texel, D2>::zeros(stream, [4, 4])?, $color);
            let builder = bordered!($texel, $read).set_border_color(color).set_array(&array);
            let found = read_both!(stream, probe, builder, [at(&[-3.0, 0.5])])[0].map(f32::from_bits);
            assert_eq!(&found[..color.channels().len()], color.channels(), stringify!($texel, $read));
        )*};
    }
    reads_back!([u8; 4], [u16; 4], Bc1, Bc2, Bc3, Bc7; AsFloat, [0.0_f32, 1.0, 0.0, 1.0]);
    reads_back!([u8; 4], Bc1, Bc2, Bc3, Bc7; Srgb, [1.0_f32, 0.0, 1.0, 0.0]);
    reads_back!([i8; 2], [i16; 2], Bc5Signed; AsFloat, [-1.0_f32, 1.0]);
    reads_back!(Bc4; Element, 1.0_f32);
    reads_back!(Bc4Signed; Element, -1.0_f32);
    reads_back!(Bc5; Element, [1.0_f32, 0.0]);
    reads_back!([f16; 4]; Element, [-65504.0, 65504.0, f32::NEG_INFINITY, 0.0]);
    reads_back!(Bc6h; Element, [0.0_f32, 65504.0, 2.5, 1.0]);
    reads_back!(Bc6hSigned; Element, [-65504.0_f32, 65504.0, -2.5, 1.0]);
    Ok(())
}

#[test]
#[ignore = "needs a GPU"]
fn the_default_border_of_bc6h_is_opaque() -> Result<()> {
    let stream = &gpu();
    let probe = Probe::texture(stream.context(), ShapeKind::D2, Fetch::Plain);
    let array = CudaArray::<Bc6h, D2>::zeros(stream, [4, 4])?;
    let found = read_both!(stream, probe, bordered!(Bc6h, Element).set_array(&array), [at(&[-3.0, 0.5])]);
    assert_eq!(found[0].map(f32::from_bits), [0.0, 0.0, 0.0, 1.0]);
    Ok(())
}
