//! Each setter, checked by what a kernel reads through a reference and through an object.

use std::sync::Arc;

use test_support::probe::{self, Fetch, Probe, at, floats, query};
use test_support::{gpu, read_both, srgb};
use texref::descriptor::ShapeKind;
use texref::prelude::*;

fn start(shape: ShapeKind, fetch: Fetch) -> (Arc<CudaStream>, Probe) {
    let stream = gpu();
    let probe = Probe::texture(stream.context(), shape, fetch);
    (stream, probe)
}

/// An 8 × 8 chain whose level `n` is all `10 * (n + 1)`.
fn flat_levels(stream: &Arc<CudaStream>) -> CudaMipmappedArray<f32, D2> {
    let levels = [64, 16, 4, 1].into_iter().zip(1_u8..).map(|(count, n)| vec![f32::from(10 * n); count]);
    CudaMipmappedArray::from_levels(stream, [8, 8], &levels.collect::<Vec<_>>()).unwrap()
}

#[test]
#[ignore = "needs a GPU"]
fn filter_and_coords() {
    let (stream, probe) = &start(ShapeKind::D1, Fetch::Plain);
    let array = CudaArray::<f32, D1>::from_slice(stream, [2], &[0.2, 1.5]).unwrap();
    let base = texture!(<f32, D1>).set_array(&array);
    let read = |results| floats(results).into_iter().map(|x| (x * 1e4).round() / 1e4).collect::<Vec<_>>();
    assert_eq!(read(read_both!(stream, probe, base, [at(&[0.9]), at(&[1.0])])), [0.2, 1.5]);
    assert_eq!(
        read(read_both!(stream, probe, base.set_filter_mode(Linear), [at(&[1.0]), at(&[1.5])])),
        [0.85, 1.5]
    );
    let chosen_later = base.set_filter_mode(FilterMode::Linear).set_coords(Normalized);
    assert_eq!(read(read_both!(stream, probe, chosen_later, [at(&[0.5]), at(&[0.75])])), [0.85, 1.5]);
}

#[test]
#[ignore = "needs a GPU"]
fn each_axis_has_its_own_address_mode() {
    let (stream, probe) = &start(ShapeKind::D3, Fetch::Plain);
    let texels: Vec<f32> = (0..64_u8).map(|i| f32::from(i) + 1.0).collect();
    let volume = CudaArray::<f32, D3>::from_slice(stream, [4, 4, 4], &texels).unwrap();
    let base = texture!(<f32, D3>).set_coords(Normalized).set_array(&volume);
    // One and a half texels past the end of each axis in turn.
    let outside = [at(&[1.375, 0.1, 0.1]), at(&[0.1, 1.375, 0.1]), at(&[0.1, 0.1, 1.375])];
    let mixed = base.set_address_mode((Wrap, Mirror, Clamp));
    assert_eq!(floats(read_both!(stream, probe, mixed, outside)), [2.0, 9.0, 49.0]);
    let mixed = base.set_address_mode((Border, AddressMode::Wrap, Mirror)).set_border_color(-7.0);
    assert_eq!(floats(read_both!(stream, probe, mixed, outside)), [-7.0, 5.0, 33.0]);
    assert_eq!(floats(read_both!(stream, probe, base.set_address_mode(Border), outside)), [0.0; 3]);
}

#[test]
#[ignore = "needs a GPU"]
fn filter_and_address_modes_work_on_pitched_memory() {
    let (stream, probe) = &start(ShapeKind::D2, Fetch::Plain);
    let image = CudaPitched::from_slice(stream, [2, 1], &[1.0_f32, 3.0]).unwrap();
    let wrapped = texture!(<f32, D2>).set_address_2d(&image).set_coords(Normalized).set_address_mode(Wrap);
    assert_eq!(floats(read_both!(stream, probe, wrapped.set_filter_mode(Linear), [at(&[1.0, 0.5])])), [2.0]);
}

