//! The `ndarray` feature.

use texref::ndarray::{Array1, Array3, Array4, s};
use texref::prelude::*;
use texref::{Error, Result};

texture! { Volume<i32, D3>; }

/// Each element spells its own z, y and x.
fn volume() -> Array3<i32> {
    Array3::from_shape_fn((2, 3, 4), |(z, y, x)| (100 * z + 10 * y + x) as i32)
}

#[test]
fn a_twin_reverses_the_axes() -> Result<()> {
    let volume = volume();
    let twin = Volume::host_ndarray(&volume)?;
    assert_eq!((twin.extent(), twin.fetch([3, 2, 1])), ([4, 3, 2], 123));
    assert_eq!(twin.to_ndarray(), volume);

    let layers = texture!(<i32, D2Layered>).host_ndarray(&volume)?;
    assert_eq!((layers.fetch([3, 0], 1), layers.to_ndarray()), (103, volume.clone()));
    let plane = volume.slice(s![1, .., ..]);
    let rows = texture!(<i32, D1Layered>).host_ndarray(&plane)?;
    assert_eq!((rows.extent(), rows.fetch([1], 2)), ([4, 3], 121));
    assert_eq!(rows.to_ndarray(), plane);
    Ok(())
}

#[test]
fn a_twin_takes_views_in_any_layout() -> Result<()> {
    let volume = volume();
    let row = Array1::from_vec(vec![1, 2, 3]);
    for view in [volume.t(), volume.slice(s![.., ..;-1, 1..;2]), row.broadcast((2, 2, 3)).unwrap()] {
        assert_eq!(Volume::host_ndarray(&view)?.to_ndarray(), view);
    }
    let large = Array3::from_shape_fn((133, 65, 70), |(z, y, x)| (10_000 * z + 100 * y + x) as i32);
    assert_eq!(Volume::host_ndarray(&large.t())?.to_ndarray(), large.t());
    assert_eq!(Volume::host_ndarray(&volume.t())?.fetch([1, 2, 3]), 123);
    Ok(())
}

#[test]
fn channels_are_the_last_axis() -> Result<()> {
    let volume = volume();
    assert_eq!(texture!(<[i32; 4], D2>).host_ndarray(&volume)?.fetch([2, 1]), [120, 121, 122, 123]);
    let planar = volume.view().permuted_axes([1, 2, 0]);
    assert_eq!(texture!(<[i32; 2], D2>).host_ndarray(&planar)?.fetch([3, 1]), [13, 113]);
    assert_eq!(
        texture!(<[i32; 2], D2>).host_ndarray(&volume).unwrap_err().to_string(),
        "the ndarray's shape is [2, 3, 4], but this D2 of `[i32; 2]` needs [2, 3, 2]; axes run from the slowest to \
         x, then any channels"
    );
    Ok(())
}

#[test]
fn a_cube_has_six_square_faces() -> Result<()> {
    let cubes = Array4::from_shape_fn((2, 6, 3, 3), |(layer, face, ..)| (10 * layer + face) as i32);
    let twin = texture!(<i32, CubeLayered>).host_ndarray(&cubes)?;
    assert_eq!((twin.extent(), twin.sample([0.0, -1.0, 0.0], 1)), ([3, 2], 13));
    assert!(matches!(texture!(<i32, Cube>).host_ndarray(&volume()), Err(Error::NdarrayShape { .. })));
    Ok(())
}

#[test]
fn a_huge_broadcast_is_refused_before_it_is_packed() {
    let one = texref::ndarray::arr0(1_i32);
    let refused = texture!(<i32, D2>).host_ndarray(&one.broadcast((1, 1 << 50)).unwrap()).unwrap_err();
    assert!(matches!(refused, texref::Error::ExtentTooLarge { .. }), "{refused}");
}
