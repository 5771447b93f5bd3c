//! The device memory that texref's storage owns, with its uses and its objects.

use std::ops::Range;
use std::sync::Mutex;
use std::sync::atomic::{AtomicU64, Ordering};
use std::{mem, ptr};

use cudarc::driver::sys::{self, CUDA_ARRAY3D_DESCRIPTOR, CUarray, CUdeviceptr, CUmipmappedArray};

use super::context::Context;
use super::deferred::drop_all_due;
use super::kept::Objects;
use super::retained::RetainedStream;
use super::stream::{Pending, StreamId};
use super::{OutsideCapture, allocating, call, convert, lock};
use crate::check::extent::{self, ArrayPlan};
use crate::check::linear;
use crate::state::uses::Uses;
use crate::view::stand_in::StandIn;
use crate::vocabulary::{Format, ShapeKind, Size};
use crate::{Resource, Result};

/// What a view or a copy uses of an allocation. All but a mip chain have only level 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Part {
    Level(usize),
    Chain,
}

pub(super) enum Memory {
    Array(CUarray),
    /// An array that other code made, and will destroy.
    Foreign(CUarray),
    /// The chain owns its levels.
    Chain(CUmipmappedArray, Vec<CUarray>),
    Pitched {
        address: CUdeviceptr,
        pitch: usize,
    },
}

/// One array, mip chain or block of pitched memory. Its texels are unspecified until written.
pub(crate) struct Allocation {
    /// Never reused, unlike the driver's handles.
    pub id: u64,
    pub format: Format,
    pub shape: ShapeKind,
    /// The size of level 0.
    pub size: Size,
    /// Whether it is an array with the driver's flag for surfaces, whatever its usage says.
    pub allows_surfaces: bool,
    /// For each level, where textures cannot read the levels themselves.
    pub stand_ins: Box<[StandIn]>,
    memory: Memory,
    /// For each level.
    pub(super) uses: Mutex<Vec<Uses<StreamId, RetainedStream>>>,
    pub(super) objects: Objects,
    pub context: Context,
}

// SAFETY: driver handles may be used from any thread.
unsafe impl Send for Memory {}
// SAFETY: as for `Send`.
unsafe impl Sync for Memory {}

impl Allocation {
    pub(super) fn new(
        context: Context,
        format: Format,
        shape: ShapeKind,
        size: Size,
        memory: Memory,
    ) -> Self {
        static NEXT_ID: AtomicU64 = AtomicU64::new(0);
        let id = NEXT_ID.fetch_add(1, Ordering::Relaxed);
        let levels = if let Memory::Chain(_, arrays) = &memory { arrays.len() } else { 1 };
        let is_misread = levels > 1 && StandIn::is_needed(shape, size);
        Self {
            id,
            format,
            shape,
            size,
            allows_surfaces: false,
            stand_ins: (0..if is_misread { levels } else { 0 }).map(|_| StandIn::default()).collect(),
            memory,
            uses: Mutex::new((0..levels).map(|_| Uses::default()).collect()),
            objects: Objects::new(levels),
            context,
        }
    }

    pub(super) fn with_surfaces(mut self, allows_surfaces: bool) -> Self {
        self.allows_surfaces = allows_surfaces;
        self
    }

    /// Checks the plan against the device, and makes the array or mip chain.
    pub fn array(context: Context, plan: &ArrayPlan) -> Result<Self> {
        extent::array(plan, context.limits())?;
        let &ArrayPlan { format, shape, size, levels, .. } = plan;
        let bytes = extent::packed_bytes(format.elements(size), format.size())?;
        // The flag does not slow sampling, and lets texref's own kernels write the array.
        let mut with_surfaces = *plan;
        with_surfaces.usage.load_store = true;
        let allows_surfaces =
            format.compression().is_none() && extent::array(&with_surfaces, context.limits()).is_ok();
        let descriptor = array_descriptor(if allows_surfaces { &with_surfaces } else { plan });
        drop_all_due();
        context.enter()?;
        let _outside = OutsideCapture::enter();
        let Some(levels) = levels else {
            let mut array = ptr::null_mut();
            // SAFETY: both pointers are valid, and the context is current.
            allocating(bytes, unsafe { call!(cuArray3DCreate_v2(&mut array, &descriptor)) })?;
            return Ok(
                Self::new(context, format, shape, size, Memory::Array(array)).with_surfaces(allows_surfaces)
            );
        };
        let mut chain = ptr::null_mut();
        // SAFETY: as above.
        allocating(bytes, unsafe { call!(cuMipmappedArrayCreate(&mut chain, &descriptor, levels as u32)) })?;
        let mut memory = Memory::Chain(chain, vec![ptr::null_mut(); levels]);
        let Memory::Chain(_, arrays) = &mut memory else { unreachable!("just made") };
        for (array, level) in arrays.iter_mut().zip(0..) {
            // SAFETY: the chain is alive, and the plan's check keeps the driver from cutting its levels.
            unsafe { call!(cuMipmappedArrayGetLevel(array, chain, level)) }?;
        }
        Ok(Self::new(context, format, shape, size, memory).with_surfaces(allows_surfaces))
    }

