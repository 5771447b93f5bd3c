//! What kernels read through one reference, as it is bound again and again.

use test_support::gpu;
use test_support::probe::{self, Fetch, Probe, at, floats};
use texref::cudarc::driver::DevicePtr;
use texref::descriptor::ShapeKind;
use texref::prelude::*;

texture! { Plain<f32, D2>; }

/// All that a reference holds but its memory and format.
fn sampler<Origin>(
    reference: &TextureRef<Origin>,
) -> texref::Result<impl PartialEq + std::fmt::Debug + use<Origin>> {
    Ok((
        (
            reference.address_mode()?,
            reference.filter_mode()?,
            reference.flags()?,
            reference.max_anisotropy()?,
        ),
        (reference.mipmap_filter_mode()?, reference.mipmap_level_bias()?, reference.mipmap_level_clamp()?),
        reference.border_color()?,
    ))
}

/// A `D2` probe and a `Buffer` probe that see the one reference `it`.
fn image_and_index_kernels(stream: &CudaStream) -> texref::Result<(CudaFunction, CudaFunction)> {
    let access = |shape| probe::texture_access(shape, Fetch::Plain);
    let by_index = probe::module(".texref", &access(ShapeKind::Buffer)).replace("by_", "index_by_");
    let source =
        probe::module(".texref", &access(ShapeKind::D2)) + &by_index[by_index.find(".visible").unwrap()..];
    let module = stream.context().load_module(source.into())?;
    Ok((module.load_function("by_reference")?, module.load_function("index_by_reference")?))
}

#[test]
#[ignore = "needs a GPU"]
fn one_reference_changes_format_between_any_two_kinds_of_memory() -> texref::Result<()> {
    let stream = &gpu();
    let (image_kernel, index_kernel) = image_and_index_kernels(stream)?;
    let mut reference = TextureRef::from_function(&image_kernel, "it")?;
    // Reads the second texel, and then outside the memory.
    macro_rules! check {
        ($kind:expr, $texel:ty, $texels:expr, $border:expr, $expected:expr) => {{
            let [second, border]: [u32; 2] = $expected;
            let array = CudaArray::<$texel, D2>::from_slice(stream, [2, 1], &$texels)?;
            let (image, slice) = (CudaPitched::from_slice(stream, [2, 1], &$texels)?, stream.clone_htod(&$texels)?);
            let flat = texture!(<$texel, D2>).set_address_mode(UnnormalizedBorder).set_border_color($border);
            let (places, indices) = ([at(&[1.5, 0.5]), at(&[9.5, 0.5])], [1, 9000].map(probe::index));
            let (read, outside) = match $kind {
                "array" => {
                    let bound = flat.set_array(&array).bind(stream, &mut reference)?;
                    (probe::run(stream, &image_kernel, &bound, &places), border)
                }
                "pitched" => {
                    let bound = flat.set_address_2d(&image).bind(stream, &mut reference)?;
                    (probe::run(stream, &image_kernel, &bound, &places), border)
                }
                _ => {
                    let bound = texture!(<$texel, Buffer>).set_address(&slice).bind(stream, &mut reference)?;
                    (probe::run(stream, &index_kernel, &bound, &indices), 0)
                }
            };
            assert_eq!(([read[0][0], read[1][0]], reference.format()?), ([second, outside], <$texel>::FORMAT));
        }};
    }
    let kinds = ["array", "pitched", "linear"];
    for (first, second) in kinds.into_iter().flat_map(|first| kinds.map(|second| (first, second))) {
        println!("{first}, then {second}");
        check!(first, [f32; 4], [[1.0_f32; 4], [2.0; 4]], [3.0_f32; 4], [2.0, 3.0].map(f32::to_bits));
        check!(second, u8, [10_u8, 11], 12_u8, [11, 12]);
    }
    Ok(())
}

#[test]
#[ignore = "needs a GPU"]
fn one_reference_goes_through_every_kind_of_memory_with_nothing_left_over() -> texref::Result<()> {
    let stream = &gpu();
    let (image_kernel, index_kernel) = image_and_index_kernels(stream)?;
    let mut reference = TextureRef::from_function(&image_kernel, "it")?;

    let array = CudaArray::<f32, D2>::from_slice(stream, [2, 1], &[1.0, 2.0])?;
    let image = CudaPitched::from_slice(stream, [2, 1], &[3.0_f32, 4.0])?;
    let slice = stream.clone_htod(&[5.0_f32, 6.0])?;
    let chain =
        CudaMipmappedArray::<[u8; 4], D2>::from_levels(stream, [2, 1], &[&[[0; 4]; 2][..], &[[255; 4]]])?;
    let defaults = sampler(&*Plain::bind(stream, &array, &mut reference)?)?;
    let outside = [at(&[7.25, 0.5])];

    for kind in ["array", "pitched", "linear", "array"] {
        let busy = texture!(<[u8; 4], D2>).set_coords(Normalized).set_address_mode((Wrap, Border));
        let busy =
            busy.set_filter_mode(Linear).set_read_mode(Srgb).set_border_color([1.0; 4]).set_max_anisotropy(4);
        let busy =
            busy.set_mipmap_filter_mode(Linear).set_mipmap_level_bias(0.5).set_mipmap_level_clamp(1.0, 1.0);
        let bound = busy.set_mipmapped_array(&chain).bind(stream, &mut reference)?;
        assert_eq!(floats(probe::run(stream, &image_kernel, &bound, &outside)), [1.0]);
        assert_eq!(
            (bound.address()?, bound.array()?, bound.mipmapped_array()?),
            (None, None, Some(chain.cu_mipmapped_array()))
        );

        let (read, expected, memory) = match kind {
            "array" => {
                let bound = Plain::bind(stream, &array, &mut reference)?;
                (probe::run(stream, &image_kernel, &bound, &outside), 2.0, (None, Some(array.cu_array())))
            }
            "pitched" => {
                let bound = Plain::bind(stream, &image, &mut reference)?;
                (
                    probe::run(stream, &image_kernel, &bound, &outside),
                    4.0,
                    (Some(image.cu_device_ptr()), None),
                )
            }
            _ => {
                let bound = texture!(<f32, Buffer>).set_address(&slice).bind(stream, &mut reference)?;
                (
                    probe::run(stream, &index_kernel, &bound, &[probe::index(1)]),
                    6.0,
                    (Some(slice.device_ptr(stream).0), None),
                )
            }
        };
        assert_eq!(floats(read), [expected], "{kind}");
        assert_eq!((reference.address()?, reference.array()?), memory, "{kind}");
        assert_eq!((reference.mipmapped_array()?, reference.format()?), (None, f32::FORMAT), "{kind}");
        assert_eq!(sampler(&reference)?, defaults, "{kind}");
    }
    Ok(())
}

#[test]
#[ignore = "needs a GPU"]
fn a_new_array_at_an_old_address_is_bound_afresh() -> texref::Result<()> {
    let stream = &gpu();
    let probe = Probe::texture(stream.context(), ShapeKind::D1, Fetch::Plain);
    let mut reference = probe.texture_ref();
    for width in 1..20 {
        let array = CudaArray::<f32, D1>::from_slice(
            stream,
            [width],
            &(1..=width).map(|x| x as f32).collect::<Vec<_>>(),
        )?;
        let bound = texture!(<f32, D1>).set_array(&array).bind(stream, &mut reference)?;
        assert_eq!(floats(probe::run(stream, &probe.by_reference, &bound, &[at(&[99.0])])), [width as f32]);
    }
    Ok(())
}
