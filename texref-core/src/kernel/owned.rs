//! Owned textures, tables and untracked handles as the arguments of a launch.

use texref_types::rules::{SameShape, SameTexel};

use super::argument::{Input, Output, Readable, TableInput, Writable};
use super::launch::{Argument, Launch};
use super::rules::SameObject;
use crate::error::Result;
use crate::memory::storage_use::MemoryUse;
use crate::plan::linear::Offset;
use crate::typed::declaration::surface::Surface;
use crate::typed::declaration::texture::{ObjectOf, Texture};
use crate::typed::owned::table::{TableView, TextureTable};
use crate::typed::owned::texture::OwnedTexture;
use crate::typed::storage::traits::Storage;
use crate::typed::untracked::Untracked;
use crate::typed::view::object::{SurfaceObject, TextureObject};

#[diagnostic::do_not_recommend]
impl<D: Texture, St: Storage, V, S, C, L, G> Input<D> for OwnedTexture<St, V, S, C, L, G>
where
    TextureObject<'static, V, S, C, L, G>: SameObject<ObjectOf<'static, D>>,
{
    #[inline]
    fn argument<'a>(&'a self, launch: &mut Launch<'a>, _: usize) -> Result<Argument<'a>> {
        self.check_sampling::<D>()?;
        Argument::texture(launch, self.source(), self.descriptor(), Offset::Ignored)
    }
}

#[diagnostic::do_not_recommend]
impl<D: Texture, St: Storage> TableInput<D> for TextureTable<D, St> {
    #[inline]
    fn argument<'a>(&'a self, launch: &mut Launch<'a>, _: usize) -> Result<Argument<'a>> {
        let reading = self.begin_read(launch.tracked()?)?;
        Ok(Argument::new(self.device(), Some(MemoryUse::Storage(reading))))
    }
}

#[diagnostic::do_not_recommend]
impl<D: Texture> TableInput<D> for TableView<'_, D> {
    #[inline]
    fn argument<'a>(&'a self, launch: &mut Launch<'a>, _: usize) -> Result<Argument<'a>> {
        Argument::view(launch, self.device, self.stream())
    }
}

#[diagnostic::do_not_recommend]
impl<D: Texture, V, S, C, L, G> Input<D> for Untracked<TextureObject<'static, V, S, C, L, G>>
where
    TextureObject<'static, V, S, C, L, G>: SameObject<ObjectOf<'static, D>>,
{
    #[inline]
    fn argument<'a>(&'a self, _: &mut Launch<'a>, _: usize) -> Result<Argument<'a>> {
        self.sampling(D::SIGNATURE.shape).check::<D>()?;
        Ok(Argument::new(self.device, None))
    }
}

#[diagnostic::do_not_recommend]
impl<D: Texture> TableInput<D> for Untracked<TableView<'static, D>> {
    #[inline]
    fn argument<'a>(&'a self, _: &mut Launch<'a>, _: usize) -> Result<Argument<'a>> {
        Ok(Argument::new(self.device, None))
    }
}

#[diagnostic::do_not_recommend]
impl<D: Surface, T: SameTexel<D::Texel>, S: SameShape<D::Shape>> Output<D>
    for Untracked<SurfaceObject<'static, T, S>>
{
    #[inline]
    fn argument<'a>(&'a mut self, _: &mut Launch<'a>, _: usize) -> Result<Argument<'a>> {
        Ok(Argument::new(self.device, None))
    }
}

impl<T> Readable<T> for Untracked<[T]> {
    fn pointer<'a>(&'a self, _: &Launch<'a>) -> Result<Argument<'a>> {
        Ok(Argument::new(self.device, None))
    }
}

impl<T> Writable<T> for Untracked<[T]> {
    fn pointer<'a>(&'a mut self, _: &Launch<'a>) -> Result<Argument<'a>> {
        Ok(Argument::new(self.device, None))
    }
}
