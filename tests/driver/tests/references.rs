//! References: their owners, and each getter against what was set.

use driver_double::record;
use test_support::gpu;
use test_support::probe::{Fetch, Probe};
use texref::cudarc::driver::DevicePtr;
use texref::descriptor::ShapeKind;
use texref::prelude::*;
use texref::{BorderValue, CoordMode, Error, ReadMode, Result};

texture! {
    pub Everything<[u8; 4], D3> {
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
}

#[test]
fn a_created_reference_reads_back_every_setting() -> Result<()> {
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
fn created_references_are_destroyed_on_drop() -> Result<()> {
    let stream = &gpu();
    let create = || TextureRef::create(stream.context()).map(|reference| reference.cu_texref().addr());
    let handles: std::collections::HashSet<_> = (0..1000).map(|_| create()).collect::<Result<_>>()?;
    assert!(handles.len() < 100, "{} different handles: none were freed for reuse", handles.len());
    Ok(())
}

#[test]
fn a_reference_has_one_owner_and_keeps_its_module() -> Result<()> {
    let stream = &gpu();
    let probe = Probe::texture(stream.context(), ShapeKind::D1, Fetch::Plain);
    let find = |name| TextureRef::from_function(&probe.by_object, name);
    assert_eq!(find("other").unwrap_err(), Error::MissingReference { kind: "texture", name: "other".into() });
    assert_eq!(find("it\0other").unwrap_err(), Error::InvalidName { name: "it\0other".into() });
    assert!(matches!(SurfaceRef::from_function(&probe.by_object, "it"), Err(Error::MissingReference { .. })));
    let first = probe.texture_ref();
    assert_eq!(find("it").unwrap_err(), Error::ReferenceOwned { kind: "texture", name: "it".into() });
    // SAFETY: the handle is that of a loaded module.
    let second = unsafe { TextureRef::from_raw(stream.context(), first.cu_texref()) };
    assert!(matches!(second, Err(Error::ReferenceOwned { .. })));
    drop(first);

    let mut reference = find("it")?;
    drop(probe);
    let array = CudaArray::<f32, D1>::zeros(stream, [1])?;
    assert_eq!(
        texture!(<f32, D1>).set_array(&array).bind(stream, &mut reference)?.array()?,
        Some(array.cu_array())
    );
    Ok(())
}

#[test]
fn a_created_reference_is_destroyed_once() -> Result<()> {
    let stream = &gpu();
    let (dropped, destroyed) = (TextureRef::create(stream.context())?, TextureRef::create(stream.context())?);
    for calls in [record(|| destroyed.destroy().unwrap()).1, record(|| drop(dropped)).1] {
        assert_eq!(calls.iter().filter(|&&call| call == "cuTexRefDestroy").count(), 1);
    }
    Ok(())
}

#[test]
fn a_reference_reads_back_linear_memory_and_its_format() -> Result<()> {
    let stream = &gpu();
    let mut reference = Probe::texture(stream.context(), ShapeKind::D2, Fetch::Plain).texture_ref();
    let (image, slice) = (CudaPitched::<f32>::zeros(stream, [2, 1])?, stream.alloc_zeros::<u8>(32)?);
    let bound = texture!(<f32, D2>).set_address_2d(&image).bind(stream, &mut reference)?;
    assert_eq!((bound.address()?, bound.array()?), (Some(image.cu_device_ptr()), None));
    assert_eq!((bound.format()?, bound.filter_mode()?), (f32::FORMAT, FilterMode::Point));

    let (start, shifted) = (slice.device_ptr(stream).0, slice.slice(2..));
    let (bound, offset) =
        texture!(<u8, Buffer>).set_address(&shifted).bind_with_offset(stream, &mut reference)?;
    assert_eq!((bound.address()?, offset, bound.format()?), (Some(start), 2, u8::FORMAT));
    Ok(())
}
