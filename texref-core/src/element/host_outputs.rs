//! What a kernel writes on the CPU.

use super::grid::{Grid, check_length};
use crate::error::Result;

/// Closes the trait, because no other crate can name it.
pub struct HostElements<'a, T, const N: usize> {
    /// As many as the extent has, x fastest.
    pub elements: &'a mut [T],
    pub extent: [usize; N],
}

/// What `on_cpu` takes for an output `&mut T` of a kernel with `AXES` axes: a [`Grid`] over host memory, or for one
/// axis a slice, an array or a `Vec`. Under the features of those names, it is also an `ImageBuffer` of `image`.
///
/// Only texref implements it.
#[diagnostic::on_unimplemented(
    message = "`on_cpu` cannot write elements of `{T}` at positions of `[u32; {AXES}]` to a `{Self}`",
    label = "not host memory with those elements and axes",
    note = "pass a `Grid` such as `Grid::zeros([width, height])` or `Grid::new(&mut elements, extent)`; for one axis, \
            a slice or a `Vec` will do"
)]
pub trait HostOutput<T, const AXES: usize> {
    #[doc(hidden)]
    fn elements(&mut self) -> Result<HostElements<'_, T, AXES>>;
}

macro_rules! rows {
    ($([$($generics:tt)*] $memory:ty),*) => {$(
        #[diagnostic::do_not_recommend]
        impl<T, $($generics)*> HostOutput<T, 1> for $memory {
            fn elements(&mut self) -> Result<HostElements<'_, T, 1>> {
                Ok(HostElements { extent: [self.len()], elements: self })
            }
        }
    )*};
}
rows!([] [T], [] Vec<T>, [const LENGTH: usize] [T; LENGTH]);

#[diagnostic::do_not_recommend]
impl<T, M: AsMut<[T]>, const N: usize> HostOutput<T, N> for Grid<M, N> {
    fn elements(&mut self) -> Result<HostElements<'_, T, N>> {
        let (extent, elements) = (self.extent(), (**self).as_mut());
        check_length(extent, elements.len())?;
        Ok(HostElements { elements, extent })
    }
}

#[cfg(feature = "image")]
macro_rules! images {
    ($($pixel:ident => $element:ty;)*) => {$(
        #[diagnostic::do_not_recommend]
        impl<T: bytemuck::Pod, C: std::ops::DerefMut<Target = [T]>> HostOutput<$element, 2>
            for image::ImageBuffer<image::$pixel<T>, C>
        where
            image::$pixel<T>: image::Pixel<Subpixel = T>,
        {
            fn elements(&mut self) -> Result<HostElements<'_, $element, 2>> {
                let extent = [self.width() as usize, self.height() as usize];
                // The container may be longer than the image.
                let channels = extent[0] * extent[1] * (size_of::<$element>() / size_of::<T>());
                Ok(HostElements { elements: bytemuck::cast_slice_mut(&mut (**self)[..channels]), extent })
            }
        }
    )*};
}
#[cfg(feature = "image")]
images! {
    Luma => T;
    LumaA => [T; 2];
    Rgb => [T; 3];
    Rgba => [T; 4];
}
