//! Many owned textures as one kernel argument.
//!
//! A launch is ordered only for the directory, the device memory that lists the handles. A slot's own storage learns of
//! those launches when it is lent out, and the directory learns of its changes at the next launch.

use std::collections::BTreeSet;
use std::marker::PhantomData;
use std::ops::Deref;
use std::sync::{Arc, Mutex};
use std::{fmt, mem};

use cudarc::driver::CudaStream;
use texref_types::DeviceHandle;

use super::texture::OwnedTexture;
use crate::error::{Error, Result};
use crate::memory::allocation::Allocation;
use crate::memory::part::Part;
use crate::memory::storage_use::StorageUse;
use crate::plan::object_cache::InUse;
use crate::plan::uses::Access;
use crate::sync::stream::Stream;
use crate::sys::lock::lock;
use crate::typed::declaration::texture::{Owned, StorageOf, Texture};
use crate::typed::storage::pitched::CudaPitched;
use crate::typed::storage::region::RegionMut;
use crate::typed::storage::traits::Storage;
use crate::view::attach::same_context;
use crate::view::guard::ViewStream;

/// The directory is one row of pitched memory, in the widest texel.
type Cell = [u32; 4];
const CELLS_PER_SLOT: usize = size_of::<DeviceHandle>() / size_of::<Cell>();

/// A fixed number of owned textures of one declaration, as one kernel argument that the kernel indexes.
///
/// The textures may differ in extent, level count and sampler. A launch is ordered once for the table, so it costs
/// the same for any number of them. The table dereferences to a slice, and [`slot_mut`](Self::slot_mut) rewrites one.
///
/// In `kernels!` the parameter is `&TextureTable<Material>`, and in the kernel `texref::Table<Material>`.
///
/// ```no_run
/// # use texref_core::*;
/// # fn load<Material: Texture<Texel = [u8; 4], Shape = D2>>(
/// #     textures: Vec<Owned<Material, CudaArray<[u8; 4], D2>>>,
/// # ) -> Result<()> {
/// # let stream = context(0)?.default_stream();
/// let mut table = TextureTable::<Material, _>::new(&stream, textures)?;
/// table.slot_mut(&stream, 7)?.fill(&stream, [255, 0, 255, 255])?;
/// println!("slot 7 of {} is {:?}", table.len(), table[7].extent());
/// # Ok(()) }
/// ```
pub struct TextureTable<Declaration: Texture, Storage = StorageOf<Declaration>> {
    directory: CudaPitched<Cell>,
    listed: Mutex<Listed>,
    textures: Vec<Owned<Declaration, Storage>>,
    /// For `drop`, which has no bound on `Storage`.
    memory_of: fn(&Owned<Declaration, Storage>) -> (&Allocation, Part),
}

/// What the directory holds.
struct Listed {
    handles: Vec<DeviceHandle>,
    in_use: Vec<InUse>,
    /// The slots that may have been written or replaced since.
    lent: BTreeSet<usize>,
}

impl<D: Texture, St: Storage> TextureTable<D, St> {
    /// The most textures in one table.
    pub const MAX_LEN: usize = 65_000;

    /// Makes a table of 1 to [`MAX_LEN`](Self::MAX_LEN) textures, all in the context of `stream`.
    pub fn new(stream: &Arc<CudaStream>, textures: impl IntoIterator<Item = Owned<D, St>>) -> Result<Self> {
        let textures: Vec<_> = textures.into_iter().take(Self::MAX_LEN + 1).collect();
        let length = textures.len();
        if !(1..=Self::MAX_LEN).contains(&length) {
            return Err(Error::TableLength { is_empty: length == 0, limit: Self::MAX_LEN });
        }
        let listed = Listed {
            handles: vec![DeviceHandle::default(); length],
            in_use: vec![InUse::default(); length],
            lent: (0..length).collect(),
        };
        let directory = CudaPitched::zeros(stream, [length * CELLS_PER_SLOT, 1])?;
        let table = Self { directory, listed: Mutex::new(listed), textures, memory_of: OwnedTexture::memory };
        table.take_back(Stream::new(stream)?)?;
        Ok(table)
    }

    /// One texture, to rewrite on any stream. Its writes follow the table's earlier launches, which `stream` waits
    /// for, and precede the later ones.
    pub fn slot_mut(&mut self, stream: &Arc<CudaStream>, slot: usize) -> Result<&mut Owned<D, St>> {
        let (stream, length) = (Stream::new(stream)?, self.textures.len());
        let (allocation, part) = self.textures.get(slot).ok_or(Error::NoSuchSlot { slot, length })?.memory();
        drop(self.use_directory(stream, Access::Write)?);
        // This one read now stands for all of the table's.
        drop(StorageUse::new(stream, allocation, part, Access::Read)?);
        lock(&self.listed).lent.insert(slot);
        Ok(&mut self.textures[slot])
    }

