//! A texture that owns its storage.

use std::fmt;
use std::marker::PhantomData;
use std::ops::{Deref, DerefMut};
use std::sync::Arc;

use cudarc::driver::CudaStream;
use texref_types::{Descriptor, DeviceHandle};
use texref_types::{NoMipmaps, Unnormalized, Unset};

use crate::error::{Error, Result};
use crate::memory::allocation::Allocation;
use crate::memory::part::Part;
use crate::plan::linear::Offset;
use crate::plan::object_cache::InUse;
use crate::plan::sampler_state::SamplerState;
use crate::typed::declaration::sampling::Sampling;
use crate::typed::declaration::seals::FromTextureMacro;
use crate::typed::storage::traits::Storage;
use crate::typed::view::object::TextureObject;
use crate::view::attach::device_handle;
use crate::view::storage::StorageKind;

/// Storage and a sampler as one value. It borrows nothing and belongs to no stream, so it can live in a struct and
/// move between threads. Name its type as [`Owned`](crate::Owned).
///
/// It dereferences to its storage, so copies and surfaces rewrite the texels in place, and the driver's handle stays
/// the same. A `kernels!` launch takes it as it is, and cudarc's takes its [`object`](Self::object).
///
/// ```no_run
/// # use texref_core::*;
/// # let stream = context(0)?.default_stream();
/// let array = CudaArray::<f32, D2>::zeros(&stream, [640, 480])?;
/// let mut depth = TextureBuilder::<f32, D2>::new().set_filter_mode(Linear).owned(array)?;
///
/// let handle = depth.object(&stream)?.cu_tex_object();
/// depth.fill(&stream, 1.0)?;
/// assert_eq!(depth.object(&stream)?.cu_tex_object(), handle);
/// # Ok::<(), Error>(())
/// ```
///
/// The other parameters are those of [`TextureObject`].
pub struct OwnedTexture<Storage, Value, Shape, Coords = Unnormalized, Mipmaps = NoMipmaps, Gather = Unset> {
    storage: Storage,
    descriptor: Descriptor,
    /// Keeps the storage from evicting the object.
    in_use: InUse,
    #[allow(clippy::type_complexity)]
    types: PhantomData<fn() -> (Value, Shape, Coords, Mipmaps, Gather)>,
}

impl<St: Storage, V, S, C, L, G> OwnedTexture<St, V, S, C, L, G> {
    /// The storage is texref's own, and the descriptor is the one that the type parameters name.
    pub(crate) fn new(storage: St, descriptor: Descriptor) -> Result<Self> {
        let mut texture = Self { storage, descriptor, in_use: InUse::default(), types: PhantomData };
        texture.in_use = texture.handle()?.1;
        Ok(texture)
    }

    /// The texture as an argument of cudarc's launches on `stream`, ordered after earlier writes.
    #[inline]
    pub fn object<'a>(&'a self, stream: &'a Arc<CudaStream>) -> Result<TextureObject<'a, V, S, C, L, G>> {
        TextureObject::new(stream, self.storage.source(), &self.descriptor, Offset::Ignored)
    }

    /// The format, shape and sampler.
    pub fn descriptor(&self) -> &Descriptor {
        &self.descriptor
    }

    /// Gives the storage back.
    pub fn into_storage(self) -> St {
        self.storage
    }

    /// The descriptor, with the format and the read mode that the storage gives a `Dyn` texture.
    #[inline]
    pub(crate) fn resolved(&self) -> Descriptor {
        self.storage.source().resolve(&self.descriptor)
    }

    /// Refuses to stand in for the declaration `D`, if its kernels would misread this sampler.
    #[inline]
    pub(crate) fn check_sampling<D: FromTextureMacro>(&self) -> Result<()> {
        Sampling::of(&self.resolved()).check::<D>()
    }

    pub(crate) fn memory(&self) -> (&Allocation, Part) {
        let StorageKind::Owned(allocation, part) = self.storage.source().0 else {
            unreachable!("the rule `Ownable` refuses cudarc's slices")
        };
        (allocation, part)
    }

    /// Looks the object up each time, because `deref_mut` lets the storage be replaced.
    pub(crate) fn handle(&self) -> Result<(DeviceHandle, InUse)> {
        let (allocation, part) = self.memory();
        if allocation.level_copy(part).is_some() {
            return Err(Error::OwnedLevel);
        }
        let (levels, descriptor) = (allocation.levels(part), self.resolved());
        allocation.admit_texture(&descriptor, Offset::Ignored)?;
        let sampler = SamplerState::new(&descriptor, levels.len())?;
        let (handle, in_use) = allocation.object(part, Some(&sampler))?;
        let device =
            device_handle(handle, allocation.level_size(levels.start), levels.len(), 0, Some(&sampler));
        Ok((Sampling::of(&descriptor).mark(device), in_use))
    }
}

impl<St, V, S, C, L, G> Deref for OwnedTexture<St, V, S, C, L, G> {
    type Target = St;

    fn deref(&self) -> &St {
        &self.storage
    }
}

impl<St, V, S, C, L, G> DerefMut for OwnedTexture<St, V, S, C, L, G> {
    fn deref_mut(&mut self) -> &mut St {
        &mut self.storage
    }
}

impl<St: fmt::Debug, V, S, C, L, G> fmt::Debug for OwnedTexture<St, V, S, C, L, G> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("OwnedTexture")
            .field("storage", &self.storage)
            .field("sampler", &self.descriptor.sampler)
            .finish()
    }
}
