//! A graphics API, and the driver's functions that share its images.
//!
//! Its queue is a stream of the simulation, so what is not ordered after its held work overtakes that.
#![allow(non_snake_case, clippy::unit_arg)]

use std::collections::HashMap;
use std::ffi::CString;
use std::fs::File;
use std::os::fd::{AsFd, BorrowedFd, FromRawFd, OwnedFd, RawFd};
use std::os::unix::fs::MetadataExt;
use std::sync::atomic::{AtomicI32, Ordering};
use std::sync::{Arc, LazyLock, Mutex, MutexGuard, OnceLock};

use cudarc::driver::sys::CUresult::{self, *};
use cudarc::driver::sys::{
    CUDA_ARRAY3D_DESCRIPTOR, CUDA_EXTERNAL_MEMORY_HANDLE_DESC, CUDA_EXTERNAL_MEMORY_MIPMAPPED_ARRAY_DESC,
    CUDA_EXTERNAL_SEMAPHORE_HANDLE_DESC, CUDA_EXTERNAL_SEMAPHORE_SIGNAL_PARAMS,
    CUDA_EXTERNAL_SEMAPHORE_WAIT_PARAMS, CUexternalSemaphoreHandleType, CUgraphicsResource,
};

use crate::device::{Device, Handle, Result, new_handle};
use crate::functions::{Out, allocating, done, export, give};
use crate::memory::Memory;
use crate::streams::{Kind, Recorded, Task};

/// That of the simulated GPU.
pub const UUID: [u8; 16] = *b"a simulated GPU.";

/// Names an exported object, whichever duplicate of its descriptor is asked.
type Inode = u64;

/// How memory was last imported and mapped.
#[derive(Clone, Copy)]
pub struct Import {
    /// Those of the memory.
    pub flags: u32,
    /// The image over it.
    pub image: CUDA_EXTERNAL_MEMORY_MIPMAPPED_ARRAY_DESC,
}

struct Texture {
    queue: Handle,
    /// It holds the texels, and is never given out.
    chain: Handle,
    mapping: Option<Handle>,
}

#[derive(Default)]
struct Api {
    /// The size of each memory, and its import with its chain.
    memories: HashMap<Inode, (u64, Option<(Import, Handle)>)>,
    /// Each semaphore's signals, as a value and a step.
    signals: HashMap<Inode, Vec<(u64, Handle)>>,
    /// The descriptors that the driver has taken over, with the flags of their imports.
    imports: HashMap<Handle, (OwnedFd, u32)>,
    textures: HashMap<Handle, Texture>,
}

/// It is locked after the device, if both are.
fn api() -> MutexGuard<'static, Api> {
    static API: LazyLock<Mutex<Api>> = LazyLock::new(Mutex::default);
    API.lock().unwrap()
}

fn inode(fd: impl AsFd) -> Inode {
    File::from(fd.as_fd().try_clone_to_owned().unwrap()).metadata().unwrap().ino()
}

fn new_descriptor() -> OwnedFd {
    // SAFETY: the name ends in a NUL.
    let fd = unsafe { libc::memfd_create(c"exported".as_ptr(), libc::MFD_CLOEXEC) };
    assert!(fd >= 0);
    // SAFETY: it was just opened.
    unsafe { OwnedFd::from_raw_fd(fd) }
}

fn on_device<T>(call: impl FnOnce(&mut Device) -> Result<T>) -> T {
    let mut outcome = None;
    assert_eq!(Device::call("graphics", |gpu| call(gpu).map(|value| outcome = Some(value))), CUDA_SUCCESS);
    outcome.unwrap()
}

/// Exports memory of that size.
pub fn export_memory(size: u64) -> OwnedFd {
    let fd = new_descriptor();
    api().memories.insert(inode(&fd), (size, None));
    fd
}

/// Exports a timeline semaphore whose value is 0.
pub fn export_semaphore() -> OwnedFd {
    let fd = new_descriptor();
    api().signals.insert(inode(&fd), vec![(0, 0)]);
    fd
}

/// How that memory was last imported.
pub fn import_of(memory: &OwnedFd) -> Import {
    api().memories[&inode(memory)].1.expect("it was never imported").0
}

/// Whether the driver has an import of that memory or semaphore.
pub fn is_imported(exported: &OwnedFd) -> bool {
    api().imports.values().any(|(fd, _)| inode(fd) == inode(exported))
}

/// Whether a texture is mapped, or `None` if it has been unregistered.
pub fn is_mapped(texture: CUgraphicsResource) -> Option<bool> {
    api().textures.get(&texture.addr()).map(|texture| texture.mapping.is_some())
}

/// The address of an image's first texel.
#[derive(Clone, Copy)]
pub struct Texel(usize);

impl Texel {
    /// That of the image which CUDA has laid over the memory.
    pub fn in_memory(memory: &OwnedFd) -> Self {
        let (_, chain) = api().memories[&inode(memory)].1.expect("it was never imported");
        Self::first(chain)
    }

    /// That of a registered texture.
    pub fn in_texture(texture: CUgraphicsResource) -> Self {
        let chain = api().textures[&texture.addr()].chain;
        Self::first(chain)
    }

