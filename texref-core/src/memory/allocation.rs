//! The device memory that texref's storage owns, with its uses and its objects.

use std::any::Any;
use std::ops::Range;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::sync::{Mutex, OnceLock};
use std::{mem, ptr};

use cudarc::driver::sys::CUdeviceptr;
use texref_types::{Format, ReadMode, ShapeKind, Size, Texel};

use super::part::{ObjectKey, Objects, Part};
use super::pool::{self, Reusable};
use crate::error::Result;
use crate::plan::extent::{self, ArrayPlan};
use crate::plan::linear;
use crate::plan::memory_request::MemoryRequest;
use crate::plan::object_cache::InUse;
use crate::plan::sampler_state::{Resource, SamplerKey, SamplerState};
use crate::plan::uses::Uses;
use crate::sync::context::Context;
use crate::sync::retained::{Pending, StreamUses};
use crate::sync::stream::Stream;
use crate::sys::backing::{Backing, Handles};
use crate::sys::convert::DriverFormat;
use crate::sys::lock::lock;
use crate::sys::object::Object;

/// One array, mip chain or block of pitched memory. Its texels are unspecified until written.
pub(crate) struct Allocation {
    /// Never reused, unlike the driver's handles.
    pub id: u64,
    /// Never sRGB, which to the driver is a flag of the sampler.
    pub format: Format,
    /// While it is `Dyn` storage, the format with its encoding.
    pub dyn_format: Option<Format>,
    /// For a foreign array whose format decides how it is read.
    pub(super) fixed_read: Option<(DriverFormat, ReadMode)>,
    /// Whether it is foreign memory that some textures would misread.
    pub(super) may_refuse_textures: bool,
    pub shape: ShapeKind,
    /// The size of level 0.
    pub size: Size,
    /// Whether it is an array with the driver's flag for surfaces, whatever its usage says.
    pub allows_surfaces: bool,
    /// For each level, where textures cannot read the levels themselves.
    pub level_copies: Box<[LevelCopy]>,
    backing: Backing,
    /// What the backing was made for, unless other code made it.
    request: Option<MemoryRequest>,
    /// What keeps a foreign backing alive, unless the program does.
    pub(super) owner: Mutex<Option<Box<dyn Owner>>>,
    /// Whether the program has had the backing's handle, and so may have queued work that `uses` does not list.
    is_exposed: AtomicBool,
    /// For each level.
    pub(super) uses: Mutex<Vec<StreamUses>>,
    /// Kept, so that a view in a hot loop costs a look-up.
    objects: Mutex<Objects>,
    pub context: Context,
}

/// What keeps foreign memory alive.
pub(super) trait Owner: Any + Send {
    /// Lets go of it behind the uses of `memory`, which is being dropped, and does not wait for them.
    fn release(self: Box<Self>, memory: &Allocation, objects: Objects);
}

/// A plain array that textures read in place of one mip level.
#[derive(Default)]
pub(crate) struct LevelCopy {
    pub array: OnceLock<Allocation>,
    /// How often the level had been written when it was last copied.
    pub copied_after: Mutex<Option<u64>>,
}

impl LevelCopy {
    /// Whether a texture would misread the levels of a chain of several. The driver takes a level's layers to follow
    /// each other, but in memory the other levels lie between them. Surfaces and copies get it right.
    pub(super) fn is_needed(shape: ShapeKind, [_, _, layers]: Size) -> bool {
        (shape.is_layered() || shape.is_cube()) && layers > 1
    }
}

impl Allocation {
    pub(super) fn new(
        context: Context,
        format: Format,
        shape: ShapeKind,
        size: Size,
        Reusable { surfaces, backing, uses }: Reusable,
    ) -> Self {
        static NEXT_ID: AtomicU64 = AtomicU64::new(0);
        let id = NEXT_ID.fetch_add(1, Ordering::Relaxed);
        let levels = backing.levels();
        let is_misread = levels > 1 && LevelCopy::is_needed(shape, size);
        Self {
            id,
            format,
            dyn_format: None,
            fixed_read: None,
            may_refuse_textures: false,
            shape,
            size,
            allows_surfaces: false,
            level_copies: (0..if is_misread { levels } else { 0 }).map(|_| LevelCopy::default()).collect(),
            backing,
            request: None,
            owner: Mutex::new(None),
            is_exposed: AtomicBool::new(false),
            uses: Mutex::new(uses),
            objects: Mutex::new(surfaces),
            context,
        }
    }

