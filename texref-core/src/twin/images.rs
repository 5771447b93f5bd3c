//! Images of the `image` crate, as texels in host memory.

use std::borrow::Cow;
use std::ops::Deref;

use image::{GenericImageView, ImageBuffer, Luma, LumaA, Pixel, Primitive, Rgb, Rgba, SubImage};
use texref_types::rules::SameTexel;
use texref_types::{D2, Descriptor, NoMipmaps, Scalar, Shape, Texel};

use super::texture::HostTexture;
use crate::error::Result;
use crate::plan::layout::Layout;
use crate::plan::zeroed::try_zeroed;
use crate::sealed::Sealed;

/// A pixel type of the `image` crate, and the texel that stores it.
///
/// | Pixel | Texel |
/// |---|---|
/// | `Luma<T>` | `T` |
/// | `LumaA<T>` | `[T; 2]` |
/// | `Rgb<T>` | `[T; 4]`: opaque alpha is added, and dropped on the way back |
/// | `Rgba<T>` | `[T; 4]` |
pub trait ImagePixel: Pixel<Subpixel: Scalar> + Sealed + 'static {
    /// The texel that stores it.
    type Texel: Texel;
}

macro_rules! pixels {
    ($($pixel:ident => $texel:ty;)*) => {$(
        impl<T> Sealed for $pixel<T> {}
        impl<T: Scalar + Texel> ImagePixel for $pixel<T>
        where
            Self: Pixel<Subpixel = T>,
        {
            type Texel = $texel;
        }
    )*};
}
pixels! {
    Luma => T;
    LumaA => [T; 2];
    Rgb => [T; 4];
    Rgba => [T; 4];
}

/// An `ImageBuffer`, or a view of part of one, whose pixels are stored as texels `T`.
#[diagnostic::on_unimplemented(
    message = "a `{Self}` is not an image of `{T}` texels",
    label = "copies never convert",
    note = "`Luma<T>` is stored as `T`, `LumaA<T>` as `[T; 2]`, and `Rgb<T>` and `Rgba<T>` as `[T; 4]`",
    note = "pass an `ImageBuffer` or a `view` of one; convert a `DynamicImage` first, as with `into_rgba8`"
)]
pub trait HostImage<T>: Sealed {
    #[doc(hidden)]
    type Pixel: ImagePixel;
    #[doc(hidden)]
    fn extent(&self) -> [usize; 2];
    /// The channels of each pixel, row by row.
    #[doc(hidden)]
    fn channels(&self) -> Cow<'_, [<Self::Pixel as Pixel>::Subpixel]>;
}

impl<P: Pixel, C> Sealed for ImageBuffer<P, C> {}
#[diagnostic::do_not_recommend]
impl<T, P: ImagePixel<Texel: SameTexel<T>>, C: Deref<Target = [P::Subpixel]>> HostImage<T>
    for ImageBuffer<P, C>
{
    type Pixel = P;

    fn extent(&self) -> [usize; 2] {
        [self.width() as usize, self.height() as usize]
    }

    fn channels(&self) -> Cow<'_, [P::Subpixel]> {
        // The container may be longer than the image.
        let pixels = self.width() as usize * self.height() as usize;
        Cow::Borrowed(&self.as_raw()[..pixels * usize::from(P::CHANNEL_COUNT)])
    }
}

impl<I> Sealed for SubImage<I> {}
#[diagnostic::do_not_recommend]
impl<T, P, I> HostImage<T> for SubImage<I>
where
    P: ImagePixel<Texel: SameTexel<T>>,
    I: Deref<Target: GenericImageView<Pixel = P> + Sized>,
{
    type Pixel = P;

    fn extent(&self) -> [usize; 2] {
        [self.width() as usize, self.height() as usize]
    }

    fn channels(&self) -> Cow<'_, [P::Subpixel]> {
        let mut channels = Vec::new();
        self.pixels().for_each(|(.., pixel)| channels.extend_from_slice(pixel.channels()));
        Cow::Owned(channels)
    }
}

/// How an image of `P` holds its texels.
pub(crate) fn layout<P: ImagePixel>() -> Layout {
    if P::CHANNEL_COUNT == 3 { Layout::with_alpha(P::Subpixel::DEFAULT_MAX_VALUE) } else { Layout::Texels }
}

/// An image whose bytes `fill` writes.
pub(crate) fn image_of<P: ImagePixel>(
    [width, height]: [usize; 2],
    fill: impl FnOnce(&mut [u8]) -> Result<()>,
) -> Result<ImageBuffer<P, Vec<P::Subpixel>>> {
    let mut channels = try_zeroed(width * height * usize::from(P::CHANNEL_COUNT), "to_image")?;
    fill(bytemuck::cast_slice_mut(&mut channels))?;
    Ok(ImageBuffer::from_raw(width as u32, height as u32, channels).expect("the channels fill the extent"))
}

/// The descriptor's shape is `S`, which is `D2`.
pub(crate) fn image_twin<T: Texel, I: HostImage<T>, V, S: Shape<Extent = [usize; 2]>, L, G>(
    descriptor: Descriptor,
    image: &I,
) -> Result<HostTexture<'_, V, S, L, G>> {
    let (extent @ [width, height], layout) = (image.extent(), layout::<I::Pixel>());
    let texels = match image.channels() {
        Cow::Borrowed(channels) if layout == Layout::Texels => Cow::Borrowed(bytemuck::cast_slice(channels)),
        channels => {
            let mut texels = try_zeroed::<T>(width * height, "host_image")?;
            layout.pack(
                bytemuck::cast_slice(&channels),
                bytemuck::cast_slice_mut(&mut texels),
                size_of::<T>(),
            );
            Cow::Owned(texels)
        }
    };
    HostTexture::from_cow(descriptor, texels, extent)
}

impl<V: Texel, G> HostTexture<'_, V, D2, NoMipmaps, G> {
    /// What a fetch returns for each texel, as an image: of `f32` under a read mode that converts.
    pub fn to_image<P: ImagePixel>(&self) -> Result<ImageBuffer<P, Vec<P::Subpixel>>>
    where
        V: SameTexel<P::Texel>,
    {
        let [width, height] = self.extent().map(|length| length as i32);
        let values: Vec<V> = (0..height).flat_map(|y| (0..width).map(move |x| self.fetch([x, y]))).collect();
        image_of(self.extent(), |bytes| {
            layout::<P>().unpack(bytemuck::cast_slice(&values), bytes, size_of::<V>());
            Ok(())
        })
    }
}
