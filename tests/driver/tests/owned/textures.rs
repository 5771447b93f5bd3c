//! Textures that own their storage.

use std::sync::Arc;
use std::thread;

use test_support::{capture, gpu, threads};
use texref::prelude::*;
use texref::{Error, Result};

use super::{Kernels, LATE, Material, Row, Target};

type Output = CudaArray<f32, D1, LoadStore>;

struct Scene {
    row: Owned<Row>,
}

fn row(stream: &Arc<CudaStream>, texels: [f32; 3]) -> Result<CudaArray<f32, D1>> {
    CudaArray::from_slice(stream, [3], &texels)
}

/// What `texture` gives between its first and second texel, and its second and third.
fn read(stream: &Arc<CudaStream>, texture: &impl texref::launch::Input<Row>) -> Result<Vec<f32>> {
    let (kernels, mut out) = (Kernels::load(stream.context())?, Output::zeros(stream, [2])?);
    // SAFETY: the kernel checks its index.
    unsafe { kernels.copy_row(stream, threads(2), texture, &mut out, 0) }?;
    out.to_vec(stream)
}

/// A row whose later objects can be evicted, which its first few never are.
fn crowded_row(stream: &Arc<CudaStream>, texels: [f32; 3]) -> Result<CudaArray<f32, D1>> {
    let array = row(stream, texels)?;
    sample_many_ways(stream, &array).map(|()| array)
}

/// Makes far more objects than storage keeps idle. Each reads other values than `Row` does.
fn sample_many_ways(stream: &Arc<CudaStream>, array: &CudaArray<f32, D1>) -> Result<()> {
    let sampler = || Row::builder().set_filter_mode(Linear).set_address_mode(UnnormalizedBorder);
    (0..500_u16).try_for_each(|color| {
        sampler().set_border_color(f32::from(color)).set_array(array).object(stream).map(drop)
    })
}

#[test]
fn it_lives_in_a_struct_and_keeps_its_handle() -> Result<()> {
    let stream = &gpu();
    let mut scene = Scene { row: Row::owned(crowded_row(stream, [1.0, 2.0, 3.0])?)? };
    let handle = scene.row.object(stream)?.cu_tex_object();
    assert_eq!(read(stream, &scene.row)?, [2.0, 3.0]);

    scene.row.copy_from(stream, &[4.0, 5.0, 6.0])?;
    sample_many_ways(stream, &scene.row)?;
    let scene = thread::spawn(move || scene).join().unwrap();
    assert_eq!(scene.row.object(stream)?.cu_tex_object(), handle);
    assert_eq!(read(stream, &scene.row.object(stream)?)?, [5.0, 6.0]);
    assert_eq!(scene.row.into_storage().to_vec(stream)?, [4.0, 5.0, 6.0]);
    Ok(())
}

#[test]
#[ignore = "needs a GPU"]
fn two_samplers_share_one_array() -> Result<()> {
    let stream = &gpu();
    let array = Arc::new(row(stream, [1.0, 2.0, 4.0])?);
    let (point, linear) = (Row::owned(array.clone())?, Row::builder().set_filter_mode(Linear).owned(array)?);
    assert_eq!(read(stream, &point)?, [2.0, 4.0]);
    assert_eq!(read(stream, &linear)?, [1.5, 3.0]);
    Ok(())
}

#[test]
fn replaced_storage_is_what_the_next_launch_reads() -> Result<()> {
    let stream = &gpu();
    let mut texture = Row::owned(row(stream, [1.0, 2.0, 3.0])?)?;
    *texture = row(stream, [7.0, 8.0, 9.0])?;
    assert_eq!(read(stream, &texture)?, [8.0, 9.0]);
    Ok(())
}

#[test]
fn an_untracked_handle_over_replaced_storage_is_never_evicted() -> Result<()> {
    let stream = &gpu();
    let mut texture = Row::owned(row(stream, [1.0, 2.0, 3.0])?)?;
    *texture = crowded_row(stream, [7.0, 8.0, 9.0])?;
    // SAFETY: the texture outlives the launch, which `read` waits for.
    let handle = unsafe { texture.untracked() }?;
    let object = texture.object(stream)?.cu_tex_object();
    sample_many_ways(stream, &texture)?;
    assert_eq!(texture.object(stream)?.cu_tex_object(), object);
    assert_eq!(read(stream, &handle)?, [8.0, 9.0]);
    Ok(())
}

#[test]
fn options_are_checked_at_once() -> Result<()> {
    let chain = CudaMipmappedArray::<f32, D2>::zeros(&gpu(), [4, 4], Levels::Full)?;
    let refused = Material::builder().set_max_anisotropy(99).owned(chain);
    assert!(matches!(refused, Err(Error::OptionOutOfRange { option: "max_anisotropy", .. })));
    Ok(())
}

#[test]
fn a_graph_sees_each_rewrite_and_views_order_its_replays() -> Result<()> {
    let (stream, other) = (&gpu(), &gpu());
    let kernels = Kernels::load(stream.context())?;
    let (mut texture, mut out) = (Row::owned(row(stream, [0.0; 3])?)?, Output::zeros(stream, [2])?);
    // SAFETY: the texture and the array outlive the graph, and views order each replay.
    let from = unsafe { texture.untracked() }?;
    // SAFETY: as above.
    let mut to = unsafe { Target::object(stream, &mut out)?.untracked() };
    let graph = capture(stream, || {
        // SAFETY: the kernel checks its index.
        let tracked = unsafe { kernels.copy_row(stream, threads(2), &texture, &mut to, 0) };
        assert_eq!(tracked, Err(Error::Capturing));
        // SAFETY: as above.
        unsafe { kernels.copy_row(stream, threads(2), &from, &mut to, LATE) }
    })?;
    for value in [1.0, 2.0] {
        texture.fill(other, value)?;
        let _views = (texture.object(stream)?, Target::object(stream, &mut out)?);
        graph.launch()?;
        texture.fill(other, -1.0)?;
        assert_eq!(out.to_vec(other)?, [value; 2]);
    }
    Ok(())
}
