//! Owned textures, tables and untracked handles as the arguments of a launch.

use super::argument::{Argument, Readable, Writable};
use super::rules::SameObject;
use super::{Input, Launch, Output, TableInput};
use crate::check::linear::Offset;
use crate::driver::claim::Claim;
use crate::rules::{SameShape, SameTexel};
use crate::{
    ObjectOf, OwnedTexture, Result, Storage, Surface, SurfaceObject, TableView, Texture, TextureObject,
    TextureTable, Untracked,
};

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
        let ticket = self.claim(launch.tracked()?)?;
        Ok(Argument::new(self.device(), Some(Claim::Owned(ticket))))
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
        self.sampling().check::<D>()?;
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
