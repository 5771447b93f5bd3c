//! The bytes that a kernel receives. Compiled kernels depend on this layout, so it never changes.

use bytemuck::{Pod, Zeroable};

/// What a kernel receives for an object.
///
/// The driver copies as many bytes as the kernel's parameter has. So a plain `cudaTextureObject_t` or
/// `cudaSurfaceObject_t` takes the handle alone, and a type of `texref.cuh` takes all of it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Pod, Zeroable)]
#[repr(C)]
pub struct DeviceHandle {
    /// The `CUtexObject` or `CUsurfObject`.
    pub handle: u64,
    /// Level 0 along x, y and z, where z counts depth, layers or faces. Axes that the shape lacks are 1.
    pub extent: [u32; 3],
    /// The number of mip levels.
    pub levels: u32,
    /// The texels that a `Buffer` fetch adds to its index. Other shapes keep flags here.
    pub offset: u32,
    /// 1 if a texture does not blend within a level, which `sample_cubic` must know. Otherwise 0.
    pub point_filter: u32,
}
const _: () = assert!(size_of::<DeviceHandle>() == 32 && align_of::<DeviceHandle>() == 8);

#[doc(hidden)]
impl DeviceHandle {
    /// In `offset`: the texture is a `Dyn` whose format has no alpha.
    pub const LACKS_ALPHA: u32 = 1 << 8;
    /// The bytes that a plain handle or a pointer takes.
    pub const RAW_BYTES: usize = size_of::<u64>();
    /// The bytes that `texref::Table` takes.
    pub const TABLE_BYTES: usize = 16;
    /// The bytes that `texref::Pitched` takes.
    pub const PITCHED_BYTES: usize = 24;

    /// A `texref::Table`: the address of its handles, and their number as an `int`.
    #[inline]
    pub fn table(address: u64, length: usize) -> Self {
        Self { handle: address, extent: [length as u32, 0, 0], ..Self::default() }
    }

    /// A `texref::Pitched`: the address, the extent as two `int`s, and the pitch in 64 bits.
    #[inline]
    pub fn pitched(address: u64, extent: [usize; 2], pitch: usize) -> Self {
        let extent = bytemuck::cast(extent.map(|length| length as u32));
        bytemuck::cast([address, extent, pitch as u64, 0])
    }

    /// The pitch that [`pitched`](Self::pitched) was given.
    #[inline]
    pub fn pitch(self) -> u64 {
        bytemuck::cast::<_, [u64; 4]>(self)[2]
    }

    /// A pointer or pitched memory, with the bytes from its address to its end. Only a safe launch reads them.
    #[inline]
    pub fn with_bytes(self, bytes: usize) -> Self {
        Self { offset: bytes as u32, point_filter: (bytes as u64 >> 32) as u32, ..self }
    }

    /// What [`with_bytes`](Self::with_bytes) was given.
    #[inline]
    pub fn bytes(self) -> usize {
        (u64::from(self.point_filter) << 32 | u64::from(self.offset)) as usize
    }
}

#[cfg(feature = "cudarc")]
#[allow(unsafe_code)]
// SAFETY: it is `repr(C)`, and made of integers.
unsafe impl cudarc::driver::DeviceRepr for DeviceHandle {}
