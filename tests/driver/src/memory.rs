//! Linear memory, arrays, and the objects over them. Freeing never waits, as no document says that it
//! does, and work that then touches what was freed ends the program.

use std::collections::{BTreeMap, HashMap};
use std::sync::atomic::{AtomicUsize, Ordering};

use cudarc::driver::sys::CUarray_format::*;
use cudarc::driver::sys::{
    self, CUDA_ARRAY3D_DESCRIPTOR, CUDA_RESOURCE_DESC, CUDA_TEXTURE_DESC, CUpointer_attribute, CUresult,
};

use crate::device::{Handle, Result, new_handle};

const MAX_BYTES: usize = 1 << 30;
/// Above every address of the host.
const DEVICE_ADDRESSES: usize = 1 << 60;
const ALIGNMENT: usize = 512;
/// What new memory holds.
pub const GARBAGE: u8 = 0xcd;

/// Packed rows in linear memory.
#[derive(Clone, Copy)]
pub struct Array {
    pub descriptor: CUDA_ARRAY3D_DESCRIPTOR,
    pub address: usize,
    /// Those of its chain, or 0 for a plain array.
    pub levels: usize,
}

impl Array {
    pub fn is_layered(&self) -> bool {
        self.descriptor.Flags & (sys::CUDA_ARRAY3D_LAYERED | sys::CUDA_ARRAY3D_CUBEMAP) != 0
    }

    pub fn bytes(&self) -> usize {
        self.pitches()[1] * self.descriptor.Depth.max(1)
    }

    /// Whether a resource view may end at that level.
    pub fn can_be_viewed(&self, last_level: usize) -> bool {
        let blocks = CU_AD_FORMAT_BC1_UNORM as u32..=CU_AD_FORMAT_BC7_UNORM_SRGB as u32;
        last_level < self.levels.max(1) && !blocks.contains(&(self.descriptor.Format as u32))
    }

    /// The bytes of a row and of a slice. A compressed row is one of blocks.
    pub fn pitches(&self) -> [usize; 2] {
        let CUDA_ARRAY3D_DESCRIPTOR { Width: width, Height: height, Format: format, .. } = self.descriptor;
        let channels = self.descriptor.NumChannels as usize;
        let (side, bytes) = match format {
            CU_AD_FORMAT_UNSIGNED_INT8 | CU_AD_FORMAT_SIGNED_INT8 => (1, channels),
            CU_AD_FORMAT_UNSIGNED_INT16 | CU_AD_FORMAT_SIGNED_INT16 | CU_AD_FORMAT_HALF => (1, 2 * channels),
            CU_AD_FORMAT_UNSIGNED_INT32 | CU_AD_FORMAT_SIGNED_INT32 | CU_AD_FORMAT_FLOAT => (1, 4 * channels),
            CU_AD_FORMAT_UNORM_INT_101010_2 | CU_AD_FORMAT_UNORM_INT8X4 => (1, 4),
            CU_AD_FORMAT_BC1_UNORM
            | CU_AD_FORMAT_BC1_UNORM_SRGB
            | CU_AD_FORMAT_BC4_UNORM
            | CU_AD_FORMAT_BC4_SNORM => (4, 8),
            _ => (4, 16),
        };
        let row = width.div_ceil(side) * bytes;
        [row, row * height.max(1).div_ceil(side)]
    }
}

/// What an object reads.
#[derive(Clone, Copy)]
pub struct Texture {
    pub resource: CUDA_RESOURCE_DESC,
    pub sampler: CUDA_TEXTURE_DESC,
}

// SAFETY: its pointers are only handles.
unsafe impl Send for Texture {}
// SAFETY: as for `Send`.
unsafe impl Sync for Texture {}

impl Texture {
    pub fn surface(resource: CUDA_RESOURCE_DESC) -> Self {
        // SAFETY: it is made of numbers, and of enums with a variant 0.
        Self { resource, sampler: unsafe { std::mem::zeroed() } }
    }

    /// The handle or the address of its memory.
    pub fn first(&self) -> Handle {
        // SAFETY: each kind of resource starts with eight bytes of a handle or an address.
        unsafe { self.resource.res.linear.devPtr as Handle }
    }
}

#[derive(Default)]
pub struct Memory {
    /// Device memory by a made-up address, and pinned memory by its own.
    blocks: BTreeMap<usize, Vec<u8>>,
    /// The block of each unified allocation, by the aligned address that the program has.
    unified: HashMap<usize, usize>,
    pub arrays: HashMap<Handle, Array>,
    pub chains: HashMap<Handle, Vec<Handle>>,
    pub textures: HashMap<Handle, Texture>,
}

impl Memory {
    pub fn allocate(&mut self, bytes: usize) -> Result<usize> {
        static NEXT: AtomicUsize = AtomicUsize::new(DEVICE_ADDRESSES);
        let block = new_block(bytes)?;
        let address = NEXT.fetch_add((bytes + 1).next_multiple_of(ALIGNMENT), Ordering::Relaxed);
        self.blocks.insert(address, block);
        Ok(address)
    }

