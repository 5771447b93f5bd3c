//! A kernel's colours, against the model's and the twin's.

use std::sync::Arc;

use test_support::raw_memory::{RawArray, address_of};
use test_support::{gpu, threads};
use texref::Result;
use texref::cudarc::driver::sys::{self, CUarray_format};
use texref::launch::Input;
use texref::prelude::*;
use texref::video::*;

use super::model::{Model, spaces};
use super::twin;

texture! {
    Bytes<u8, D2> { filter_mode: Linear, read_mode: NormalizedFloat }
    BytePairs<[u8; 2], D2> { filter_mode: Linear, read_mode: NormalizedFloat }
    Words<u16, D2> { filter_mode: Linear, read_mode: NormalizedFloat }
    WordPairs<[u16; 2], D2> { filter_mode: Linear, read_mode: NormalizedFloat }
}
kernels! {
    Kernels from "tests/kernels/video.ptx" {
        fn nv12(luma: &Bytes, chroma: &BytePairs, color: FrameColor, positions: &[[f32; 2]], colors: &mut [[f32; 4]], count: i32);
        fn p010(luma: &Words, chroma: &WordPairs, color: FrameColor, positions: &[[f32; 2]], colors: &mut [[f32; 4]], count: i32);
        fn i420(luma: &Bytes, cb: &Bytes, cr: &Bytes, color: FrameColor, positions: &[[f32; 2]], colors: &mut [[f32; 4]], count: i32);
    }
}

struct Scene {
    stream: Arc<CudaStream>,
    kernels: Kernels,
}

/// Defines a method that runs a kernel, checks it against the model and the twin, and returns its error in steps.
macro_rules! checks {
    ($($kernel:ident($($plane:ident: $declared:ty),*) for $format:ty;)*) => {$(
        fn $kernel(&self, model: &Model, $($plane: &impl Input<$declared>,)* color: FrameColor) -> Result<f64> {
            let (stream, mut random, mut positions) = (&self.stream, fastrand::Rng::with_seed(2), model.positions());
            let modelled = positions.len();
            positions.extend((0..2000).map(|_| model.extent.map(|length| random.f32() * (length + 4) as f32 - 2.0)));
            let (count, on_device) = (positions.len(), stream.clone_htod(&positions)?);
            let mut colors = stream.alloc_zeros(count)?;
            // SAFETY: both slices have that many elements.
            unsafe { self.kernels.$kernel(stream, threads(count), $($plane,)* color, &on_device, &mut colors, count as i32) }?;
            let colors = stream.clone_dtoh(&colors)?;
            assert!(colors.iter().all(|color| color[3] == 1.0));
            let colors = Vec::from_iter(colors.into_iter().map(|[red, green, blue, _]| [red, green, blue]));
            let on_cpu = twin::colors(&HostFrame::<$format>::new(&model.$kernel(), model.extent, model.space)?, &positions);
            for ((position, gpu), cpu) in positions.iter().zip(&colors).zip(on_cpu) {
                assert_eq!(gpu.map(f32::to_bits), cpu.map(f32::to_bits), "{:?} at {position:?}", model.space);
            }
            Ok(model.check(&colors[..modelled]))
        }
    )*};
}

impl Scene {
    fn new() -> Result<Self> {
        let stream = gpu();
        Ok(Self { kernels: Kernels::load(stream.context())?, stream })
    }

    checks! {
        nv12(luma: Bytes, chroma: BytePairs) for Nv12;
        p010(luma: Words, chroma: WordPairs) for P010;
        i420(luma: Bytes, cb: Bytes, cr: Bytes) for I420;
    }

    /// Copies a packed frame of each format from the device, and returns the errors.
    fn each_format(&self, extent: [usize; 2], space: ColorSpace) -> Result<[f64; 3]> {
        let (stream, narrow, wide) =
            (&self.stream, Model::new(extent, 8, space), Model::new(extent, 10, space));
        let nv12 =
            VideoFrame::<Nv12>::from_slice(stream, extent, &stream.clone_htod(&narrow.nv12())?, space)?;
        let p010 = VideoFrame::<P010>::from_slice(stream, extent, &stream.clone_htod(&wide.p010())?, space)?;
        let i420 =
            VideoFrame::<I420>::from_slice(stream, extent, &stream.clone_htod(&narrow.i420())?, space)?;
        let [cb, cr] = i420.chroma();
        Ok([
            self.nv12(&narrow, nv12.luma(), nv12.chroma(), nv12.color())?,
            self.p010(&wide, p010.luma(), p010.chroma(), p010.color())?,
            self.i420(&narrow, i420.luma(), cb, cr, i420.color())?,
        ])
    }
}

