//! The run-time refusals that need a device, and the device's own limits.

use texref::descriptor::{Axis, ShapeKind};
use texref::prelude::*;
use texref::{Error, Result};

use crate::support::gpu;
use crate::support::probe::{self, Fetch, Probe, at, floats};

#[test]
#[ignore = "needs a GPU"]
fn limits_come_from_the_device_and_the_driver_agrees_at_each() -> Result<()> {
    let stream = &gpu();
    macro_rules! at_limit {
        ($storage:ty, $axis:ident, |$n:ident| $extent:expr $(, $levels:expr)?) => {{
            let make = |$n: usize| <$storage>::zeros(stream, $extent $(, $levels)?).map(drop);
            let Err(Error::ExtentTooLarge { axis: Axis::$axis, limit, .. }) = make(1 << 24) else {
                panic!("{} has no limit", stringify!($storage, $axis))
            };
            let largest = if Axis::$axis == Axis::Faces { limit / 6 } else { limit };
            assert_eq!(make(largest), Ok(()), "{}", stringify!($storage, $axis));
        }};
    }
    at_limit!(CudaArray<u8, D1>, Width, |n| [n]);
    at_limit!(CudaArray<u8, D1, LoadStore>, Width, |n| [n]);
    at_limit!(CudaArray<u8, D2>, Width, |n| [n, 1]);
    at_limit!(CudaArray<u8, D2, LoadStore>, Height, |n| [1, n]);
    at_limit!(CudaArray<u8, D2, Gather>, Height, |n| [1, n]);
    at_limit!(CudaArray<u8, D3>, Height, |n| [1, n, 1]);
    at_limit!(CudaArray<u8, D1Layered>, Layers, |n| [1, n]);
    at_limit!(CudaArray<u8, D2Layered, LoadStore>, Layers, |n| [1, 1, n]);
    at_limit!(CudaArray<u8, CubeLayered>, Faces, |n| [1, n]);
    at_limit!(CudaMipmappedArray<u8, D1>, Width, |n| [n], Levels::Full);
    at_limit!(CudaMipmappedArray<u8, D2>, Height, |n| [1, n], Levels::Full);
    at_limit!(CudaPitched<u8>, Width, |n| [n, 1]);
    at_limit!(CudaPitched<u8>, Height, |n| [1, n]);
    assert_eq!(CudaArray::<u8, D2Layered>::zeros(stream, [7500, 7500, 2])?.extent(), [7500, 7500, 2]);
    assert_eq!(CudaArray::<u8, D3>::zeros(stream, [1, 1, 20000])?.extent(), [1, 1, 20000]);
    Ok(())
}

#[test]
#[ignore = "needs a GPU"]
fn storage_and_views_run_the_checks() -> Result<()> {
    let stream = &gpu();
    assert_eq!(
        CudaArray::<f32, D2>::zeros(stream, [0, 4]).unwrap_err(),
        Error::EmptyExtent { axis: Axis::Width }
    );
    let chain = |levels| CudaMipmappedArray::<f32, D2>::zeros(stream, [4, 4], levels);
    assert_eq!(chain(9).unwrap_err(), Error::LevelCount { value: 9, limit: 3 });
    let mut chain = chain(3)?;
    assert_eq!(chain.level(3).unwrap_err(), Error::NoSuchLevel { level: 3, levels: 3 });
    assert_eq!(chain.split_levels(1, 1).unwrap_err(), Error::SameLevel { level: 1 });

    let base =
        texture!(<f32, D2>).set_coords(Normalized).set_mipmap_filter_mode(Point).set_mipmapped_array(&chain);
    assert!(matches!(base.set_max_anisotropy(99).object(stream), Err(Error::OptionOutOfRange { .. })));
    assert!(matches!(
        base.set_mipmap_level_bias(f32::NAN).object(stream),
        Err(Error::OptionOutOfRange { .. })
    ));
    let mut reference = TextureRef::create(stream.context())?;
    let reversed = base.set_mipmap_level_clamp(5.0, 1.0).bind(stream, &mut reference).unwrap_err();
    assert_eq!(reversed, Error::ReversedLevelClamp { min: 5.0, max: 1.0 });
    assert!(matches!(texref::context(4096), Err(Error::NoDevice { ordinal: 4096, .. })));
    Ok(())
}

#[test]
#[ignore = "needs a GPU"]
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
#[ignore = "needs a GPU"]
fn a_new_array_at_an_old_address_is_bound_afresh() -> Result<()> {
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

#[test]
#[ignore = "needs a GPU"]
fn a_foreign_array_must_be_what_its_type_says() -> Result<()> {
    let stream = &gpu();
    let owner = CudaArray::<u16, D2>::from_slice(stream, [2, 1], &[7, 8])?;
    macro_rules! adopt {
        ($($parameter:ty),*) => {
            // SAFETY: `owner` outlives the result, and is idle.
            unsafe { CudaArray::<$($parameter),*>::from_raw(stream.context(), owner.cu_array()) }
        };
    }
    assert!(matches!(adopt!(i16, D2), Err(Error::ForeignArray { property: "texel type", .. })));
    assert!(matches!(adopt!(u16, D1), Err(Error::ForeignArray { property: "shape", .. })));
    assert!(matches!(adopt!(u16, D2, Gather), Err(Error::ForeignArray { property: "usage", .. })));
    assert_eq!(adopt!(u16, D2)?.to_vec(stream)?, [7, 8]);
    assert_eq!(owner.to_vec(stream)?, [7, 8]);
    Ok(())
}
