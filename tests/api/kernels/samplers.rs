//! Objects whose sampler differs from the declaration that they are passed for.

use std::any::type_name;
use std::sync::Arc;

use test_support::{blocks, gpu};
use texref::launch::{Input, TableInput};
use texref::prelude::*;
use texref::{Error, ReadMode, Result};

texture! {
    Scaled<[u8; 4], D1> { read_mode: NormalizedFloat }
    Photo<[u8; 4], D1> { read_mode: Srgb }
    Light<[f32; 4], D1>;
    Nearest<f32, D1> { coords: Normalized }
    Smooth<f32, D1> { coords: Normalized, filter_mode: Linear }
    Sky<f32, Cube> { coords: Normalized }
}
surface! { Canvas<[u8; 4], D1>; }
kernels! {
    Kernels from "tests/kernels/samplers.ptx" {
        fn copy_values(src: &Scaled, dst: &mut Canvas);
        fn copy_light(src: &Photo, dst: &mut Canvas);
        fn fetch(src: &Nearest, out: &mut [f32]);
        fn fetch_first(all: &TextureTable<Nearest>, out: &mut [f32]);
    }
}

const GREY: [u8; 4] = [128; 4];
/// So wide that a normalized coordinate misses some centres.
const WIDTH: usize = 7680;

fn grey(stream: &Arc<CudaStream>) -> Result<CudaArray<[u8; 4], D1>> {
    CudaArray::from_slice(stream, [1], &[GREY])
}

fn stripes(stream: &Arc<CudaStream>) -> Result<CudaArray<f32, D1>> {
    CudaArray::from_slice(stream, [WIDTH], &(0..WIDTH).map(|x| (x % 2) as f32).collect::<Vec<_>>())
}

fn copy_values(stream: &Arc<CudaStream>, src: &impl Input<Scaled>) -> Result<[u8; 4]> {
    let mut dst = CudaArray::<[u8; 4], D1, LoadStore>::zeros(stream, [1])?;
    // SAFETY: it writes one texel.
    unsafe { Kernels::load(stream.context())?.copy_values(stream, blocks([1; 3]), src, &mut dst) }?;
    Ok(dst.to_vec(stream)?[0])
}

fn copy_light(stream: &Arc<CudaStream>, src: &impl Input<Photo>) -> Result<[u8; 4]> {
    let mut dst = CudaArray::<[u8; 4], D1, LoadStore>::zeros(stream, [1])?;
    // SAFETY: it writes one texel.
    unsafe { Kernels::load(stream.context())?.copy_light(stream, blocks([1; 3]), src, &mut dst) }?;
    Ok(dst.to_vec(stream)?[0])
}

fn count_wrong(found: Vec<f32>) -> usize {
    found.into_iter().enumerate().filter(|&(x, texel)| texel != (x % 2) as f32).count()
}

/// How many texels `fetch` gets wrong.
fn fetch(stream: &Arc<CudaStream>, src: &impl Input<Nearest>) -> Result<usize> {
    let mut out = stream.alloc_zeros(WIDTH)?;
    // SAFETY: there is one block for each element of `out`.
    unsafe { Kernels::load(stream.context())?.fetch(stream, blocks([WIDTH, 1, 1]), src, &mut out) }?;
    Ok(count_wrong(stream.clone_dtoh(&out)?))
}

fn fetch_first(stream: &Arc<CudaStream>, all: &impl TableInput<Nearest>) -> Result<usize> {
    let mut out = stream.alloc_zeros(WIDTH)?;
    // SAFETY: there is one block for each element of `out`.
    unsafe { Kernels::load(stream.context())?.fetch_first(stream, blocks([WIDTH, 1, 1]), all, &mut out) }?;
    Ok(count_wrong(stream.clone_dtoh(&out)?))
}

/// What `$run` gives for an owned texture, for its object, and for its untracked handle.
macro_rules! each_way {
    ($run:ident($stream:ident, $owned:expr)) => {{
        let owned = $owned;
        // SAFETY: the texture outlives the launch, which `$run` waits for.
        let untracked = unsafe { owned.untracked() }?;
        [$run($stream, &owned), $run($stream, &owned.object($stream)?), $run($stream, &untracked)]
    }};
}

