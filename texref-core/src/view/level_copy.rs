//! Private copies of mip levels that a texture cannot read where they are.
//!
//! Given one level of a layered or cube chain, the driver takes its layers to follow each other. In memory the other
//! levels lie between them, so a texture reads those instead. Surfaces and copies get it right.
//!
//! A use of the copy counts as a read of its level, so the copy has no uses of its own.

use std::sync::{Mutex, OnceLock};

use crate::check::extent::ArrayPlan;
use crate::copy::{self, Area};
use crate::driver::allocation::{Allocation, Part};
use crate::driver::event::Event;
use crate::driver::lock;
use crate::driver::stream::Stream;
use crate::state::uses::Queue;
use crate::vocabulary::{ShapeKind, Size, UsageFlags};
use crate::{Resource, Result};

/// A plain array that follows one level.
#[derive(Default)]
pub(crate) struct StandIn {
    array: OnceLock<Allocation>,
    /// How often the level had been written when it was last copied, and an event behind that copy.
    copied: Mutex<Option<(u64, Event)>>,
}

impl StandIn {
    /// Whether a texture would misread the levels of a chain of several.
    pub fn is_needed(shape: ShapeKind, [_, _, layers]: Size) -> bool {
        (shape.is_layered() || shape.is_cube()) && layers > 1
    }

    /// The array, after it has been renewed once.
    pub fn resource(&self) -> Resource {
        self.array.get().expect("renewed before it is read").resource(Part::Level(0))
    }

    /// Brings the array up to date for `stream`, on which the level is claimed to read.
    ///
    /// Other code's array may have been written unseen, so it is copied each time. A kernel that is reading the copy
    /// meanwhile is reading the level too, so the texels are rewritten as they are.
    #[cold]
    pub fn renew(&self, stream: Stream<'_>, chain: &Allocation, level: usize) -> Result<()> {
        let (mut copied, writes) = (lock(&self.copied), chain.writes(level));
        if let Some((_, copy)) = copied.as_ref().filter(|(after, _)| *after == writes && !chain.is_foreign())
        {
            return stream.wait(copy);
        }
        let array = match self.array.get() {
            Some(array) => array,
            None => {
                let (&Allocation { format, shape, .. }, size) = (chain, chain.level_size(level));
                let plan = ArrayPlan { format, shape, size, usage: UsageFlags::default(), levels: None };
                let array = Allocation::array(chain.context.clone(), &plan)?;
                self.array.get_or_init(|| array)
            }
        };
        copy::between(stream, Area::whole(chain, level), Area::whole(array, 0))?;
        *copied = Some((writes, stream.mark()?));
        Ok(())
    }
}