    fn obtain(
        context: Context,
        stream: Stream<'_>,
        request: MemoryRequest,
        (format, shape, size): (Format, ShapeKind, Size),
    ) -> Result<Self> {
        let memory = pool::obtain(&context, stream, request)?;
        let mut allocation = Self::new(context, format, shape, size, memory);
        allocation.request = Some(request);
        Ok(allocation)
    }

    /// Checks the plan against the device, and makes an array or mip chain that `stream` is to write first.
    pub fn array(stream: Stream<'_>, plan: &ArrayPlan) -> Result<Self> {
        let context = Context::of(stream.context())?;
        extent::array(plan, context.limits())?;
        // The flag does not slow sampling, and lets texref's own kernels write the array.
        let mut with_surfaces = *plan;
        with_surfaces.usage.load_store = true;
        let allows_surfaces =
            plan.format.compression().is_none() && extent::array(&with_surfaces, context.limits()).is_ok();
        let request = MemoryRequest::Array(if allows_surfaces { with_surfaces } else { *plan });
        let mut allocation = Self::obtain(context, stream, request, (plan.format, plan.shape, plan.size))?;
        allocation.allows_surfaces = allows_surfaces;
        Ok(allocation)
    }

    /// Likewise, rows that a 2D texture can read.
    pub fn pitched(stream: Stream<'_>, format: Format, size @ [width, rows, _]: Size) -> Result<Self> {
        let context = Context::of(stream.context())?;
        extent::pitched(size, context.limits())?;
        linear::pitch_within(width * format.size(), context.limits().texture_pitch)?;
        let request = MemoryRequest::Pitched { row_bytes: width * format.size(), rows };
        let allocation = Self::obtain(context, stream, request, (format, ShapeKind::D2, size))?;
        let (address, pitch) = allocation.rows().expect("it is rows");
        linear::pitched(address, size, pitch, allocation.context.limits())?;
        Ok(allocation)
    }

    /// A box of packed bytes, which only copies on `stream` use.
    pub fn scratch(stream: Stream<'_>, size: Size) -> Result<Self> {
        let texels = (u8::FORMAT, ShapeKind::D3, size);
        Self::obtain(Context::of(stream.context())?, stream, MemoryRequest::Packed(size), texels)
    }

    /// The format, which is sRGB if it is `Dyn` storage of such colours.
    #[inline]
    pub fn encoded_format(&self) -> Format {
        self.dyn_format.unwrap_or(self.format)
    }

    /// Keeps the memory out of the pool, because the program has been given its handle.
    pub fn expose(&self) {
        self.is_exposed.store(true, Ordering::Relaxed);
    }

    /// Whether other code made it, and so may write it unseen.
    pub fn is_foreign(&self) -> bool {
        self.backing.is_foreign
    }

    /// Forgets all but the first levels of a foreign chain, whose others hold nothing. It has not been used yet.
    pub fn keep_levels(&mut self, count: usize) {
        if let Handles::Chain(_, arrays) = &mut self.backing.handles {
            arrays.truncate(count);
        }
    }

    /// Whether its arrays are levels of a chain, or could be for all that texref knows.
    pub fn may_be_mip_level(&self) -> bool {
        matches!(self.backing.handles, Handles::Chain(..)) || self.is_foreign()
    }

    /// How many uses have written that level.
    pub fn writes(&self, level: usize) -> u64 {
        lock(&self.uses)[level].writes
    }

    /// The levels that `part` covers.
    #[inline]
    pub fn levels(&self, part: Part) -> Range<usize> {
        match part {
            Part::Level(level) => level..level + 1,
            Part::Chain => 0..self.backing.levels(),
        }
    }

    #[inline]
    pub fn level_size(&self, level: usize) -> Size {
        self.shape.level_size(self.size, level)
    }

    /// The address and the pitch, if it is linear memory.
    #[inline]
    pub fn rows(&self) -> Option<(CUdeviceptr, usize)> {
        if let Handles::Rows { address, pitch } = self.backing.handles {
            Some((address, pitch))
        } else {
            None
        }
    }