#[test]
#[ignore = "needs a GPU"]
fn each_format_and_colour_space_is_within_a_step_of_the_model_and_equals_the_twin() -> Result<()> {
    let (scene, mut worst) = (Scene::new()?, [0.0; 3]);
    for (space, extent) in
        spaces().flat_map(|space| [[64, 48], [37, 21], [1, 1]].map(|extent| (space, extent)))
    {
        let errors = scene.each_format(extent, space)?;
        worst = std::array::from_fn(|format| errors[format].max(worst[format]));
    }
    println!("The largest errors of NV12, P010 and I420, in steps: {worst:.3?}");
    Ok(())
}

#[test]
#[ignore = "needs a GPU"]
fn packed_frames_that_miss_the_alignments_are_right() -> Result<()> {
    let scene = Scene::new()?;
    for (extent, space) in [[720, 576], [1440, 1080], [1080, 1920]].into_iter().zip(spaces().step_by(12)) {
        scene.each_format(extent, space)?;
    }
    Ok(())
}

#[test]
#[ignore = "needs a GPU"]
fn frames_are_right_where_a_decoder_left_them() -> Result<()> {
    let scene = Scene::new()?;
    let (stream, space) = (&scene.stream, spaces().nth(14).unwrap());

    let model = Model::new([1280, 720], 10, space);
    let bytes = stream.clone_htod(bytemuck::cast_slice::<_, u8>(&model.p010()))?;
    let frame = VideoFrame::<P010>::from_device_slice(bytes, model.extent, Pitch::Bytes(2560), space)?;
    scene.p010(&model, frame.luma(), frame.chroma(), frame.color())?;

    // An odd picture in a surface whose rows and height are padded.
    let (model, pitch) = (Model::new([853, 479], 8, space), 1024);
    let (packed, mut padded) = (model.nv12(), vec![0; pitch * 768]);
    let (luma, chroma) = packed.split_at(853 * 479);
    for (row, texels) in (0..).zip(luma.chunks(853)).chain((512..).zip(chroma.chunks(854))) {
        padded[row * pitch..][..texels.len()].copy_from_slice(texels);
    }
    let decoder = stream.context().new_stream()?;
    let surface = decoder.clone_htod(&padded)?;
    let planes = [0, 512].map(|row| (address_of(&surface) + (row * pitch) as u64, Pitch::Bytes(pitch)));
    // SAFETY: the surface is the owner, and `written_on` orders its upload.
    let mut frame =
        unsafe { VideoFrame::<Nv12>::from_raw(stream.context(), model.extent, planes, space, surface) }?;
    frame.written_on(&decoder)?;
    scene.nv12(&model, frame.luma(), frame.chroma(), frame.color()).map(drop)
}

#[test]
#[ignore = "needs a GPU"]
fn the_drivers_planar_arrays_are_frames() -> Result<()> {
    let scene = Scene::new()?;
    let (stream, ctx, space, extent) =
        (&scene.stream, scene.stream.context(), spaces().nth(7).unwrap(), [322, 182]);
    let array = |format| RawArray::new(ctx, (format, 3), extent, sys::CUDA_ARRAY3D_VIDEO_ENCODE_DECODE);

    let (owner, model) = (array(CUarray_format::CU_AD_FORMAT_NV12)?, Model::new(extent, 8, space));
    // SAFETY: it is refused.
    let refusal = unsafe { ArrayFrame::<P010>::from_array(ctx, owner.0, space, owner) }.unwrap_err();
    assert_eq!(refusal.error, FrameError::ArrayFormat { found: "NV12".into(), expected: "P010" }.into());
    // SAFETY: the array is its own owner, and is written before it is read.
    let mut frame =
        unsafe { ArrayFrame::<Nv12>::from_array(ctx, refusal.storage.0, space, refusal.storage) }?;
    frame.copy_from(stream, &model.nv12())?;
    scene.nv12(&model, frame.luma(), frame.chroma(), frame.color())?;

    for format in [CUarray_format::CU_AD_FORMAT_P010, CUarray_format::CU_AD_FORMAT_P016] {
        let (owner, model) = (array(format)?, Model::new(extent, 10, space));
        // SAFETY: as above.
        let mut frame = unsafe { ArrayFrame::<P010>::from_array(ctx, owner.0, space, owner) }?;
        frame.copy_from(stream, &stream.clone_htod(&model.p010())?)?;
        scene.p010(&model, frame.luma(), frame.chroma(), frame.color())?;
    }
    Ok(())
}
