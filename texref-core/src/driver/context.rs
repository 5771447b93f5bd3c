//! Opens contexts, and keeps what texref knows about each.

use std::ptr;
use std::sync::{Arc, Mutex, PoisonError, RwLock, Weak};

use cudarc::driver::sys::{self, CUcontext, CUresult, CUstream_flags};
use cudarc::driver::{CudaContext, CudaFunction, CudaStream};

use super::builtin::Programs;
use super::deferred::{self, DeferredDrops};
use super::event::EventPool;
use super::staging::{self, Crew};
use super::{call, convert, lock, none_on};
use crate::builtin::wide::Trials;
use crate::check::limits::Limits;
use crate::state::staging::Roster;
use crate::vocabulary::{Format, ScalarKind};
use crate::{Error, Result};

/// Stand-ins for what cudarc leaves out under some of its features. A glob import of its `sys` in an inner scope
/// shadows them wherever it has the real one.
#[allow(dead_code, non_snake_case)]
pub(super) mod absent {
    use super::{CUcontext, CUresult};

    /// A linked library is present, or the program would not have started.
    pub unsafe fn is_culib_present() -> bool {
        true
    }

    pub unsafe fn cuCtxGetId(_: CUcontext, _: *mut u64) -> CUresult {
        CUresult::CUDA_ERROR_NOT_SUPPORTED
    }
}
#[allow(unused_imports)]
use absent::*;

/// Opens the primary context of device `ordinal`, as [`CudaContext::new`] does.
///
/// # Errors
///
/// [`Error::NoDriver`] where cudarc would panic, and [`Error::NoDevice`].
pub fn context(ordinal: usize) -> Result<Arc<CudaContext>> {
    #[allow(unused_imports)]
    use sys::*;

    // SAFETY: it only tries to load NVIDIA's library.
    if !unsafe { is_culib_present() } {
        return Err(Error::NoDriver);
    }
    // SAFETY: the flags must be 0, and it may be called any number of times.
    let count = match unsafe { call!(cuInit(0)) } {
        Err(Error::Driver { code: CUresult::CUDA_ERROR_STUB_LIBRARY, .. }) => return Err(Error::NoDriver),
        started => match none_on(CUresult::CUDA_ERROR_NO_DEVICE, started)? {
            Some(()) => CudaContext::device_count()? as usize,
            None => 0,
        },
    };
    if ordinal >= count {
        return Err(Error::NoDevice { ordinal, count });
    }
    Ok(CudaContext::new(ordinal)?)
}

/// Frees what texref keeps in `context` and is not using: the pinned memory and threads of large copies, idle events,
/// and storage that was dropped during a graph capture. Later calls make what they need again.
///
/// The driver frees the memory with the context anyway, but leak checkers report that.
pub fn release_caches(context: &Arc<CudaContext>) -> Result<()> {
    let context = Context::of(context)?;
    deferred::drop_all_due();
    context.enter()?;
    staging::dismiss(&context);
    context.state.events.release();
    Ok(())
}

#[inline]
pub(super) fn current() -> Result<CUcontext> {
    let mut current = ptr::null_mut();
    // SAFETY: the out-pointer is valid.
    unsafe { call!(cuCtxGetCurrent(&mut current)) }?;
    Ok(current)
}

/// cudarc hides a function's context, but makes it current for any query.
pub(super) fn context_of(function: &CudaFunction) -> Result<CUcontext> {
    function.num_regs()?;
    current()
}

/// Makes a live context current. Unlike `bind_to_thread`, it never returns an old error instead.
#[inline]
pub(super) fn enter(context: CUcontext) -> Result<()> {
    if current()? == context {
        return Ok(());
    }
    // SAFETY: every caller holds an `Arc` that keeps the context alive.
    unsafe { call!(cuCtxSetCurrent(context)) }
}

/// What texref keeps for one driver context.
///
/// It does not keep the context alive, and cudarc gives no notice of its end. So nothing here may call the driver
/// when dropped: the driver frees a context's resources with it.
pub(crate) struct State {
    pub limits: Limits,
    pub(super) deferred: DeferredDrops,
    events: Arc<EventPool>,
    /// The handle of [`Context::private_stream`], once it is made.
    private_stream: Mutex<Option<usize>>,
    pub(super) crews: Mutex<Roster<Crew>>,
    pub(super) programs: Programs,
    pub wide_trials: Trials,
}

impl Drop for State {
    fn drop(&mut self) {
        lock(&self.crews).dismiss().into_iter().for_each(Crew::abandon);
    }
}

struct Entry {
    handle: usize,
    /// Tells a primary context from a later one with the same handle. Needs CUDA 12.
    driver_id: Option<u64>,
    is_primary: bool,
    /// Several `CudaContext`s can share a primary context.
    owners: Vec<Weak<CudaContext>>,
    state: Arc<State>,
}

static REGISTRY: RwLock<Vec<Entry>> = RwLock::new(Vec::new());

