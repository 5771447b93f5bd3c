//! Each context's texture objects over cudarc's slices, kept because programs go round a few buffers.
//!
//! cudarc gives no notice of a slice's end. So an object outlives its memory, unused, until it is evicted.

use std::mem;
use std::sync::Mutex;

use cudarc::driver::sys::CUdeviceptr;
use texref_types::Format;

use super::context::Context;
use super::retained::{Pending, RetainedStream, StreamUses, pending_on};
use super::stream::Stream;
use crate::error::Result;
use crate::plan::object_cache::{InUse, ObjectCache};
use crate::plan::sampler_state::{Resource, SamplerKey, SamplerState};
use crate::plan::uses::Access;
use crate::sys::event::Event;
use crate::sys::lock::lock;
use crate::sys::object::Object;
use crate::sys::pointer;
use crate::sys::stream::StreamKind;

const CAPACITY: usize = 256;

/// What an object is over, and how it reads that.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Key {
    /// The driver's number for the allocation, which unlike the address is never reused.
    allocation: u64,
    address: CUdeviceptr,
    format: Format,
    /// A buffer's bytes and two zeros, or an image's extent and pitch.
    lengths: [usize; 3],
    sampler: SamplerKey,
}

impl Key {
    #[inline]
    fn new(context: &Context, resource: Resource, sampler: &SamplerState) -> Result<Self> {
        let (address, format, lengths) = match resource {
            Resource::Linear { address, format, bytes } => (address, format, [bytes, 0, 0]),
            Resource::Pitched { address, format, extent: [width, height], pitch } => {
                (address, format, [width, height, pitch])
            }
            Resource::Array(_) | Resource::MipmappedArray(_) => unreachable!("a slice is linear memory"),
        };
        let allocation = pointer::allocation_id(&context.cuda, address)?;
        Ok(Self { allocation, address, format, lengths, sampler: SamplerKey(*sampler) })
    }
}

#[derive(Default)]
struct SliceObjects {
    cache: ObjectCache<Key, Object, CAPACITY>,
    /// The work that may be using any idle object. None is open, so they keep no stream or context alive.
    uses: StreamUses,
    /// Whether any has been used on the legacy stream. That never ends, so `uses` need not list its work.
    has_legacy_uses: bool,
}

impl SliceObjects {
    fn sweep(&mut self, context: &Context) -> (Vec<Pending>, Vec<Object>) {
        let legacy =
            self.has_legacy_uses.then(|| Pending::Open(RetainedStream::Legacy(context.cuda.clone())));
        (self.uses.pending().chain(legacy).collect(), self.cache.sweep())
    }
}

impl Drop for SliceObjects {
    /// The context is gone, and has freed them.
    fn drop(&mut self) {
        self.cache.remove_if(|_| true).into_iter().for_each(mem::forget);
    }
}

/// An object for one stream, which cannot be evicted until it is [given back](Self::give_back).
pub(super) struct SliceObject {
    pub handle: u64,
    /// `None` if it can just be dropped, with no event behind its work.
    pub context: Option<Context>,
    in_use: InUse,
}

impl SliceObject {
    /// # Safety
    ///
    /// The resource is live memory of the stream's context.
    pub unsafe fn new(stream: Stream<'_>, resource: Resource, sampler: &SamplerState) -> Result<Self> {
        let (context, is_legacy) = (Context::of(stream.context())?, stream.kind() == StreamKind::Legacy);
        let key = Key::new(&context, resource, sampler)?;
        let (mut objects, mut evicted) = (lock(context.local::<Mutex<SliceObjects>>()), None);
        objects.has_legacy_uses |= is_legacy;
        let found = objects.cache.get(&key).map(|(object, in_use)| (object.handle(), in_use));
        let (handle, in_use) = match found {
            Some(found) => found,
            None => {
                // SAFETY: the caller vouches for the resource.
                let object = unsafe { Object::new(&context.cuda, resource, Some(sampler)) }?;
                evicted = objects.cache.is_full().then(|| objects.sweep(&context));
                (object.handle(), objects.cache.insert(key, object))
            }
        };
        drop(objects);
        evicted.into_iter().for_each(|(work, idle)| context.drop_after(work, idle));
        Ok(Self { handle, context: (!is_legacy).then_some(context), in_use })
    }

    /// Lets it be evicted once its stream has done what is queued. `event` follows that, if the caller has one.
    #[inline]
    pub fn give_back(self, stream: Stream<'_>, event: Option<&Event>) {
        let Some(context) = &self.context else { return };
        match event.cloned().map_or_else(|| pending_on(stream, context), Pending::Until) {
            open @ Pending::Open(_) => context.drop_after(vec![open], self.in_use),
            closed => lock(context.local::<Mutex<SliceObjects>>()).uses.add(&stream, Access::Read, closed),
        }
    }
}

/// Destroys the objects that no view holds.
pub(crate) fn release(context: &Context) {
    let (work, idle) = lock(context.local::<Mutex<SliceObjects>>()).sweep(context);
    if !idle.is_empty() {
        context.wait_and_drop(work, idle);
    }
}