    fn first(chain: Handle) -> Self {
        on_device(|gpu| Ok(Self(gpu.memory.array(gpu.memory.chains[&chain][0]).address)))
    }
}

/// The graphics API's queue.
pub struct Queue(Handle);

impl Queue {
    /// Opens one on the current context's device.
    pub fn open() -> Self {
        Self(on_device(|gpu| gpu.new_stream(Kind::NonBlocking)))
    }

    /// Registers a new texture, which this queue uses.
    pub fn register(&self, descriptor: CUDA_ARRAY3D_DESCRIPTOR, levels: usize) -> CUgraphicsResource {
        let (handle, chain) = (new_handle(), on_device(|gpu| gpu.memory.new_chain(descriptor, levels)));
        api().textures.insert(handle, Texture { queue: self.0, chain, mapping: None });
        std::ptr::without_provenance_mut(handle)
    }

    /// Holds its later work back, until something waits for that.
    pub fn hold(&self) {
        on_device(|gpu| gpu.submit(self.0, Task::Hold, None));
    }

    /// Queues a wait, whose signal must have been queued.
    pub fn wait(&self, semaphore: &OwnedFd, value: u64) {
        on_device(|gpu| wait(gpu, inode(semaphore), value, self.0));
    }

    /// Queues a signal.
    pub fn signal(&self, semaphore: &OwnedFd, value: u64) {
        on_device(|gpu| signal(gpu, inode(semaphore), value, self.0));
    }

    /// Queues a write.
    pub fn write(&self, Texel(address): Texel, value: i32) {
        let write = move |memory: &mut Memory| memory.bytes(address, 4).copy_from_slice(&value.to_ne_bytes());
        on_device(|gpu| gpu.queue(self.0, write));
    }

    /// Queues a read, and waits for it.
    pub fn read(&self, Texel(address): Texel) -> i32 {
        let value = Arc::new(AtomicI32::new(0));
        let out = value.clone();
        let read = move |memory: &mut Memory| {
            out.store(i32::from_ne_bytes(memory.bytes(address, 4).try_into().unwrap()), Ordering::Relaxed);
        };
        on_device(|gpu| {
            gpu.queue(self.0, read).and(gpu.stream_step(self.0)).map(|step| gpu.finish(vec![step]))
        });
        value.load(Ordering::Relaxed)
    }
}

fn wait(gpu: &mut Device, semaphore: Inode, value: u64, stream: Handle) -> Result {
    let first = api().signals[&semaphore].iter().copied().find(|&(signalled, _)| signalled >= value);
    let (_, step) = first.expect("a wait would hang, as nothing is to signal its value");
    gpu.submit(stream, Task::Nothing, Some(step)).map(drop)
}

fn signal(gpu: &mut Device, semaphore: Inode, value: u64, stream: Handle) -> Result {
    let Recorded::After(step) = gpu.submit(stream, Task::Nothing, None)? else {
        panic!("a signal was captured")
    };
    let mut api = api();
    let signals = api.signals.get_mut(&semaphore).expect("it was exported");
    assert!(signals.iter().all(|&(earlier, _)| earlier < value), "a signal must raise the value");
    done(signals.push((value, step)))
}

/// Queues a step that ends the program if the import has been destroyed by then, and names its semaphore.
fn using(gpu: &mut Device, import: Handle, stream: Handle) -> Result<Inode> {
    gpu.queue(stream, move |_| assert!(api().imports.contains_key(&import), "it was destroyed in use"))?;
    Ok(inode(&api().imports[&import].0))
}

/// Takes the descriptor over if it is of the right kind, and otherwise leaves it open.
fn import(fd: RawFd, flags: u32, is_right: impl Fn(&Api, Inode) -> bool) -> Result<Handle> {
    // SAFETY: the driver's caller passes an open descriptor.
    if !is_right(&api(), inode(unsafe { BorrowedFd::borrow_raw(fd) })) {
        return Err(CUDA_ERROR_UNKNOWN);
    }
    let handle = new_handle();
    // SAFETY: a successful import owns it.
    api().imports.insert(handle, (unsafe { OwnedFd::from_raw_fd(fd) }, flags));
    Ok(handle)
}

/// The simulation lays a chain out with up to a row more than its texels, as tiles would.
fn map_memory(
    gpu: &mut Device,
    import: Handle,
    image: &CUDA_EXTERNAL_MEMORY_MIPMAPPED_ARRAY_DESC,
) -> Result<Handle> {
    let api = &mut *api();
    let (fd, flags) = &api.imports[&import];
    let (size, mapped) = api.memories.get_mut(&inode(fd)).expect("it was exported");
    let chain = gpu.memory.new_chain(image.arrayDesc, image.numLevels as usize)?;
    let levels = gpu.memory.chains[&chain].iter().map(|&level| gpu.memory.array(level));
    if image.offset + levels.map(|level| level.bytes() + level.pitches()[0]).sum::<usize>() as u64 > *size {
        return Err(CUDA_ERROR_INVALID_VALUE);
    }
    *mapped = Some((Import { flags: *flags, image: *image }, chain));
    Ok(chain)
}