    /// Checks the extent against the device, and allocates rows that a 2D texture can read.
    pub fn pitched(context: Context, format: Format, size: Size) -> Result<Self> {
        extent::pitched(size, context.limits())?;
        let (bytes, row_bytes) = (extent::packed_bytes(size, format.size())?, size[0] * format.size());
        linear::pitch_within(row_bytes, context.limits().texture_pitch)?;
        drop_all_due();
        context.enter()?;
        let (mut address, mut pitch, _outside) = (0, 0, OutsideCapture::enter());
        // SAFETY: the out-pointers are valid, and 16 is one of the three access sizes that the driver takes.
        allocating(bytes, unsafe {
            call!(cuMemAllocPitch_v2(&mut address, &mut pitch, row_bytes, size[1], 16))
        })?;
        let allocation = Self::new(context, format, ShapeKind::D2, size, Memory::Pitched { address, pitch });
        linear::pitched(address, size, pitch, allocation.context.limits())?;
        Ok(allocation)
    }

    /// Packed linear memory, which only copies use.
    pub fn scratch(context: Context, format: Format, size: Size) -> Result<Self> {
        let bytes = extent::packed_bytes(size, format.size())?;
        context.enter()?;
        let (mut address, pitch, _outside) = (0, size[0] * format.size(), OutsideCapture::enter());
        // SAFETY: the out-pointer is valid, and the context is current.
        allocating(bytes, unsafe { call!(cuMemAlloc_v2(&mut address, bytes)) })?;
        Ok(Self::new(context, format, ShapeKind::D3, size, Memory::Pitched { address, pitch }))
    }

    /// Whether other code made it, and so may write it unseen.
    pub fn is_foreign(&self) -> bool {
        matches!(self.memory, Memory::Foreign(_))
    }

    /// Whether its arrays are levels of a chain, or could be for all that texref knows.
    pub fn may_be_mip_level(&self) -> bool {
        matches!(self.memory, Memory::Chain(..) | Memory::Foreign(_))
    }

    /// How many uses have written that level.
    pub fn writes(&self, level: usize) -> u64 {
        lock(&self.uses)[level].writes
    }

    /// The levels that `part` covers.
    #[inline]
    pub fn levels(&self, part: Part) -> Range<usize> {
        match (part, &self.memory) {
            (Part::Level(level), _) => level..level + 1,
            (Part::Chain, Memory::Chain(_, levels)) => 0..levels.len(),
            (Part::Chain, _) => 0..1,
        }
    }

    #[inline]
    pub fn level_size(&self, level: usize) -> Size {
        self.shape.level_size(self.size, level)
    }

    #[inline]
    pub fn resource(&self, part: Part) -> Resource {
        match (&self.memory, part) {
            (&(Memory::Array(array) | Memory::Foreign(array)), _) => Resource::Array(array),
            (Memory::Chain(_, levels), Part::Level(level)) => Resource::Array(levels[level]),
            (&Memory::Chain(chain, _), Part::Chain) => Resource::MipmappedArray(chain),
            (&Memory::Pitched { address, pitch }, _) => Resource::Pitched {
                address,
                format: self.format,
                extent: [self.size[0], self.size[1]],
                pitch,
            },
        }
    }

    /// What a texture over `part` reads. A stand-in has been made by then.
    #[inline]
    pub fn sampled_resource(&self, part: Part) -> Resource {
        self.stand_in(part).map_or_else(|| self.resource(part), StandIn::resource)
    }

    #[inline]
    pub fn stand_in(&self, part: Part) -> Option<&StandIn> {
        if let Part::Level(level) = part { self.stand_ins.get(level) } else { None }
    }

    /// All the work that may be using any level.
    pub fn pending(&self) -> Vec<Pending> {
        lock(&self.uses).iter().flat_map(Uses::pending).collect()
    }

    /// Makes later writes to `part`, and the drop, wait for work that reached it through other memory.
    pub fn inherit(&self, part: Part, work: &[Pending]) {
        for uses in &mut lock(&self.uses)[self.levels(part)] {
            work.iter().for_each(|pending| uses.inherit(pending.clone()));
        }
    }
}

impl Drop for Allocation {
    fn drop(&mut self) {
        let memory = mem::replace(&mut self.memory, Memory::Foreign(ptr::null_mut()));
        // In the order in which they are destroyed.
        let resources = (mem::take(&mut self.objects), mem::take(&mut self.stand_ins), memory);
        self.context.wait_and_drop(self.pending(), resources);
    }
}

impl Drop for Memory {
    fn drop(&mut self) {
        match *self {
            // SAFETY: this is the only owner, and it is dropped with its context current, after its uses.
            Self::Array(array) => unsafe { sys::cuArrayDestroy(array) },
            // SAFETY: as above.
            Self::Chain(chain, _) => unsafe { sys::cuMipmappedArrayDestroy(chain) },
            // SAFETY: as above.
            Self::Pitched { address, .. } => unsafe { sys::cuMemFree_v2(address) },
            Self::Foreign(_) => return,
        };
    }
}

/// The driver tells shapes apart by flags, and by zeros on the axes that a shape lacks.
pub(super) fn array_descriptor(plan: &ArrayPlan) -> CUDA_ARRAY3D_DESCRIPTOR {
    let &ArrayPlan { format, shape, size: [width, height, depth], usage, .. } = plan;
    CUDA_ARRAY3D_DESCRIPTOR {
        Width: width,
        Height: if shape.rank() == 1 { 0 } else { height },
        Depth: if matches!(shape, ShapeKind::D1 | ShapeKind::D2) { 0 } else { depth },
        Format: convert::scalar_to_driver(format),
        NumChannels: convert::channels_to_driver(format),
        Flags: convert::bits([
            (shape.is_layered(), sys::CUDA_ARRAY3D_LAYERED),
            (shape.is_cube(), sys::CUDA_ARRAY3D_CUBEMAP),
            (usage.load_store, sys::CUDA_ARRAY3D_SURFACE_LDST),
            (usage.gather, sys::CUDA_ARRAY3D_TEXTURE_GATHER),
        ]),
    }
}