fn thrice<T: Clone>(outcome: Result<T>) -> [Result<T>; 3] {
    [outcome.clone(), outcome.clone(), outcome]
}

fn mismatch<D>(declared: ReadMode, found: ReadMode) -> Error {
    Error::ReadModeMismatch { declaration: type_name::<D>(), declared, found }
}

fn blends() -> Error {
    Error::FilterMismatch { declaration: type_name::<Nearest>() }
}

#[test]
#[ignore = "needs a GPU"]
fn srgb_and_normalized_float_do_not_stand_in_for_each_other() -> Result<()> {
    let stream = &gpu();
    let too_dark = mismatch::<Scaled>(ReadMode::NormalizedFloat, ReadMode::Srgb);
    assert_eq!(each_way!(copy_values(stream, Photo::owned(grey(stream)?)?)), thrice(Err(too_dark)));
    let too_bright = mismatch::<Photo>(ReadMode::Srgb, ReadMode::NormalizedFloat);
    assert_eq!(each_way!(copy_light(stream, Scaled::owned(grey(stream)?)?)), thrice(Err(too_bright)));

    assert_eq!(each_way!(copy_values(stream, Scaled::owned(grey(stream)?)?)), thrice(Ok(GREY)));
    assert_eq!(each_way!(copy_light(stream, Photo::owned(grey(stream)?)?)), thrice(Ok(GREY)));
    let floats = || Light::owned(CudaArray::<_, D1>::from_slice(stream, [1], &[[0.2_f32; 4]])?);
    assert_eq!(each_way!(copy_values(stream, floats()?)), thrice(Ok([51; 4])));
    assert_eq!(each_way!(copy_light(stream, floats()?)), thrice(Ok([124, 124, 124, 51])));
    Ok(())
}

#[test]
#[ignore = "needs a GPU"]
fn linear_does_not_stand_in_for_a_normalized_point() -> Result<()> {
    let stream = &gpu();
    assert_eq!(each_way!(fetch(stream, Smooth::owned(stripes(stream)?)?)), thrice(Err(blends())));
    assert_eq!(each_way!(fetch(stream, Nearest::owned(stripes(stream)?)?)), thrice(Ok(0)));
    Ok(())
}

#[test]
#[ignore = "needs a GPU"]
fn a_table_checks_each_way_into_a_slot() -> Result<()> {
    let stream = &gpu();
    let (point, linear) = (|| Nearest::owned(stripes(stream)?), || Smooth::owned(stripes(stream)?));
    let made = TextureTable::<Nearest>::new(stream, [linear()?, point()?]);
    assert_eq!(made.and_then(|table| fetch_first(stream, &table)), Err(blends()));

    let mut table = TextureTable::<Nearest>::new(stream, [point()?])?;
    assert_eq!(table.replace(stream, 0, linear()?).unwrap_err(), blends());
    assert_eq!(fetch_first(stream, &table), Ok(0));

    *table.slot_mut(stream, 0)? = linear()?;
    assert_eq!(fetch_first(stream, &table), Err(blends()));
    assert_eq!(table.view(stream).unwrap_err(), blends());
    table.replace(stream, 0, point()?)?;
    assert_eq!(fetch_first(stream, &table), Ok(0));
    Ok(())
}

#[test]
#[ignore = "needs a GPU"]
fn samplers_mix_where_no_method_relies_on_them() -> Result<()> {
    let stream = &gpu();
    let filters = [Nearest::owned(stripes(stream)?)?, Smooth::owned(stripes(stream)?)?];
    assert_eq!(TextureTable::<Smooth>::new(stream, filters)?.len(), 2);
    let read_modes = [Scaled::owned(grey(stream)?)?, Photo::owned(grey(stream)?)?];
    assert_eq!(TextureTable::<Light, _>::new(stream, read_modes)?.len(), 2);
    let cube = Sky::builder().set_filter_mode(Linear).owned(CudaArray::<f32, Cube>::zeros(stream, [2])?)?;
    assert_eq!(TextureTable::<Sky>::new(stream, [cube])?.len(), 1);
    Ok(())
}
