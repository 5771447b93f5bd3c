//! Every shape, texel type and kind of storage returns the right texels, with odd and unequal extents.

use std::collections::HashMap;
use std::sync::Arc;

use test_support::probe::{self, Fetch, Probe, Query};
use test_support::{distinct, gpu, read_both, size_of_extent};
use texref::descriptor::ShapeKind;
use texref::markers::Scalar;
use texref::prelude::*;
use texref::{ArrayShape, Shape};

macro_rules! for_every_texel {
    ($check:ident $(::<$shape:ty>)?, $arguments:tt) => {
        for_every_texel!(@ $check, [$($shape)?], $arguments, u8 i8 u16 i16 u32 i32 f16 f32)
    };
    (@ $check:ident, $shape:tt, $arguments:tt, $($scalar:ty)*) => {{$(
        for_every_texel!(@one $check, $shape, $arguments, $scalar);
        for_every_texel!(@one $check, $shape, $arguments, [$scalar; 2]);
        for_every_texel!(@one $check, $shape, $arguments, [$scalar; 4]);
    )*}};
    (@one $check:ident, [$($shape:ty)?], $arguments:tt, $texel:ty) => { $check::<$texel $(, $shape)?> $arguments };
}

macro_rules! shapes {
    ($($name:ident: $shape:ty, $extent:expr;)*) => {$(
        #[test]
        #[ignore = "needs a GPU"]
        fn $name() {
            let stream = &gpu();
            let probe = |fetch| Probe::texture(stream.context(), <$shape>::KIND, fetch);
            let (plain, level, mut surfaces) = (probe(Fetch::Plain), probe(Fetch::Level), HashMap::new());
            for_every_texel!(array::<$shape>, (stream, &plain, $extent));
            for_every_texel!(mip_chain::<$shape>, (stream, &level, &plain, $extent));
            for_every_texel!(surface::<$shape>, (stream, &mut surfaces, $extent));
        }
    )*};
}
shapes! {
    d1: D1, [13];
    d2: D2, [7, 5];
    d3: D3, [5, 3, 7];
    d1_layered: D1Layered, [7, 3];
    d2_layered: D2Layered, [7, 5, 3];
    cube: Cube, [5];
    cube_layered: CubeLayered, [5, 3];
}

#[test]
#[ignore = "needs a GPU"]
fn linear_memory() {
    let stream = &gpu();
    let probe = |shape| Probe::texture(stream.context(), shape, Fetch::Plain);
    let (image, row) = (probe(ShapeKind::D2), probe(ShapeKind::Buffer));
    for_every_texel!(pitched, (stream, &image));
    for_every_texel!(buffer, (stream, &row));
}

fn array<T: Texel, S: ArrayShape>(stream: &Arc<CudaStream>, probe: &Probe, extent: S::Extent) {
    let queries = centres(S::KIND, extent.as_ref(), None);
    let texels = distinct::<T>(queries.len(), 0);
    let array = CudaArray::<T, S>::from_slice(stream, extent, &texels).unwrap();
    assert_eq!((array.extent(), array.to_vec(stream).unwrap()), (extent, texels.clone()));
    assert_texels(&array, &read_both!(stream, probe, texture!(<T, S>).set_array(&array), &queries), &texels);
}

fn mip_chain<T: Texel, S: ArrayShape>(
    stream: &Arc<CudaStream>,
    probe: &Probe,
    plain: &Probe,
    extent: S::Extent,
) {
    let mut chain = CudaMipmappedArray::<T, S>::zeros(stream, extent, Levels::Full).unwrap();
    assert!(chain.level_count() >= 3);
    let (mut queries, mut texels) = (Vec::new(), Vec::new());
    for index in 0..chain.level_count() {
        let level = chain.level_mut(index).unwrap();
        let unnormalized = centres(S::KIND, level.extent().as_ref(), None);
        let values = distinct::<T>(unnormalized.len(), index);
        assert_eq!(level.to_vec(stream).unwrap(), vec![T::zeroed(); values.len()]);
        // A view from before the write must leave nothing behind.
        drop(texture!(<T, S>).set_array(&*level).object(stream).unwrap());
        level.copy_from(stream, &values).unwrap();
        let as_array = texture!(<T, S>).set_array(&*level);
        assert_texels(&&*level, &read_both!(stream, plain, as_array, &unnormalized), &values);
        queries.extend(centres(S::KIND, level.extent().as_ref(), Some(index)));
        texels.extend(values);
    }
    let builder =
        texture!(<T, S>).set_coords(Normalized).set_mipmap_filter_mode(Point).set_mipmapped_array(&chain);
    assert_texels(&chain, &read_both!(stream, probe, builder, &queries), &texels);
}

