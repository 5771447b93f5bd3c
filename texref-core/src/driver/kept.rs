//! The driver objects that one allocation keeps, so that a view in a hot loop costs a look-up.
//!
//! Surfaces and the first few textures last as long as the memory, so finding them takes no lock and no count.

use std::sync::{Mutex, OnceLock};

use super::allocation::{Allocation, Part};
use super::lock;
use super::object::Object;
use crate::state::objects::{InUse, ObjectCache};
use crate::state::texture::SamplerKey;
use crate::{Result, SamplerState};

/// Few programs sample one array in more ways than this.
const LASTING_TEXTURES: usize = 4;

type Key = (Part, SamplerKey);

#[derive(Default)]
pub(super) struct Objects {
    /// For each level.
    surfaces: Box<[OnceLock<Object>]>,
    /// Filled in order, under the lock of `passing`.
    lasting: [OnceLock<(Key, Object)>; LASTING_TEXTURES],
    /// Those that are evicted once they are idle and many.
    passing: Mutex<ObjectCache<Key, Object>>,
}

impl Objects {
    pub fn new(levels: usize) -> Self {
        Self { surfaces: (0..levels).map(|_| OnceLock::new()).collect(), ..Self::default() }
    }

    #[inline(always)]
    fn lasting(&self, part: Part, sampler: &SamplerState) -> Option<u64> {
        let mut made = self.lasting.iter().map_while(OnceLock::get);
        made.find(|(key, _)| key.0 == part && key.1.0 == *sampler).map(|(_, object)| object.handle())
    }
}

impl Allocation {
    /// The handle of a level's surface object.
    #[inline]
    pub fn surface(&self, level: usize) -> Result<u64> {
        self.objects.surfaces[level].get().map_or_else(|| self.new_surface(level), |kept| Ok(kept.handle()))
    }

    #[cold]
    fn new_surface(&self, level: usize) -> Result<u64> {
        let object = Object::new(&self.context.cuda, self.resource(Part::Level(level)), None)?;
        Ok(self.objects.surfaces[level].get_or_init(|| object).handle())
    }

    /// The handle of a texture object, which lives at least while the marker does.
    #[inline(always)]
    pub fn texture(&self, part: Part, sampler: &SamplerState) -> Result<(u64, InUse)> {
        match self.objects.lasting(part, sampler) {
            Some(handle) => Ok((handle, InUse::default())),
            None => self.other_texture((part, SamplerKey(*sampler))),
        }
    }

    #[cold]
    fn other_texture(&self, key @ (part, SamplerKey(sampler)): Key) -> Result<(u64, InUse)> {
        let mut cache = lock(&self.objects.passing);
        if let Some((object, in_use)) = cache.get(&key) {
            return Ok((object.handle(), in_use));
        }
        // Another thread may have made it while this one waited for the lock.
        if let Some(handle) = self.objects.lasting(part, &sampler) {
            return Ok((handle, InUse::default()));
        }
        if cache.is_full() {
            // The idle ones are found first: a view that is dropped later could have launched since.
            let idle = cache.sweep();
            self.context.drop_after(self.pending(), idle);
        }
        let object = Object::new(&self.context.cuda, self.sampled_resource(part), Some(&sampler))?;
        Ok(match self.objects.lasting.iter().find(|place| place.get().is_none()) {
            Some(place) => (place.get_or_init(|| (key, object)).1.handle(), InUse::default()),
            None => (object.handle(), cache.insert(key, object)),
        })
    }
}