/// Takes something from the state of `cuda`, which is made if there is none.
#[inline]
fn from_state<T>(cuda: &Arc<CudaContext>, take: impl Fn(&Arc<State>) -> T) -> Result<T> {
    let owned = |entry: &&Entry| entry.owners.iter().any(|owner| owner.as_ptr() == Arc::as_ptr(cuda));
    if let Some(entry) = REGISTRY.read().unwrap_or_else(PoisonError::into_inner).iter().find(owned) {
        return Ok(take(&entry.state));
    }
    register(&mut REGISTRY.write().unwrap_or_else(PoisonError::into_inner), cuda).map(|state| take(&state))
}

/// A live context, with its state.
#[derive(Clone)]
pub(crate) struct Context {
    pub cuda: Arc<CudaContext>,
    pub state: Arc<State>,
}

impl Context {
    pub fn of(cuda: &Arc<CudaContext>) -> Result<Self> {
        Ok(Self { cuda: cuda.clone(), state: from_state(cuda, Arc::clone)? })
    }

    /// Every live context that texref has seen.
    pub fn all() -> Vec<Self> {
        let live = |entry: &Entry| {
            Some(Self { cuda: entry.owners.iter().find_map(Weak::upgrade)?, state: entry.state.clone() })
        };
        REGISTRY.read().unwrap_or_else(PoisonError::into_inner).iter().filter_map(live).collect()
    }

    #[inline]
    pub(super) fn events_of(cuda: &Arc<CudaContext>) -> Result<Arc<EventPool>> {
        from_state(cuda, |state| state.events.clone())
    }

    /// A stream on which no program can begin a capture, for work that another context's stream asks for.
    #[cold]
    pub(super) fn private_stream(&self) -> Result<Arc<CudaStream>> {
        let mut kept = lock(&self.state.private_stream);
        let mut stream = ptr::with_exposed_provenance_mut(kept.unwrap_or(0));
        if kept.is_none() {
            self.enter()?;
            // cudarc's `new_stream` may wait for the whole context, and changes how it orders the program's slices.
            // SAFETY: the out-pointer is valid, and the context is current.
            unsafe { call!(cuStreamCreate(&mut stream, CUstream_flags::CU_STREAM_NON_BLOCKING as u32)) }?;
            *kept = Some(stream.expose_provenance());
        }
        // SAFETY: the stream is of this context, and ends only with it.
        Ok(unsafe { self.cuda.wrap_borrowed_stream(stream) })
    }

    pub fn limits(&self) -> &Limits {
        &self.state.limits
    }

    pub(super) fn enter(&self) -> Result<()> {
        enter(self.cuda.cu_ctx())
    }
}

fn register(registry: &mut Vec<Entry>, cuda: &Arc<CudaContext>) -> Result<Arc<State>> {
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
    let state = Arc::new(State {
        limits: query_limits(cuda)?,
        deferred: DeferredDrops::default(),
        events: Arc::default(),
        private_stream: Mutex::default(),
        crews: Mutex::default(),
        programs: Programs::default(),
        wide_trials: Trials::default(),
    });
    let owners = vec![Arc::downgrade(cuda)];
    registry.push(Entry { handle, driver_id, is_primary: cuda.is_primary(), owners, state: state.clone() });
    Ok(state)
}

fn driver_id(cuda: &CudaContext) -> Result<Option<u64>> {
    #[allow(unused_imports)]
    use sys::*;

    let (mut version, mut id) = (0, 0);
    // SAFETY: the out-pointer is valid.
    unsafe { call!(cuDriverGetVersion(&mut version)) }?;
    // SAFETY: the context is alive, and drivers have the function from version 12.0.
    let found = version >= 12000 && unsafe { cuCtxGetId(cuda.cu_ctx(), &mut id) } == CUresult::CUDA_SUCCESS;
    Ok(found.then_some(id))
}

fn query_limits(cuda: &CudaContext) -> Result<Limits> {
    enter(cuda.cu_ctx())?;
    let attribute = |attribute| {
        let mut value = 0;
        // SAFETY: the out-pointer is valid, and the device is that of a live context.
        unsafe { call!(cuDeviceGetAttribute(&mut value, attribute, cuda.cu_device())) }?;
        Ok(value as usize)
    };
    // The attribute for this limit is deprecated, and too low.
    let buffer_length = |texel_bytes: usize| {
        let format = match texel_bytes {
            1 | 2 => Format::new(ScalarKind::U8, texel_bytes),
            _ => Format::new(ScalarKind::F32, texel_bytes / 4),
        };
        let (mut length, scalar, channels) = (0, convert::scalar_to_driver(format), format.channels() as u32);
        // SAFETY: as above, with a format that the driver has.
        unsafe {
            call!(cuDeviceGetTexture1DLinearMaxWidth(&mut length, scalar, channels, cuda.cu_device()))
        }?;
        Ok(length)
    };
    Limits::query(attribute, buffer_length)
}
