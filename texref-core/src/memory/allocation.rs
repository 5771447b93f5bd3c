//! The device memory that texref's storage owns, with its uses and its objects.

use std::ops::Range;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Mutex, OnceLock};
use std::{mem, ptr};

use crate::error::Result;
use crate::plan::extent::{self, ArrayPlan};
use crate::plan::linear;
use crate::plan::object_cache::{InUse, ObjectCache};
use crate::plan::sampler_state::{Resource, SamplerKey, SamplerState};
use crate::plan::uses::Uses;
use crate::sync::context::Context;
use crate::sync::deferred::drop_all_due;
use crate::sync::retained::{Pending, RetainedStream, StreamId};
use crate::sys::backing::Backing;
use crate::sys::lock::lock;
use crate::sys::object::Object;
use crate::vocabulary::{Format, ShapeKind, Size, Texel, UsageFlags};

/// What a view or a copy uses of an allocation. All but a mip chain have only level 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Part {
    Level(usize),
    Chain,
}

/// What an object is over, and its sampler unless it is a surface.
type ObjectKey = (Part, Option<SamplerKey>);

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
    pub level_copies: Box<[LevelCopy]>,
    backing: Backing,
    /// For each level.
    pub(super) uses: Mutex<Vec<Uses<StreamId, RetainedStream>>>,
    /// Kept, so that a view in a hot loop costs a look-up.
    objects: Mutex<ObjectCache<ObjectKey, Object>>,
    pub context: Context,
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
        backing: Backing,
    ) -> Self {
        static NEXT_ID: AtomicU64 = AtomicU64::new(0);
        let id = NEXT_ID.fetch_add(1, Ordering::Relaxed);
        let levels = if let Backing::Chain(_, arrays) = &backing { arrays.len() } else { 1 };
        let is_misread = levels > 1 && LevelCopy::is_needed(shape, size);
        Self {
            id,
            format,
            shape,
            size,
            allows_surfaces: false,
            level_copies: (0..if is_misread { levels } else { 0 }).map(|_| LevelCopy::default()).collect(),
            backing,
            uses: Mutex::new((0..levels).map(|_| Uses::default()).collect()),
            objects: Mutex::default(),
            context,
        }
    }

    /// Checks the plan against the device, and makes the array or mip chain.
    pub fn array(context: Context, plan: &ArrayPlan) -> Result<Self> {
        extent::array(plan, context.limits())?;
        // The flag does not slow sampling, and lets texref's own kernels write the array.
        let with_surfaces = ArrayPlan { usage: UsageFlags { load_store: true, ..plan.usage }, ..*plan };
        let allows_surfaces =
            plan.format.compression.is_none() && extent::array(&with_surfaces, context.limits()).is_ok();
        drop_all_due();
        let backing = Backing::array(&context.cuda, if allows_surfaces { &with_surfaces } else { plan })?;
        let mut allocation = Self::new(context, plan.format, plan.shape, plan.size, backing);
        allocation.allows_surfaces = allows_surfaces;
        Ok(allocation)
    }

    /// Checks the extent against the device, and allocates rows that a 2D texture can read.
    pub fn pitched(context: Context, format: Format, size @ [width, height, _]: Size) -> Result<Self> {
        extent::pitched(size, context.limits())?;
        linear::pitch_within(width * format.size(), context.limits().texture_pitch)?;
        drop_all_due();
        let backing @ Backing::Rows { address, pitch } =
            Backing::pitched(&context.cuda, width * format.size(), height)?
        else {
            unreachable!("it is rows")
        };
        linear::pitched(address, size, pitch, context.limits())?;
        Ok(Self::new(context, format, ShapeKind::D2, size, backing))
    }

    /// A box of packed bytes, which only copies use.
    pub fn scratch(context: Context, size: Size) -> Result<Self> {
        let backing = Backing::packed(&context.cuda, size)?;
        Ok(Self::new(context, u8::FORMAT, ShapeKind::D3, size, backing))
    }

    /// Whether other code made it, and so may write it unseen.
    pub fn is_foreign(&self) -> bool {
        matches!(self.backing, Backing::Foreign(_))
    }

    /// Whether its arrays are levels of a chain, or could be for all that texref knows.
    pub fn may_be_mip_level(&self) -> bool {
        matches!(self.backing, Backing::Chain(..) | Backing::Foreign(_))
    }

    /// How many uses have written that level.
    pub fn writes(&self, level: usize) -> u64 {
        lock(&self.uses)[level].writes
    }

    /// The levels that `part` covers.
    #[inline]
    pub fn levels(&self, part: Part) -> Range<usize> {
        match (part, &self.backing) {
            (Part::Level(level), _) => level..level + 1,
            (Part::Chain, Backing::Chain(_, levels)) => 0..levels.len(),
            (Part::Chain, _) => 0..1,
        }
    }

    #[inline]
    pub fn level_size(&self, level: usize) -> Size {
        self.shape.level_size(self.size, level)
    }

    #[inline]
    pub fn resource(&self, part: Part) -> Resource {
        match (&self.backing, part) {
            (&(Backing::Array(array) | Backing::Foreign(array)), _) => Resource::Array(array),
            (Backing::Chain(_, levels), Part::Level(level)) => Resource::Array(levels[level]),
            (&Backing::Chain(chain, _), Part::Chain) => Resource::MipmappedArray(chain),
            (&Backing::Rows { address, pitch }, _) => Resource::Pitched {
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
        match self.level_copy(part) {
            Some(copy) => copy.array.get().expect("renewed before it is read").resource(Part::Level(0)),
            None => self.resource(part),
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
    fn new_object(
        &self,
        cache: &mut ObjectCache<ObjectKey, Object>,
        key @ (part, sampler): ObjectKey,
    ) -> Result<(u64, InUse)> {
        if cache.is_full() {
            // The idle ones are found first: a view that is dropped later could have launched since.
            let idle = cache.sweep();
            self.context.drop_after(self.pending(), idle);
        }
        let resource = if sampler.is_some() { self.sampled_resource(part) } else { self.resource(part) };
        let object = Object::new(&self.context.cuda, resource, sampler.as_ref().map(|key| &key.0))?;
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
}

impl Drop for Allocation {
    fn drop(&mut self) {
        let backing = mem::replace(&mut self.backing, Backing::Foreign(ptr::null_mut()));
        // In the order in which they are destroyed.
        let resources = (mem::take(&mut self.objects), mem::take(&mut self.level_copies), backing);
        self.context.wait_and_drop(self.pending(), resources);
    }
}
