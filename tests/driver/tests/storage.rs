//! The run-time refusals that need a device, and the device's own limits.

use test_support::gpu;
use texref::descriptor::Axis;
use texref::prelude::*;
use texref::{Error, Result};

#[test]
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