#[test]
#[ignore = "needs a GPU"]
fn a_border_has_the_colour_given_in_the_type_that_is_read() {
    let (stream, probe) = &start(ShapeKind::D2, Fetch::Plain);
    let outside = [at(&[-3.0, 0.5])];
    macro_rules! border {
        ($texel:ty, $read:expr, $color:expr) => {{
            let array = CudaArray::<$texel, D2>::zeros(stream, [3, 2]).unwrap();
            let builder = texture!(<$texel, D2>).set_array(&array).set_address_mode(UnnormalizedBorder);
            read_both!(stream, probe, builder.set_read_mode($read).set_border_color($color), outside)[0]
        }};
    }
    assert_eq!(border!([f32; 4], Element, [1.5, -2.0, 3.0, 4.0]).map(f32::from_bits), [1.5, -2.0, 3.0, 4.0]);
    assert_eq!(border!([u8; 4], Element, [1, 2, 3, 255]), [1, 2, 3, 255]);
    assert_eq!(border!(i16, Element, -300)[0].cast_signed(), -300);
    assert_eq!(border!(u32, Element, u32::MAX - 1)[0], u32::MAX - 1);
    assert_eq!(border!(u32, Element, 0x7f80_0001)[0], 0x7f80_0001);
    assert_eq!(
        border!([u8; 4], NormalizedFloat, [0.0, 1.0, 0.2, 1.0]).map(f32::from_bits),
        [0.0, 1.0, 0.2, 1.0]
    );
}

#[test]
#[ignore = "needs a GPU"]
fn a_border_does_not_leak_into_a_missing_axis() {
    let (stream, probe) = &start(ShapeKind::D1, Fetch::Plain);
    let row = CudaArray::<f32, D1>::from_slice(stream, [2], &[4.0, 8.0]).unwrap();
    let builder =
        texture!(<f32, D1>).set_array(&row).set_address_mode(UnnormalizedBorder).set_filter_mode(Linear);
    assert_eq!(floats(read_both!(stream, probe, builder, [at(&[0.5]), at(&[2.0])])), [4.0, 4.0]);
}

#[test]
#[ignore = "needs a GPU"]
fn read_modes_and_format() {
    let (stream, probe) = &start(ShapeKind::D2, Fetch::Plain);
    let image = CudaPitched::from_slice(stream, [1, 1], &[20_u8]).unwrap();
    let (base, centre) = (texture!(<f32, D2>).set_format::<u8>().set_address_2d(&image), [at(&[0.5, 0.5])]);
    assert_eq!(read_both!(stream, probe, base, centre)[0][0], 20);
    assert_eq!(
        floats(read_both!(stream, probe, base.set_read_mode(NormalizedFloat), centre)),
        [20.0 / 255.0]
    );
    assert_eq!(floats(read_both!(stream, probe, base.set_read_mode(AsFloat), centre)), [20.0 / 255.0]);
    let linear_light = srgb::decode(20.0 / 255.0) as f32;
    let decoded = floats(read_both!(stream, probe, base.set_read_mode(Srgb), centre))[0];
    assert!((decoded - linear_light).abs() < 2e-4, "{decoded} is not {linear_light}");
}

#[test]
#[ignore = "needs a GPU"]
fn level_filter_bias_and_clamp() {
    let (stream, probe) = &start(ShapeKind::D2, Fetch::Level);
    let chain = flat_levels(stream);
    let base =
        texture!(<f32, D2>).set_coords(Normalized).set_mipmap_filter_mode(Point).set_mipmapped_array(&chain);
    let levels = [0.0, 1.25, 3.0, 9.0].map(|level| query(None, &[0.5, 0.5], level));
    assert_eq!(floats(read_both!(stream, probe, base, levels)), [10.0, 20.0, 40.0, 40.0]);
    assert_eq!(
        floats(read_both!(stream, probe, base.set_mipmap_filter_mode(Linear), levels)),
        [10.0, 22.5, 40.0, 40.0]
    );
    assert_eq!(
        floats(read_both!(stream, probe, base.set_mipmap_level_bias(1.0), levels)),
        [20.0, 30.0, 40.0, 40.0]
    );
    assert_eq!(floats(read_both!(stream, probe, base.set_mipmap_level_bias(15.0), levels)), [40.0; 4]);
    assert_eq!(floats(read_both!(stream, probe, base.set_mipmap_level_bias(-15.0), levels)), [10.0; 4]);
    assert_eq!(
        floats(read_both!(stream, probe, base.set_mipmap_level_clamp(1.0, 2.0), levels)),
        [20.0, 20.0, 30.0, 30.0]
    );
}