    /// Puts another texture in a slot, and returns the old one. Earlier launches still read the old one, and later
    /// launches and graph replays read the new.
    pub fn replace(
        &mut self,
        stream: &Arc<CudaStream>,
        slot: usize,
        texture: Owned<D, St>,
    ) -> Result<Owned<D, St>> {
        same_context(Stream::new(stream)?, "texture", &texture.memory().0.context.cuda)?;
        texture.check_sampling::<D>()?;
        let old = mem::replace(self.slot_mut(stream, slot)?, texture);
        self.take_back(Stream::new(stream)?)?;
        Ok(old)
    }

    /// The table as an argument of cudarc's launches on `stream`, ordered after earlier writes to any slot.
    #[inline]
    pub fn view<'a>(&'a self, stream: &'a Arc<CudaStream>) -> Result<TableView<'a, D>> {
        self.begin_read(Stream::new(stream)?)?.leave_open();
        Ok(TableView { device: self.device(), stream: ViewStream::new(stream), declared: PhantomData })
    }

    #[inline]
    pub(crate) fn device(&self) -> DeviceHandle {
        DeviceHandle::table(self.directory.device().handle, self.textures.len())
    }

    /// Begins a read of every slot.
    #[inline]
    pub(crate) fn begin_read<'a>(&'a self, stream: Stream<'a>) -> Result<StorageUse<'a>> {
        self.take_back(stream)?;
        self.use_directory(stream, Access::Read)
    }

    #[inline]
    fn use_directory<'a>(&'a self, stream: Stream<'a>, access: Access) -> Result<StorageUse<'a>> {
        same_context(stream, "table", self.directory.context())?;
        StorageUse::new(stream, &self.directory.allocation, Part::Level(0), access)
    }

    /// Orders the directory after the writes to lent slots, and lists their handles anew.
    ///
    /// Lending took an exclusive borrow, so no view of the table is alive while a slot is still lent.
    fn take_back(&self, stream: Stream<'_>) -> Result<()> {
        let listed = &mut *lock(&self.listed);
        let (Some(&first), Some(&last)) = (listed.lent.first(), listed.lent.last()) else { return Ok(()) };
        let writing = self.use_directory(stream, Access::Write)?;
        let mut handles = listed.handles[first..=last].to_vec();
        for &slot in &listed.lent {
            self.textures[slot].check_sampling::<D>()?;
            let (allocation, part) = self.textures[slot].memory();
            same_context(stream, "texture", &allocation.context.cuda)?;
            drop(StorageUse::new(stream, allocation, part, Access::Read)?);
            (handles[slot - first], listed.in_use[slot]) = self.textures[slot].handle()?;
        }
        drop(writing);
        if handles != listed.handles[first..=last] {
            let cells: &[Cell] = bytemuck::cast_slice(&handles);
            let target = self.directory.area().part([first * CELLS_PER_SLOT, 0, 0], [cells.len(), 1, 1])?;
            RegionMut::<Cell>::new(target).copy_from(stream.cuda(), cells)?;
            listed.handles[first..=last].copy_from_slice(&handles);
        }
        listed.lent.clear();
        Ok(())
    }
}

impl<D: Texture, St> Drop for TextureTable<D, St> {
    /// The textures do not know of the table's launches, so each is told before it is dropped.
    fn drop(&mut self) {
        let mut launches = self.directory.allocation.pending();
        for pending in &mut launches {
            // If that fails, each texture tries again.
            let _ = pending.close();
        }
        for (allocation, part) in self.textures.iter().map(self.memory_of) {
            allocation.inherit(part, &launches);
        }
    }
}

impl<D: Texture, St> Deref for TextureTable<D, St> {
    type Target = [Owned<D, St>];

    fn deref(&self) -> &Self::Target {
        &self.textures
    }
}

impl<D: Texture, St> fmt::Debug for TextureTable<D, St> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("TextureTable").field("len", &self.len()).finish()
    }
}

/// A [`TextureTable`] as an argument of cudarc's launch, for a `texref::Table` parameter. It borrows the table for
/// one stream, and is launched as a [`TextureObject`](crate::TextureObject) is.
#[must_use = "a view does nothing until it is passed to a launch"]
pub struct TableView<'a, Declaration> {
    pub(crate) device: DeviceHandle,
    stream: ViewStream<'a>,
    declared: PhantomData<fn() -> Declaration>,
}

impl<'a, D> TableView<'a, D> {
    /// The stream that this view may be launched on.
    pub fn stream(&self) -> &'a Arc<CudaStream> {
        self.stream.stream
    }
}

impl<D> fmt::Debug for TableView<'_, D> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("TableView").field(&self.device).finish()
    }
}