fn surface<T: Texel, S: ArrayShape>(
    stream: &Arc<CudaStream>,
    probes: &mut HashMap<usize, Probe>,
    extent: S::Extent,
) {
    let bytes = size_of::<T>();
    let probe = probes.entry(bytes).or_insert_with(|| Probe::surface(stream.context(), S::KIND, bytes));
    let places = places(S::KIND, extent.as_ref());
    let [first, second, third] = [0, 1, 2].map(|salt| distinct::<T>(places.len(), salt));
    let writes = |texels: &[T]| surface_writes(S::KIND, &places, bytemuck::cast_slice(texels), bytes);
    let assert_held = |old: Vec<[u32; 4]>, texels: &[T]| {
        let old: Vec<u8> =
            old.iter().flat_map(|words| &bytemuck::bytes_of(words)[..bytes]).copied().collect();
        assert!(old == bytemuck::cast_slice::<T, u8>(texels), "{} {:?}", T::FORMAT, S::KIND);
    };
    let mut array = CudaArray::<T, S, LoadStore>::from_slice(stream, extent, &first).unwrap();

    let object = surface!(<T, S>).set_array(&mut array).object(stream).unwrap();
    assert_held(probe::run(stream, &probe.by_object, &object, &writes(&second)), &first);
    let mut reference = probe.surface_ref();
    let binding = surface!(<T, S>).set_array(&mut array).bind(stream, &mut reference).unwrap();
    assert_held(probe::run(stream, &probe.by_reference, &binding, &writes(&third)), &second);
    assert_eq!(array.to_vec(stream).unwrap(), third);
}

fn pitched<T: Texel>(stream: &Arc<CudaStream>, probe: &Probe) {
    let (extent, pitch) = ([7, 5], 32);
    let (queries, texels) = (centres(ShapeKind::D2, &extent, None), distinct::<T>(35, 0));
    let image = CudaPitched::from_slice(stream, extent, &texels).unwrap();
    assert_eq!(image.to_vec(stream).unwrap(), texels);
    assert_texels(
        &image,
        &read_both!(stream, probe, texture!(<T, D2>).set_address_2d(&image), &queries),
        &texels,
    );

    let padded = distinct::<T>(4 * pitch + 7, 1);
    let slice = stream.clone_htod(&padded).unwrap();
    let view = slice.as_pitched(extent, Pitch::Texels(pitch)).unwrap();
    let rows: Vec<T> = padded.chunks(pitch).flat_map(|row| &row[..7]).copied().collect();
    assert_texels(
        &view,
        &read_both!(stream, probe, texture!(<T, D2>).set_address_2d(&view), &queries),
        &rows,
    );
}

fn buffer<T: Texel>(stream: &Arc<CudaStream>, probe: &Probe) {
    let (queries, texels): (Vec<_>, _) = ((0..37).map(probe::index).collect(), distinct::<T>(37, 0));
    let slice = stream.clone_htod(&texels).unwrap();
    assert_texels(
        &"slice",
        &read_both!(stream, probe, texture!(<T, Buffer>).set_address(&slice), &queries),
        &texels,
    );
}

fn assert_texels<T: Texel>(storage: &dyn std::fmt::Debug, results: &[[u32; 4]], texels: &[T]) {
    assert_eq!(results.len(), texels.len());
    for (index, (words, texel)) in results.iter().zip(texels).enumerate() {
        let expected: Vec<_> = texel.channels().iter().map(|channel| channel.to_word()).collect();
        assert_eq!(words[..expected.len()], expected, "texel {index} of {storage:?}");
    }
}

fn places(shape: ShapeKind, extent: &[usize]) -> Vec<[usize; 3]> {
    let [width, height, depth] = size_of_extent(shape, extent);
    (0..width * height * depth).map(|i| [i % width, i / width % height, i / width / height]).collect()
}

/// A fetch at the centre of each texel, in the order of storage. With a level, the coordinates are normalized.
fn centres(shape: ShapeKind, extent: &[usize], level: Option<usize>) -> Vec<Query> {
    let (size, lod) = (size_of_extent(shape, extent), level.unwrap_or(0) as f32);
    let centre = |place: [usize; 3]| {
        let fraction = [0, 1, 2].map(|axis| (place[axis] as f32 + 0.5) / size[axis] as f32);
        if shape.is_cube() {
            let (s, t) = (2.0 * fraction[0] - 1.0, 2.0 * fraction[1] - 1.0);
            let faces =
                [[1.0, -t, -s], [-1.0, -t, s], [s, 1.0, t], [s, -1.0, -t], [s, -t, 1.0], [-s, -t, -1.0]];
            return probe::query(shape.is_layered().then_some(place[2] / 6), &faces[place[2] % 6], lod);
        }
        let coords = if level.is_some() { fraction } else { place.map(|index| index as f32 + 0.5) };
        probe::query(shape.is_layered().then_some(place[2]), &coords[..shape.rank()], lod)
    };
    places(shape, extent).into_iter().map(centre).collect()
}

fn surface_writes(shape: ShapeKind, places: &[[usize; 3]], texels: &[u8], bytes: usize) -> Vec<Query> {
    let write = |(&[x, y, z], texel): (&[usize; 3], &[u8])| {
        let place = if shape.is_layered() || shape.is_cube() { [z, x * bytes, y] } else { [x * bytes, y, z] };
        let mut query = Query::default();
        query[..3].copy_from_slice(&place.map(|index| index as u32));
        bytemuck::cast_slice_mut(&mut query[4..])[..bytes].copy_from_slice(texel);
        query
    };
    places.iter().zip(texels.chunks(bytes)).map(write).collect()
}
