//! References, which keep whatever was last set.

use cudarc::driver::sys::CUresourcetype::{self, *};
use cudarc::driver::sys::{CUDA_TEXTURE_DESC, CUarray_format, CUresult};

use crate::device::{Device, Handle, Result};

pub struct Reference {
    /// The kind of the bound memory, and its handle or address.
    pub memory: Option<(CUresourcetype, Handle)>,
    /// The scalar, and the number of channels.
    pub format: (CUarray_format, u32),
    pub sampler: CUDA_TEXTURE_DESC,
}

impl Reference {
    /// The handle or the address, if the bound memory is of one of those kinds.
    pub fn bound(&self, kinds: &[CUresourcetype]) -> Result<Handle> {
        let memory = self.memory.filter(|(kind, _)| kinds.contains(kind));
        memory.map(|(_, first)| first).ok_or(CUresult::CUDA_ERROR_INVALID_VALUE)
    }
}

impl Device {
    pub fn reference(&mut self, handle: Handle) -> &mut Reference {
        self.references.get_mut(&handle).expect("the reference was destroyed, or its module unloaded")
    }

    /// Gives a handle the state of a reference, unless it has one.
    pub fn add_reference(&mut self, handle: Handle) -> Handle {
        // SAFETY: it is made of numbers, and of enums with a variant 0.
        let sampler = unsafe { std::mem::zeroed() };
        let format = (CUarray_format::CU_AD_FORMAT_FLOAT, 1);
        self.references.entry(handle).or_insert(Reference { memory: None, format, sampler });
        handle
    }

    /// An array or a chain brings its format along.
    pub fn bind(&mut self, reference: Handle, kind: CUresourcetype, first: Handle) -> Result {
        let array = match kind {
            CU_RESOURCE_TYPE_ARRAY => Some(first),
            CU_RESOURCE_TYPE_MIPMAPPED_ARRAY => Some(self.memory.chains[&first][0]),
            _ => None,
        };
        if let Some(descriptor) = array.map(|array| self.memory.array(array).descriptor) {
            self.reference(reference).format = (descriptor.Format, descriptor.NumChannels);
        }
        self.reference(reference).memory = Some((kind, first));
        Ok(())
    }
}
