//! The parts of an allocation, and the objects over them.

use crate::plan::object_cache::ObjectCache;
use crate::plan::sampler_state::SamplerKey;
use crate::sys::object::Object;

/// What a view or a copy uses of an allocation. All but a mip chain have only level 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Part {
    Level(usize),
    Chain,
}

/// What an object is over, and its sampler unless it is a surface.
pub(super) type ObjectKey = (Part, Option<SamplerKey>);

pub(super) type Objects = ObjectCache<ObjectKey, Object, 64>;
