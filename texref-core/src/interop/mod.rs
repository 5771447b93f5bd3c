//! Storage and CPU twins, from and to the types of the `image` and `ndarray` crates.

#[cfg(feature = "image")]
pub(crate) mod images;
#[cfg(feature = "ndarray")]
pub(crate) mod ndarrays;
#[cfg(feature = "ndarray")]
mod scattered;

use std::borrow::Cow;

#[cfg(feature = "image")]
pub use self::images::{HostImage, ImagePixel};
#[cfg(feature = "ndarray")]
pub use self::ndarrays::{NdDim, NdShape, NdTexel};
use crate::descriptor::Descriptor;
use crate::error::Result;
use crate::host::texture::HostTexture;
use crate::vocabulary::{Shape, Texel};

/// A CPU twin that borrows the texels if they are borrowed.
fn twin<'a, T: Texel, V, S: Shape, L, G>(
    descriptor: Descriptor,
    texels: Cow<'a, [T]>,
    extent: S::Extent,
) -> Result<HostTexture<'a, V, S, L, G>> {
    match texels {
        Cow::Borrowed(texels) => HostTexture::new(descriptor, [texels], extent),
        Cow::Owned(texels) => Ok(HostTexture::new::<T>(descriptor, [&texels], extent)?.into_owned()),
    }
}
