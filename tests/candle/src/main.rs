//! Writes frames into a batch of candle's, has candle compute on it, and compares that with the CPU twin. The frames'
//! own planes are candle's tensors too.

mod convert;

use std::error::Error;

use candle_core::{DType, Device, Storage, Tensor};
use texref::cudarc::driver::DevicePtr;
use texref::prelude::*;
use texref::video::{
    ChromaSiting, ColorMatrix, ColorRange, ColorSpace, FrameColor, HostFrame, Nv12, VideoFrame,
};

use self::convert::Convert;

texture! {
    pub Luma<u8, D2> { filter_mode: Linear, read_mode: NormalizedFloat }
    pub Chroma<[u8; 2], D2> { filter_mode: Linear, read_mode: NormalizedFloat }
}
kernels! {
    pub Kernels from "../../examples/video/video.ptx" {
        fn to_tensor(luma: &Luma, chroma: &Chroma, color: FrameColor, width: i32, height: i32, planes: &mut [f16]);
    }
}

type Result<T = ()> = std::result::Result<T, Box<dyn Error>>;

const HDTV: ColorSpace =
    ColorSpace { matrix: ColorMatrix::Bt709, range: ColorRange::Limited, siting: ChromaSiting::Left };
const FRAME: [usize; 2] = [1280, 720];
const SIDE: usize = 224;
const BATCH: usize = 4;

fn main() -> Result {
    // The first works on the per-thread stream.
    for device in [Device::new_cuda(0)?, Device::new_cuda_with_stream(0)?] {
        check(&device)?;
    }
    Ok(())
}

fn check(device: &Device) -> Result {
    let stream = device.as_cuda_device()?.cuda_stream();
    let (kernels, batch) =
        (Kernels::load(stream.context())?, Tensor::zeros((BATCH, 3, SIDE, SIDE), DType::F16, device)?);
    let mut expected = Vec::new();
    for number in 0..BATCH {
        let packed =
            Vec::from_iter((0..FRAME[0] * FRAME[1] * 3 / 2).map(|i| (i * (number + 3) / 7 % 251) as u8));
        let frame = frame_of(Tensor::from_slice(&packed, packed.len(), device)?)?;
        batch.get(number)?.inplace_op1(&Convert(&kernels, &frame))?;
        expected.extend(on_cpu(&HostFrame::new(&packed, FRAME, HDTV)?).map(|value| 2.0 * value - 1.0));
    }
    let found = batch.to_dtype(DType::F32)?.affine(2.0, -1.0)?.flatten_all()?.to_vec1::<f32>()?;
    let wrong = found.iter().zip(&expected).filter(|(found, expected)| found != expected).count();
    println!(
        "{wrong} of the {} values of a candle tensor {:?} differ from the twin's",
        found.len(),
        batch.dims()
    );
    texref::release_caches(stream.context())?;
    if wrong == 0 && found.len() == expected.len() { Ok(()) } else { Err("the tensor is wrong".into()) }
}

/// A frame over a whole tensor of bytes, which becomes its owner.
fn frame_of(packed: Tensor) -> Result<VideoFrame<Nv12>> {
    let stream = packed.device().as_cuda_device()?.cuda_stream();
    let luma = match &*packed.storage_and_layout().0 {
        Storage::Cuda(storage) => storage.as_cuda_slice::<u8>()?.device_ptr(&stream).0,
        _ => return Err("the tensor must be on the GPU".into()),
    };
    let planes = [luma, luma + (FRAME[0] * FRAME[1]) as u64].map(|address| (address, Pitch::Bytes(FRAME[0])));
    // SAFETY: the tensor is the owner, nothing else has it, and `written_on` orders its upload.
    let mut frame = unsafe { VideoFrame::<Nv12>::from_raw(stream.context(), FRAME, planes, HDTV, packed) }?;
    frame.written_on(&stream)?;
    Ok(frame)
}

fn on_cpu(frame: &HostFrame<'_, Nv12>) -> impl Iterator<Item = f32> {
    (0..3 * SIDE * SIDE).map(|index| {
        let pixel = [index % SIDE, index / SIDE % SIDE];
        let position = [0, 1].map(|axis| (pixel[axis] as f32 + 0.5) * FRAME[axis] as f32 / SIDE as f32);
        f16::from_f32(frame.rgb(position)[index / (SIDE * SIDE)]).to_f32()
    })
}
