//! Light from an `Srgb` texture, stored again.

use test_support::{blocks, gpu, srgb};
use texref::prelude::*;
use texref::{Error, Result};

/// Pairs of light and its code: both ends of each code's span, and what lies outside 0..1.
fn colours() -> Vec<(f32, u8)> {
    let light_of = |code: f64| srgb::decode(code / 255.0) as f32;
    let spans = (0..=255).flat_map(|code| [-0.49, 0.49].map(|step| (light_of(f64::from(code) + step), code)));
    spans
        .chain([(-1.0, 0), (f32::NAN, 0), (f32::NEG_INFINITY, 0), (7.0, 255), (f32::INFINITY, 255)])
        .collect()
}

/// `$texel` puts a colour and an alpha in their channels.
macro_rules! channels {
    ($($module:ident: $stored:ty, $light:ty, |$colour:ident, $alpha:pat_param| $texel:expr;)*) => {$(
        mod $module {
            use super::*;

            texture! { Photo<$stored, D1> { read_mode: Srgb } }
            surface! { Canvas<$stored, D1>; }
            kernels! {
                Codes from "tests/kernels/srgb.cu" {
                    fn copy(src: &Photo, dst: &mut Canvas);
                    fn encode(#[reference] canvas: &mut Canvas, light: &[$light]);
                }
            }

            #[test]
            #[ignore = "needs NVRTC"]
            fn nvrtc_refuses_the_plain_write() {
                let refusal = Codes::compile(&["-DPLAIN_WRITE"]);
                let is_refused = matches!(&refusal, Err(Error::Compile { log, .. }) if log.contains("use write_srgb"));
                assert!(is_refused, "{:?}", refusal.map(drop));
                assert!(Codes::compile(&[]).unwrap().contains("sust."));
            }

            #[test]
            #[ignore = "needs a GPU"]
            fn every_code_survives_a_copy() -> Result<()> {
                let stream = &gpu();
                let texels: Vec<_> = (0..=255_u8).map(|code| (code, !code)).map(|($colour, $alpha)| $texel).collect();
                let input = CudaArray::<$stored, D1>::from_slice(stream, [256], &texels)?;
                for options in [&[][..], &["--use_fast_math"]] {
                    let codes = Codes::load_with(stream.context(), options)?;
                    let mut output = CudaArray::<$stored, D1, LoadStore>::zeros(stream, [256])?;
                    // SAFETY: there is one block for each texel.
                    unsafe { codes.copy(stream, blocks([256, 1, 1]), &input, &mut output) }?;
                    assert_eq!(output.to_vec(stream)?, texels);
                }
                Ok(())
            }

            #[test]
            #[ignore = "needs a GPU"]
            fn light_rounds_to_the_nearest_code_and_alpha_is_only_scaled() -> Result<()> {
                let (stream, colours) = (&gpu(), colours());
                let light = colours.iter().map(|&(light, _)| (light, 0.2_f32)).map(|($colour, $alpha)| $texel);
                let expected = colours.iter().map(|&(_, code)| (code, 51_u8)).map(|($colour, $alpha)| $texel);
                let (codes, light) = (Codes::load(stream.context())?, stream.clone_htod(&light.collect::<Vec<_>>())?);
                let mut output = CudaArray::<$stored, D1, LoadStore>::zeros(stream, [colours.len()])?;
                // SAFETY: there is one block for each texel and each element of `light`.
                unsafe { codes.encode(stream, blocks([colours.len(), 1, 1]), &mut output, &light) }?;
                assert_eq!(output.to_vec(stream)?, expected.collect::<Vec<_>>());
                Ok(())
            }
        }
    )*};
}
channels! {
    grey: u8, f32, |colour, _| colour;
    grey_and_alpha: [u8; 2], [f32; 2], |colour, alpha| [colour, alpha];
    colour_and_alpha: [u8; 4], [f32; 4], |colour, alpha| [colour, colour, colour, alpha];
}
