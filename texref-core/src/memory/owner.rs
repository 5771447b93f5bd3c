//! What keeps foreign memory alive, and how it is let go.

use super::allocation::Allocation;
use super::part::Objects;
use crate::sys::lock::lock;

pub(super) struct Owner(Box<dyn Send>);

impl Owner {
    /// Lets go of it behind the uses of `memory`, which is being dropped, and does not wait for them.
    pub fn release(self, memory: &Allocation, objects: Objects) {
        memory.context.release_after(memory.pending(), (objects, self.0));
    }
}

impl Allocation {
    /// Gives foreign memory an owner, which is dropped after its last use. Without one, the drop waits for that use.
    pub fn owned_by(self, owner: impl Send + 'static) -> Self {
        *lock(&self.owner) = Some(Owner(Box::new(owner)));
        self
    }
}