    pub fn pin(&mut self, bytes: usize) -> Result<usize> {
        let mut block = new_block(bytes)?;
        let address = block.as_mut_ptr().expose_provenance();
        self.blocks.insert(address, block);
        Ok(address)
    }

    pub fn unify(&mut self, bytes: usize) -> Result<usize> {
        let block = self.pin(bytes + ALIGNMENT)?;
        self.unified.insert(block.next_multiple_of(ALIGNMENT), block);
        Ok(block.next_multiple_of(ALIGNMENT))
    }

    /// The bytes of a pointer's attribute, which are zeros for an unknown address.
    pub fn attribute(&self, which: CUpointer_attribute, address: usize) -> Vec<u8> {
        use CUpointer_attribute::*;

        let start = self.allocation_at(address);
        let is_unified = self.unified.values().any(|&block| Some(block) == start);
        let kind = start.map_or(0, |start| if is_unified || start >= DEVICE_ADDRESSES { 2 } else { 1 });
        let (value, bytes) = match which {
            CU_POINTER_ATTRIBUTE_BUFFER_ID | CU_POINTER_ATTRIBUTE_RANGE_START_ADDR => (start.unwrap_or(0), 8),
            CU_POINTER_ATTRIBUTE_RANGE_SIZE => (start.map_or(0, |start| self.blocks[&start].len()), 8),
            CU_POINTER_ATTRIBUTE_MEMORY_TYPE => (kind, 4),
            CU_POINTER_ATTRIBUTE_IS_MANAGED => (is_unified.into(), 4),
            CU_POINTER_ATTRIBUTE_DEVICE_ORDINAL => (0, 4),
            _ => panic!("the double does not know {which:?}"),
        };
        value.to_le_bytes()[..bytes].to_vec()
    }

    pub fn free(&mut self, address: usize) {
        let address = self.unified.remove(&address).unwrap_or(address);
        self.blocks.remove(&address).expect("it was freed before");
    }

    pub fn used(&self) -> usize {
        self.blocks.values().map(Vec::len).sum()
    }

    /// The start of the memory that holds an address.
    pub fn allocation_at(&self, address: usize) -> Option<usize> {
        let (&start, block) = self.blocks.range(..=address).next_back()?;
        (address < start + block.len()).then_some(start)
    }

    pub fn bytes(&mut self, address: usize, length: usize) -> &mut [u8] {
        let block = self.blocks.range_mut(..=address).next_back();
        let bytes = block.and_then(|(start, block)| block.get_mut(address - start..address - start + length));
        bytes.expect("work touched memory that was freed, or went past its end")
    }

    pub fn new_array(&mut self, descriptor: CUDA_ARRAY3D_DESCRIPTOR, levels: usize) -> Result<Handle> {
        let (handle, mut array) = (new_handle(), Array { descriptor, address: 0, levels });
        array.address = self.allocate(array.bytes())?;
        self.arrays.insert(handle, array);
        Ok(handle)
    }

    pub fn new_chain(&mut self, base: CUDA_ARRAY3D_DESCRIPTOR, levels: usize) -> Result<Handle> {
        let is_layered = Array { descriptor: base, address: 0, levels }.is_layered();
        let arrays = (0..levels).map(|level| {
            let shrink = |length: usize| (length >> level).max(length.min(1));
            let depth = if is_layered { base.Depth } else { shrink(base.Depth) };
            let (width, height) = (shrink(base.Width), shrink(base.Height));
            self.new_array(
                CUDA_ARRAY3D_DESCRIPTOR { Width: width, Height: height, Depth: depth, ..base },
                levels,
            )
        });
        let (handle, arrays) = (new_handle(), arrays.collect::<Result<_>>()?);
        self.chains.insert(handle, arrays);
        Ok(handle)
    }

    pub fn array(&self, handle: Handle) -> Array {
        *self.arrays.get(&handle).expect("the array was destroyed")
    }

    pub fn destroy_array(&mut self, handle: Handle) {
        self.free(self.array(handle).address);
        self.arrays.remove(&handle);
    }

    /// The array of a live surface object.
    pub fn under(&self, surface: Handle) -> Array {
        self.array(self.object(surface).expect("a surface was destroyed under a kernel").first())
    }

    pub fn new_object(&mut self, texture: Texture) -> Handle {
        let handle = new_handle();
        self.textures.insert(handle, texture);
        handle
    }

    pub fn object(&self, handle: Handle) -> Result<Texture> {
        self.textures.get(&handle).copied().ok_or(CUresult::CUDA_ERROR_INVALID_VALUE)
    }
}

fn new_block(bytes: usize) -> Result<Vec<u8>> {
    if bytes > MAX_BYTES { Err(CUresult::CUDA_ERROR_OUT_OF_MEMORY) } else { Ok(vec![GARBAGE; bytes]) }
}
