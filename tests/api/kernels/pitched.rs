//! Padded rows reach a kernel with their pitch.

use std::sync::Arc;

use test_support::{blocks, capture, distinct, gpu};
use texref::launch::PitchedInput;
use texref::prelude::*;
use texref::{Error, Result};

kernels! {
    Rows from "tests/kernels/pitched.ptx" {
        fn widen(from: &CudaPitched<u8>, to: &mut CudaPitched<i32>);
        fn widen_by_hand(from: &[u8], from_pitch: usize, to: &mut [i32], to_pitch: usize);
        fn measure(image: &CudaPitched<u8>, out: &mut [i64]);
    }
}

const EXTENT: [usize; 2] = [641, 3];
/// More blocks than texels, which `widen` must leave out.
const AMPLE: [usize; 3] = [650, 4, 1];

struct Scene {
    stream: Arc<CudaStream>,
    rows: Rows,
    from: CudaPitched<u8>,
    to: CudaPitched<i32>,
}

fn texels() -> Vec<u8> {
    distinct(EXTENT[0] * EXTENT[1], 0)
}

fn widened() -> Vec<i32> {
    texels().into_iter().map(|texel| i32::from(texel) + 1000).collect()
}

fn scene() -> Result<Scene> {
    let stream = gpu();
    let (from, to) =
        (CudaPitched::from_slice(&stream, EXTENT, &texels())?, CudaPitched::zeros(&stream, EXTENT)?);
    assert!(from.pitch() > EXTENT[0] && to.pitch() > 4 * EXTENT[0]);
    Ok(Scene { rows: Rows::load(stream.context())?, stream, from, to })
}

#[test]
#[ignore = "needs a GPU"]
fn the_parameter_carries_the_extent_and_the_pitch() -> Result<()> {
    let Scene { stream, rows, from, mut to } = scene()?;
    // SAFETY: the kernel checks its bounds, and both images have one extent.
    unsafe { rows.widen(&stream, blocks(AMPLE), &from, &mut to) }?;
    assert_eq!(to.to_vec(&gpu())?, widened());
    Ok(())
}

#[test]
#[ignore = "needs a GPU"]
fn a_slice_viewed_as_rows_needs_no_alignment() -> Result<()> {
    let Scene { stream, rows, mut to, .. } = scene()?;
    let padded: Vec<_> = texels().chunks(EXTENT[0]).flat_map(|row| [&[0; 2], row].concat()).collect();
    let padded = stream.clone_htod(&padded)?;
    let inner = padded.slice(2..);
    let view = inner.as_pitched(EXTENT, Pitch::Texels(EXTENT[0] + 2))?;
    // SAFETY: the kernel checks its bounds, and both images have one extent.
    unsafe { rows.widen(&stream, blocks(AMPLE), &view, &mut to) }?;
    assert_eq!(to.to_vec(&stream)?, widened());
    Ok(())
}

#[test]
#[ignore = "needs a GPU"]
fn a_pitch_has_64_bits_and_an_extent_31() -> Result<()> {
    fn measure(Scene { stream, rows, .. }: &Scene, image: &impl PitchedInput<u8>) -> Result<Vec<i64>> {
        let mut out = stream.alloc_zeros(3)?;
        // SAFETY: it writes three elements.
        unsafe { rows.measure(stream, blocks([1; 3]), image, &mut out) }?;
        Ok(stream.clone_dtoh(&out)?)
    }
    let scene = scene()?;
    let bytes = scene.stream.alloc_zeros::<u8>(1 << 31)?;
    assert_eq!(measure(&scene, &bytes.as_pitched([5, 1], Pitch::Bytes(1 << 40))?)?, [5, 1, 1 << 40]);
    let too_wide = measure(&scene, &bytes.as_pitched([1 << 31, 1], Pitch::Bytes(1 << 31))?);
    assert!(matches!(too_wide, Err(Error::ExtentTooLarge { value: 0x8000_0000, .. })), "{too_wide:?}");
    Ok(())
}

#[test]
#[ignore = "needs a GPU"]
fn a_plain_pointer_goes_with_the_pitch_beside_it() -> Result<()> {
    let (Scene { stream, rows, from, mut to }, config) = (scene()?, blocks([EXTENT[0], EXTENT[1], 1]));
    let (source, mut target) = (from.pointer(&stream)?, to.pointer_mut(&stream)?);
    let (from_pitch, to_pitch) = (source.pitch(), target.pitch());
    // SAFETY: here and below, there is one block for each texel.
    let elsewhere = unsafe { rows.widen_by_hand(&gpu(), config, &source, from_pitch, &mut target, to_pitch) };
    assert_eq!(elsewhere, Err(Error::WrongStream));
    // SAFETY: as above.
    unsafe { rows.widen_by_hand(&stream, config, &source, from_pitch, &mut target, to_pitch) }?;
    assert_eq!(to.to_vec(&gpu())?, widened());
    Ok(())
}

#[test]
#[ignore = "needs a GPU"]
fn a_launch_of_cudarc_passes_the_whole_parameter() -> Result<()> {
    let Scene { stream, rows, from, mut to } = scene()?;
    let (source, mut target) = (from.pointer(&stream)?, to.pointer_mut(&stream)?);
    // SAFETY: the kernel checks its bounds, both images have one extent, and the views are of this stream.
    unsafe {
        stream.launch_builder(rows.widen_function()).arg(&source).arg(&mut target).launch(blocks(AMPLE))
    }?;
    assert_eq!(to.to_vec(&stream)?, widened());
    Ok(())
}

#[test]
#[ignore = "needs a GPU"]
fn a_graph_takes_it_untracked() -> Result<()> {
    let Scene { stream, rows, from, mut to } = scene()?;
    // SAFETY: here and below, the images outlive the graph, and views order its replay.
    let source = unsafe { from.untracked() };
    // SAFETY: as above.
    let mut target = unsafe { to.untracked() };
    // SAFETY: the kernel checks its bounds, and both images have one extent.
    let graph = capture(&stream, || unsafe { rows.widen(&stream, blocks(AMPLE), &source, &mut target) })?;
    let _views = (from.pointer(&stream)?, to.pointer_mut(&stream)?);
    graph.launch()?;
    assert_eq!(to.to_vec(&gpu())?, widened());
    Ok(())
}