#[test]
#[ignore = "needs a GPU"]
fn anisotropy_keeps_a_long_footprint_sharp() {
    let (stream, probe) = &start(ShapeKind::D2, Fetch::Gradient);
    let chain = flat_levels(stream);
    let base =
        texture!(<f32, D2>).set_coords(Normalized).set_filter_mode(Linear).set_mipmap_filter_mode(Linear);
    let base = base.set_mipmapped_array(&chain);
    // Eight texels by one: level 3 for the long axis, level 0 for the short one.
    let mut footprint = query(None, &[0.5, 0.5], 1.0);
    footprint[5] = 0.125_f32.to_bits();
    let blurred = floats(read_both!(stream, probe, base, [footprint]))[0];
    let sharp = floats(read_both!(stream, probe, base.set_max_anisotropy(16), [footprint]))[0];
    assert!(blurred > 35.0 && sharp < 15.0, "{blurred} without anisotropy, {sharp} with it");
}

#[test]
#[ignore = "needs a GPU"]
fn a_seamless_cube_blends_across_faces() {
    let (stream, probe) = &start(ShapeKind::Cube, Fetch::Plain);
    let mut cube = CudaArray::<f32, Cube>::zeros(stream, [4]).unwrap();
    cube.face_mut(Face::PositiveX).fill(stream, 8.0).unwrap();
    let (base, edge) =
        (texture!(<f32, Cube>).set_filter_mode(Linear).set_array(&cube), [at(&[1.0, 0.0, 0.9999])]);
    assert_eq!(floats(read_both!(stream, probe, base, edge)), [8.0]);
    let seamless = base.set_seamless().object(stream).unwrap();
    assert_eq!(floats(probe::run(stream, &probe.by_object, &seamless, &edge)), [4.0]);
}

#[test]
#[ignore = "needs a GPU"]
fn gather_works_with_both_usages() {
    let (stream, probe) = &start(ShapeKind::D2, Fetch::Gather);
    let (builder, middle) = (texture!(<u32, D2>).set_gather(), [at(&[1.0, 1.0])]);
    let plain = CudaArray::<u32, D2, Gather>::from_slice(stream, [2, 2], &[1, 2, 3, 4]).unwrap();
    assert_eq!(read_both!(stream, probe, builder.set_array(&plain), middle), [[3, 4, 2, 1]]);

    let mut both = CudaArray::<u32, D2, LoadStoreGather>::from_slice(stream, [2, 2], &[1, 2, 3, 4]).unwrap();
    let (writer, target) =
        (Probe::surface(stream.context(), ShapeKind::D2, 4), surface!(<u32, D2>).set_array(&mut both));
    probe::run(stream, &writer.by_object, &target.object(stream).unwrap(), &[[4, 1, 0, 0, 9, 0, 0, 0]]);
    assert_eq!(read_both!(stream, probe, builder.set_array(&both), middle), [[3, 9, 2, 1]]);

    let chain =
        CudaMipmappedArray::<u32, D2, Gather>::from_levels(stream, [2, 2], &[&[1, 2, 3, 4][..], &[5]])
            .unwrap();
    let mipmapped = builder.set_coords(Normalized).set_mipmap_filter_mode(Point).set_mipmapped_array(&chain);
    assert_eq!(read_both!(stream, probe, mipmapped, [at(&[0.5, 0.5])]), [[3, 4, 2, 1]]);
}

#[test]
#[ignore = "needs a GPU"]
fn split_levels_read_one_while_writing_another() {
    let (stream, reader) = &start(ShapeKind::D2, Fetch::Plain);
    let writer = Probe::surface(stream.context(), ShapeKind::D2, 4);
    let mut chain =
        CudaMipmappedArray::<u32, D2, LoadStore>::from_levels(stream, [2, 1], &[&[5, 6][..], &[0]]).unwrap();
    let (large, small) = chain.split_levels(0, 1).unwrap();
    let source = texture!(<u32, D2>).set_array(large).object(stream).unwrap();
    let target = surface!(<u32, D2>).set_array(small).object(stream).unwrap();
    let value = probe::run(stream, &reader.by_object, &source, &[at(&[1.5, 0.5])])[0][0];
    probe::run(stream, &writer.by_object, &target, &[[0, 0, 0, 0, value, 0, 0, 0]]);
    assert_eq!(chain.level(1).unwrap().to_vec(stream).unwrap(), [6]);
}
