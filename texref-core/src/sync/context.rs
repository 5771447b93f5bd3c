//! What texref keeps for each driver context.

use std::any::{Any, TypeId};
use std::sync::{Arc, OnceLock, PoisonError, RwLock, Weak};

use cudarc::driver::CudaContext;

use crate::error::Result;
use crate::plan::limits::Limits;
use crate::sys::context::{driver_id, enter, query_limits, query_memory};

/// It does not keep its context alive, and cudarc gives no notice of that context's end.
struct State {
    limits: Limits,
    memory_bytes: usize,
    /// Filled in order, each with a value of another type.
    locals: [OnceLock<(TypeId, Box<dyn Any + Send + Sync>)>; 12],
}

struct Entry {
    handle: usize,
    driver_id: Option<u64>,
    is_primary: bool,
    /// Several `CudaContext`s can share a primary context.
    owners: Vec<Weak<CudaContext>>,
    state: Arc<State>,
}

static REGISTRY: RwLock<Vec<Entry>> = RwLock::new(Vec::new());

/// A live context, with its state.
#[derive(Clone)]
pub(crate) struct Context {
    pub cuda: Arc<CudaContext>,
    state: Arc<State>,
}

impl Context {
    pub fn of(cuda: &Arc<CudaContext>) -> Result<Self> {
        let owned = |entry: &&Entry| entry.owners.iter().any(|owner| owner.as_ptr() == Arc::as_ptr(cuda));
        let known = REGISTRY
            .read()
            .unwrap_or_else(PoisonError::into_inner)
            .iter()
            .find(owned)
            .map(|entry| entry.state.clone());
        let state = known.map_or_else(|| register(cuda), Ok)?;
        Ok(Self { cuda: cuda.clone(), state })
    }

    /// Every live context that texref has seen.
    pub fn all() -> Vec<Self> {
        let live = |entry: &Entry| {
            Some(Self { cuda: entry.owners.iter().find_map(Weak::upgrade)?, state: entry.state.clone() })
        };
        REGISTRY.read().unwrap_or_else(PoisonError::into_inner).iter().filter_map(live).collect()
    }

    pub fn limits(&self) -> &Limits {
        &self.state.limits
    }

    /// How much memory its device has.
    pub fn memory_bytes(&self) -> usize {
        self.state.memory_bytes
    }

    /// This context's one value of type `T`, which a higher layer keeps here. It is dropped some time after the
    /// context has ended and the driver has freed its resources, so it must not call the driver then.
    #[inline]
    pub fn local<T: Any + Default + Send + Sync>(&self) -> &T {
        let new = || (TypeId::of::<T>(), Box::new(T::default()) as _);
        let own = self
            .state
            .locals
            .iter()
            .map(|slot| slot.get_or_init(new))
            .find(|(id, _)| *id == TypeId::of::<T>());
        own.and_then(|(_, value)| value.downcast_ref()).expect("there is a slot for each type")
    }

    pub fn enter(&self) -> Result<()> {
        enter(&self.cuda)
    }
}

#[cold]
fn register(cuda: &Arc<CudaContext>) -> Result<Arc<State>> {
    let mut registry = REGISTRY.write().unwrap_or_else(PoisonError::into_inner);
    let (handle, driver_id) = (cuda.cu_ctx().addr(), driver_id(cuda)?);
    registry.retain_mut(|entry| {
        entry.owners.retain(|owner| owner.strong_count() > 0);
        // Other code may have kept a primary context alive. Then its state is still good, and not to be leaked.
        let may_live = if entry.handle == handle { entry.driver_id == driver_id } else { entry.is_primary };
        !entry.owners.is_empty() || (entry.driver_id.is_some() && may_live)
    });
    if let Some(entry) = registry.iter_mut().find(|entry| entry.handle == handle) {
        entry.owners.push(Arc::downgrade(cuda));
        return Ok(entry.state.clone());
    }
    let (limits, memory_bytes) = (query_limits(cuda)?, query_memory(cuda)?);
    let state = Arc::new(State { limits, memory_bytes, locals: Default::default() });
    let owners = vec![Arc::downgrade(cuda)];
    registry.push(Entry { handle, driver_id, is_primary: cuda.is_primary(), owners, state: state.clone() });
    Ok(state)
}