    /// What copies and surfaces use. To them a `Buffer` is one row.
    #[inline]
    pub fn resource(&self, part: Part) -> Resource {
        match (&self.backing.handles, part) {
            (&Handles::Array(array), _) => Resource::Array(array),
            (Handles::Chain(_, levels), Part::Level(level)) => Resource::Array(levels[level]),
            (&Handles::Chain(chain, _), Part::Chain) => Resource::MipmappedArray(chain),
            (&Handles::Rows { address, pitch }, _) => Resource::Pitched {
                address,
                format: self.format,
                extent: [self.size[0], self.size[1]],
                pitch,
            },
        }
    }

    /// What a texture over `part` reads. A level that needs a copy has been given one by then.
    #[inline]
    pub fn sampled_resource(&self, part: Part) -> Resource {
        match (self.level_copy(part), self.rows()) {
            (Some(copy), _) => copy.array.get().expect("renewed before it is read").resource(Part::Level(0)),
            (_, Some((address, bytes))) if self.shape == ShapeKind::Buffer => {
                linear::buffer_resource(address, bytes, self.format, self.context.limits())
            }
            _ => self.resource(part),
        }
    }

    /// The handle of a texture object, which lives at least while the marker does. Without a sampler, it is that of
    /// a level's surface object, which lives as long as the memory.
    #[inline(always)]
    pub fn object(&self, part: Part, sampler: Option<&SamplerState>) -> Result<(u64, InUse)> {
        let (mut cache, key) = (lock(&self.objects), (part, sampler.copied().map(SamplerKey)));
        match cache.get(&key) {
            Some((object, in_use)) => Ok((object.handle(), in_use)),
            None => self.new_object(&mut cache, key),
        }
    }

    #[inline]
    pub fn surface(&self, level: usize) -> Result<u64> {
        Ok(self.object(Part::Level(level), None)?.0)
    }

    #[cold]
    fn new_object(&self, cache: &mut Objects, key @ (part, sampler): ObjectKey) -> Result<(u64, InUse)> {
        if cache.is_full() {
            // The idle ones are found first: a view that is dropped later could have launched since.
            let idle = cache.sweep();
            self.context.drop_after(self.pending(), idle);
        }
        let resource = if sampler.is_some() { self.sampled_resource(part) } else { self.resource(part) };
        // SAFETY: the resource is this allocation's, or that of a copy that it owns.
        let object =
            unsafe { Object::new(&self.context.cuda, resource, sampler.as_ref().map(|key| &key.0)) }?;
        let (handle, in_use) = (object.handle(), cache.insert(key, object));
        if sampler.is_none() {
            in_use.clone().make_permanent();
        }
        Ok((handle, in_use))
    }

    #[inline]
    pub fn level_copy(&self, part: Part) -> Option<&LevelCopy> {
        if let Part::Level(level) = part { self.level_copies.get(level) } else { None }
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

    /// Sends them to the pool. A texture over a copy is listed as a use of its level.
    fn leave_level_copies(&self, copies: Vec<LevelCopy>) {
        for copy in copies.iter().filter_map(|copy| copy.array.get()) {
            copy.inherit(Part::Level(0), &self.pending());
        }
    }
}

impl Drop for Allocation {
    fn drop(&mut self) {
        let backing = mem::replace(&mut self.backing, Backing::foreign(Handles::Array(ptr::null_mut())));
        let (mut objects, copies) = (mem::take(&mut *lock(&self.objects)), mem::take(&mut self.level_copies));
        let is_closed = lock(&self.uses).iter_mut().all(|uses| uses.close().is_ok());
        let owner = lock(&self.owner).take();
        if let Some(owner) = owner {
            self.leave_level_copies(copies.into());
            return owner.release(self, objects);
        }
        let Some(request) = self.request.filter(|_| is_closed && !*self.is_exposed.get_mut()) else {
            // In the order in which they are destroyed.
            return self.context.wait_and_drop(self.pending(), (objects, copies, backing));
        };
        match objects.remove_if(|(_, sampler)| sampler.is_some()) {
            textures if textures.is_empty() => self.context.drop_oldest_due(),
            textures => self.context.drop_after(self.pending(), textures),
        }
        self.leave_level_copies(copies.into());
        let uses = mem::take(&mut *lock(&self.uses));
        pool::give_back(&self.context, request, Reusable { surfaces: objects, backing, uses });
    }
}
