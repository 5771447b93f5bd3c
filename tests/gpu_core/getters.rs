//! Each getter, checked against what was set.

use texref::cudarc::driver::{DevicePtr, sys};
use texref::descriptor::{Resource, ShapeKind};
use texref::prelude::*;
use texref::{BorderValue, CoordMode, ReadMode};

use crate::support::gpu;
use crate::support::probe::{self, Fetch, Probe, at, floats};

texture! {
    Everything<[u8; 4], D3> {
        coords: Normalized,
        address_mode: (Wrap, Border, Mirror),
        filter_mode: Linear,
        read_mode: Srgb,
        mipmap_filter_mode: Linear,
        border_color: [0.25, 0.5, 0.75, 1.0],
        mipmap_level_bias: -0.5,
        mipmap_level_clamp: (1.0, 2.5),
        max_anisotropy: 8,
    }
    Plain<f32, D2>;
}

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

#[test]
#[ignore = "needs a GPU"]
fn a_created_reference_reads_back_every_setting() -> texref::Result<()> {
    let stream = &gpu();
    let mut reference = TextureRef::create(stream.context())?;
    assert_eq!((reference.address()?, reference.array()?, reference.mipmapped_array()?), (None, None, None));
    let chain = CudaMipmappedArray::<[u8; 4], D3>::zeros(stream, [8, 8, 8], Levels::Full)?;
    let bound = Everything::bind(stream, &chain, &mut reference)?;
    assert_eq!(bound.mipmapped_array()?, Some(chain.cu_mipmapped_array()));
    assert_eq!(bound.format()?, <[u8; 4]>::FORMAT);
    assert_eq!(bound.address_mode()?, [AddressMode::Wrap, AddressMode::Border, AddressMode::Mirror]);
    assert_eq!((bound.filter_mode()?, bound.mipmap_filter_mode()?), (FilterMode::Linear, FilterMode::Linear));
    assert_eq!((bound.coords()?, bound.read_mode()?), (CoordMode::Normalized, ReadMode::Srgb));
    assert_eq!((bound.mipmap_level_bias()?, bound.mipmap_level_clamp()?), (-0.5, (1.0, 2.5)));
    assert_eq!(bound.max_anisotropy()?, 8);
    assert_eq!(bound.border_color()?, BorderValue::Floats([0.25, 0.5, 0.75, 1.0]));

    let array = CudaArray::<[i16; 2], D1>::zeros(stream, [3])?;
    let signed = texture!(<[i16; 2], D1>).set_address_mode(UnnormalizedBorder).set_border_color([-3, 4]);
    let bound = signed.set_array(&array).bind(stream, &mut reference)?;
    assert_eq!(
        (bound.read_mode()?, bound.border_color()?),
        (ReadMode::Element, BorderValue::Signed([-3, 4, 0, 0]))
    );
    reference.destroy()
}

#[test]
#[ignore = "needs a GPU"]
fn created_references_are_destroyed_on_drop() -> texref::Result<()> {
    let stream = &gpu();
    let create = || TextureRef::create(stream.context()).map(|reference| reference.cu_texref().addr());
    let handles: std::collections::HashSet<_> = (0..1000).map(|_| create()).collect::<texref::Result<_>>()?;
    assert!(handles.len() < 100, "{} different handles: none were freed for reuse", handles.len());
    Ok(())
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
fn a_texture_object_reads_back_its_memory_and_sampler() -> texref::Result<()> {
    let stream = &gpu();
    let chain = CudaMipmappedArray::<[u8; 4], D3>::zeros(stream, [8, 8, 8], Levels::Full)?;
    let object = Everything::object(stream, &chain)?;
    assert_eq!(object.resource()?, Resource::MipmappedArray(chain.cu_mipmapped_array()));
    let state = object.sampler()?;
    assert_eq!(state.address, [AddressMode::Wrap, AddressMode::Border, AddressMode::Mirror]);
    assert_eq!(
        (state.filter, state.mipmap_filter, state.max_anisotropy),
        (FilterMode::Linear, FilterMode::Linear, 8)
    );
    assert_eq!(
        (state.flags.coords(), state.flags.read_mode(u8::FORMAT)),
        (CoordMode::Normalized, ReadMode::Srgb)
    );
    assert_eq!((state.level_bias, state.level_clamp), (-0.5, [1.0, 2.5]));
    assert_eq!(state.border_color.map(f32::from_bits), [0.25, 0.5, 0.75, 1.0]);

    let (array, image) =
        (CudaArray::<f32, D2>::zeros(stream, [3, 2])?, CudaPitched::<f32>::zeros(stream, [3, 2])?);
    assert_eq!(Plain::object(stream, &array)?.resource()?, Resource::Array(array.cu_array()));
    let (address, format, pitch) = (image.cu_device_ptr(), f32::FORMAT, image.pitch());
    assert_eq!(
        Plain::object(stream, &image)?.resource()?,
        Resource::Pitched { address, format, extent: [3, 2], pitch }
    );
    let slice = stream.alloc_zeros::<f32>(5)?;
    let object = texture!(<f32, Buffer>).set_address(&slice).object(stream)?;
    assert_eq!(
        object.resource()?,
        Resource::Linear { address: slice.device_ptr(stream).0, format, bytes: 20 }
    );
    Ok(())
}

#[test]
#[ignore = "needs a GPU"]
fn surfaces_read_back_their_array() -> texref::Result<()> {
    let stream = &gpu();
    let mut array = CudaArray::<f32, D2, LoadStore>::zeros(stream, [3, 2])?;
    let (handle, mut reference) =
        (array.cu_array(), Probe::surface(stream.context(), ShapeKind::D2, 4).surface_ref());
    assert_eq!(reference.array()?, None);
    assert_eq!(
        surface!(<f32, D2>).set_array(&mut array).bind(stream, &mut reference)?.array()?,
        Some(handle)
    );
    assert_eq!(
        surface!(<f32, D2>).set_array(&mut array).object(stream)?.resource()?,
        Resource::Array(handle)
    );
    Ok(())
}

#[test]
#[ignore = "needs a GPU"]
fn storage_keeps_its_objects_and_destroys_them_with_itself() -> texref::Result<()> {
    let stream = &gpu();
    let mut array = CudaArray::<f32, D2, LoadStore>::zeros(stream, [3, 2])?;
    let mut handles = || -> texref::Result<_> {
        let texture = Plain::object(stream, &array)?.cu_tex_object();
        Ok((texture, surface!(<f32, D2>).set_array(&mut array).object(stream)?.cu_surf_object()))
    };
    let (texture, surface) = handles()?;
    assert_eq!(handles()?, (texture, surface));
    let are_alive = || {
        let mut desc = std::mem::MaybeUninit::uninit();
        // SAFETY: the driver looks each handle up, and refuses one that it does not know.
        let texture = unsafe { sys::cuTexObjectGetResourceDesc(desc.as_mut_ptr(), texture) };
        // SAFETY: as above.
        let surface = unsafe { sys::cuSurfObjectGetResourceDesc(desc.as_mut_ptr(), surface) };
        (texture.result().is_ok(), surface.result().is_ok())
    };
    assert_eq!(are_alive(), (true, true));
    drop(array);
    assert_eq!(are_alive(), (false, false));
    Ok(())
}
