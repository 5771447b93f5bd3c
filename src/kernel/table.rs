//! A table of textures, as a kernel indexes it.

use core::fmt;
use core::ops::Index;

use texref_types::DeclaredTexture;
use texref_types::device::TexelIndex;

use super::tex::Tex;

#[cfg(texref_gpu)]
type Slot<'a, D, S> = Tex<'a, D, S>;
#[cfg(not(texref_gpu))]
type Slot<'a, D, S> = Option<Tex<'a, D, S>>;

/// Many textures of one declaration, of which each thread may sample another.
///
/// A launch takes a [`TextureTable`](crate::TextureTable) for it. `on_cpu` takes a borrowed list of twins, or of
/// `Option`s of them where slots are free. Indexing a slot that is free or past the end panics.
pub struct Table<'a, Declaration, Shape = <Declaration as DeclaredTexture>::Shape>(
    &'a [Slot<'a, Declaration, Shape>],
);

impl<'a, D: DeclaredTexture, S> Table<'a, D, S> {
    #[doc(hidden)]
    #[inline(always)]
    pub fn new(slots: &'a [Slot<'a, D, S>]) -> Self {
        Self(slots)
    }

    #[cfg(not(texref_gpu))]
    #[doc(hidden)]
    pub fn slots(
        twins: impl IntoIterator<Item: Into<Option<&'a texref_core::HostOf<'a, D>>>>,
    ) -> texref_core::Result<Vec<Slot<'a, D, S>>> {
        twins.into_iter().map(|twin| twin.into().map(Tex::of_twin).transpose()).collect()
    }

    /// The number of slots, the free ones included.
    #[inline(always)]
    pub fn len(&self) -> u32 {
        self.0.len() as u32
    }

    /// Whether it has no slot.
    #[inline(always)]
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// The texture in a slot, unless that is free or outside the table.
    #[inline(always)]
    pub fn get(&self, slot: impl TexelIndex) -> Option<&'a Tex<'a, D, S>> {
        let slot = self.0.get(slot.nearest().cast_unsigned() as usize)?;
        #[cfg(texref_gpu)]
        return (!slot.unit.is_free()).then_some(slot);
        #[cfg(not(texref_gpu))]
        slot.as_ref()
    }
}

impl<'a, D: DeclaredTexture, S, I: TexelIndex> Index<I> for Table<'a, D, S> {
    type Output = Tex<'a, D, S>;

    #[inline(always)]
    #[track_caller]
    fn index(&self, slot: I) -> &Self::Output {
        match self.get(slot) {
            Some(texture) => texture,
            None => panic!("slot {} of this table of {} has no texture", slot.nearest(), self.len()),
        }
    }
}

impl<D, S> Clone for Table<'_, D, S> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<D, S> Copy for Table<'_, D, S> {}

impl<D, S> fmt::Debug for Table<'_, D, S> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Table").field("len", &self.0.len()).finish()
    }
}