/// Each mapping has handles of its own, which last until its unmapping runs.
fn map_texture(gpu: &mut Device, texture: Handle, stream: Handle) -> Result {
    let Texture { queue, chain, mapping: None } = api().textures[&texture] else {
        return Err(CUDA_ERROR_ALREADY_MAPPED);
    };
    let (mapping, levels) = (new_handle(), gpu.memory.chains[&chain].clone());
    let aliases = Vec::from_iter(levels.into_iter().map(|level| (new_handle(), gpu.memory.array(level))));
    gpu.memory.chains.insert(mapping, aliases.iter().map(|&(handle, _)| handle).collect());
    gpu.memory.arrays.extend(aliases);
    api().textures.get_mut(&texture).expect("it was just found").mapping = Some(mapping);
    gpu.submit(stream, Task::Nothing, Some(gpu.streams[&queue].tail)).map(drop)
}

fn unmap_texture(gpu: &mut Device, texture: Handle, stream: Handle) -> Result {
    let mapping = api().textures.get_mut(&texture).expect("it is registered").mapping.take();
    let (mapping, queue) = (mapping.ok_or(CUDA_ERROR_NOT_MAPPED)?, api().textures[&texture].queue);
    gpu.queue(stream, move |memory| {
        for level in memory.chains.remove(&mapping).expect("it is mapped") {
            memory.arrays.remove(&level);
        }
    })?;
    let unmapped = gpu.stream_step(stream)?;
    gpu.submit(queue, Task::Nothing, Some(unmapped)).map(drop)
}

export! { gpu;
    cuDeviceGetUuid_v2(out: Out<[u8; 16]>, device: i32) => give(out, UUID);

    cuImportExternalMemory(out: Out<Handle>, memory: &CUDA_EXTERNAL_MEMORY_HANDLE_DESC) => {
        let is_right = |api: &Api, inode| api.memories.contains_key(&inode);
        // SAFETY: on Linux it is a descriptor.
        give(out, allocating(gpu).and_then(|_| import(unsafe { memory.handle.fd }, memory.flags, is_right))?)
    };
    cuExternalMemoryGetMappedMipmappedArray(
        out: Out<Handle>,
        memory: Handle,
        image: &CUDA_EXTERNAL_MEMORY_MIPMAPPED_ARRAY_DESC
    ) => give(out, map_memory(allocating(gpu)?, memory, image)?);
    cuDestroyExternalMemory(memory: Handle) => {
        let (fd, _) = api().imports.remove(&memory).expect("it was destroyed before");
        let mapped = api().memories[&inode(fd)].1;
        assert!(mapped.is_none_or(|(_, chain)| !gpu.memory.chains.contains_key(&chain)), "its chain goes first");
        allocating(gpu).map(drop)
    };

    cuImportExternalSemaphore(out: Out<Handle>, semaphore: &CUDA_EXTERNAL_SEMAPHORE_HANDLE_DESC) => {
        let timeline = CUexternalSemaphoreHandleType::CU_EXTERNAL_SEMAPHORE_HANDLE_TYPE_TIMELINE_SEMAPHORE_FD;
        let is_right = |api: &Api, inode| semaphore.type_ == timeline && api.signals.contains_key(&inode);
        // SAFETY: on Linux it is a descriptor.
        give(out, allocating(gpu).and_then(|_| import(unsafe { semaphore.handle.fd }, 0, is_right))?)
    };
    cuWaitExternalSemaphoresAsync(
        import: &Handle, at: &CUDA_EXTERNAL_SEMAPHORE_WAIT_PARAMS, count: u32, stream: Handle
    ) => using(gpu, *import, stream).and_then(|semaphore| wait(gpu, semaphore, at.params.fence.value, stream));
    cuSignalExternalSemaphoresAsync(
        import: &Handle, at: &CUDA_EXTERNAL_SEMAPHORE_SIGNAL_PARAMS, count: u32, stream: Handle
    ) => using(gpu, *import, stream).and_then(|semaphore| signal(gpu, semaphore, at.params.fence.value, stream));
    cuDestroyExternalSemaphore(import: Handle) => {
        allocating(gpu).map(|_| drop(api().imports.remove(&import).expect("it was destroyed before")))
    };

    cuGraphicsMapResources(count: u32, texture: &Handle, stream: Handle) => map_texture(gpu, *texture, stream);
    cuGraphicsUnmapResources(count: u32, texture: &Handle, stream: Handle) => unmap_texture(gpu, *texture, stream);
    cuGraphicsResourceGetMappedMipmappedArray(out: Out<Handle>, texture: Handle) => {
        give(out, api().textures[&texture].mapping.ok_or(CUDA_ERROR_NOT_MAPPED)?)
    };
    cuGraphicsUnregisterResource(texture: Handle) => {
        let Texture { chain, mapping, .. } = api().textures.remove(&texture).expect("it was unregistered before");
        assert!(mapping.is_none(), "it is still mapped");
        let levels = allocating(gpu)?.memory.chains.remove(&chain).expect("it has texels");
        done(levels.into_iter().for_each(|level| gpu.memory.destroy_array(level)))
    };
}
