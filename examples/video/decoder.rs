//! Stands in for a hardware decoder. It knows nothing of texref: it has its own surfaces and stream, and gives out
//! addresses.

use std::sync::Arc;

use texref::cudarc::driver::sys::CUdeviceptr;
use texref::cudarc::driver::{CudaContext, CudaSlice, CudaStream, DevicePtr, DriverError, result};

pub const EXTENT: [usize; 2] = [1920, 1080];
pub const PITCH: usize = 2048;
/// A codec works on whole blocks of rows.
const CODED_HEIGHT: usize = 1088;

/// The codes of Y, Cb and Cr for BT.709's colour bars, from white to black.
const BARS: [[u8; 3]; 8] = [
    [235, 128, 128],
    [219, 16, 138],
    [188, 154, 16],
    [173, 42, 26],
    [78, 214, 230],
    [63, 102, 240],
    [32, 240, 118],
    [16, 128, 128],
];

/// The memory of one NV12 frame.
pub struct Surface(CudaSlice<u8>);

impl Surface {
    /// The addresses of the luma and of the chroma.
    pub fn planes(&self) -> [CUdeviceptr; 2] {
        let (luma, _) = self.0.device_ptr(self.0.stream());
        [luma, luma + (PITCH * CODED_HEIGHT) as u64]
    }
}

pub struct Decoder {
    pub stream: Arc<CudaStream>,
    pub surfaces: Vec<Arc<Surface>>,
}

impl Decoder {
    pub fn new(ctx: &Arc<CudaContext>, surfaces: usize) -> Result<Self, DriverError> {
        let stream = ctx.new_stream()?;
        let surface = |_| Ok(Arc::new(Surface(stream.alloc_zeros(PITCH * CODED_HEIGHT * 3 / 2)?)));
        Ok(Self { surfaces: (0..surfaces).map(surface).collect::<Result<_, DriverError>>()?, stream })
    }

    /// Queues the writes of that frame to a surface.
    ///
    /// # Safety
    ///
    /// The decoder's stream follows the surface's earlier readers, and precedes its later ones.
    pub unsafe fn decode(&self, number: usize, surface: usize) -> Result<(), DriverError> {
        let bytes = picture(number, PITCH, CODED_HEIGHT);
        // SAFETY: the surface is that long, and the driver has copied pageable memory when the call returns.
        unsafe {
            result::memcpy_htod_async(self.surfaces[surface].planes()[0], &bytes, self.stream.cu_stream())
        }
    }
}

/// Colour bars that lean further in each frame, as NV12 with that pitch and that many rows of luma.
pub fn picture(number: usize, pitch: usize, rows: usize) -> Vec<u8> {
    let [width, height] = EXTENT;
    let mut bytes = vec![0; pitch * rows * 3 / 2];
    let (luma, chroma) = bytes.split_at_mut(pitch * rows);
    for (x, y) in (0..height).flat_map(|y| (0..width).map(move |x| (x, y))) {
        let [brightness, cb, cr] = BARS[(x + y * number / 16) * BARS.len() / width % BARS.len()];
        luma[y * pitch + x] = brightness;
        if x % 2 == 0 && y % 2 == 0 {
            chroma[y / 2 * pitch + x..][..2].copy_from_slice(&[cb, cr]);
        }
    }
    bytes
}
