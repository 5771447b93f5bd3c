//! [`CudaArray`]. Its methods share a module with it, because errors would otherwise spell out each one's path.

use std::sync::Arc;

use cudarc::driver::sys::CUarray;
use cudarc::driver::{CudaContext, CudaStream};
use texref_types::rules::kind::Array;
use texref_types::rules::{DynValue, EncodingFor, IsDyn, ReadFor, StoredAs, UsageFor};
use texref_types::{ArrayShape, Dyn, Format, Sampled, Shape, Usage, Values};

use super::dynamic::{self, ByteMemory};
use super::foreign::with_owner;
use super::refusal::NotConverted;
use super::region::RegionMut;
use super::sides::CopySource;
use super::texels::{Held, Texels, owns_texels, zeroed};
use crate::error::Result;
#[cfg(feature = "files")]
use crate::files::TextureFile;
use crate::memory::allocation::Allocation;
use crate::memory::foreign::Wanted;
use crate::plan::dyn_format;
use crate::plan::extent::ArrayPlan;
use crate::sync::context::Context;
use crate::sync::stream::Stream;

/// Texels in the GPU's own layout, which kernels reach through textures and, with the
/// usage [`LoadStore`](crate::LoadStore), surfaces.
///
/// Copies, regions and `fill` are the methods of [`Texels`]. An array may be dropped while work that uses it is
/// queued. Its memory goes to [a pool](crate::set_pool_limit).
///
/// ```no_run
/// # use texref_core::*;
/// # let stream = context(0)?.default_stream();
/// let mut volume = CudaArray::<u16, D3>::from_slice(&stream, [4, 3, 2], &[7; 24])?;
/// volume.region_mut([0, 0, 1], [4, 3, 1])?.fill(&stream, 9)?;
/// assert_eq!(volume.to_vec(&stream)?[11..13], [7, 9]);
/// # Ok::<(), Error>(())
/// ```
#[doc(alias = "CUarray", alias = "cudaArray")]
pub struct CudaArray<Texel, Shape, Usage = Sampled>(Held<Texel, Shape, Array<Usage>>);

owns_texels!([T, S, U] CudaArray<T, S, U> => T, S, Array<U>);

impl<T, S: Shape, U> CudaArray<T, S, U> {
    /// Makes an array of zeros.
    #[doc(alias = "cuArray3DCreate", alias = "cuArrayCreate", alias = "cudaMallocArray")]
    pub fn zeros(stream: &Arc<CudaStream>, extent: S::Extent) -> Result<Self>
    where
        T: StoredAs<S, U>,
        S: ArrayShape,
        U: UsageFor<S>,
    {
        zeroed(stream, allocate::<T, S, U>(stream, T::STORED, extent, None)?).map(Self::new)
    }

    /// Makes an array from host or device texels: x fastest, then y, then depth, layer or face.
    pub fn from_slice(
        stream: &Arc<CudaStream>,
        extent: S::Extent,
        texels: &(impl CopySource<T> + ?Sized),
    ) -> Result<Self>
    where
        T: StoredAs<S, U>,
        S: ArrayShape,
        U: UsageFor<S>,
    {
        let mut array = Self::new(allocate::<T, S, U>(stream, T::STORED, extent, None)?);
        array.copy_from(stream, texels)?;
        Ok(array)
    }

    /// Makes a [`Dyn`] array of that format from host or device bytes: x fastest, then y, then depth, layer or face.
    ///
    /// ```no_run
    /// # use texref_core::*;
    /// # let (stream, is_signed, voxels) = (context(0)?.default_stream(), true, vec![0_u8; 2 * 64 * 64 * 30]);
    /// let format = if is_signed { Format::of::<i16>() } else { Format::of::<u16>() };
    /// let scan = CudaArray::<Dyn<f32>, D3>::from_bytes(&stream, format, [64, 64, 30], &voxels)?;
    /// let stored_units = scan.format().full_scale();
    /// # Ok::<(), Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// [`Error::DynMismatch`](crate::Error::DynMismatch) if the format does not read as the `Dyn`'s value.
    pub fn from_bytes(
        stream: &Arc<CudaStream>,
        format: Format,
        extent: S::Extent,
        bytes: &(impl CopySource<u8> + ByteMemory + ?Sized),
    ) -> Result<Self>
    where
        T: IsDyn + StoredAs<S, U>,
        S: ArrayShape,
        U: UsageFor<S>,
    {
        let array = Self::new(allocate::<T, S, U>(stream, format, extent, None)?);
        RegionMut::new(array.area()).copy_from(stream, bytes)?;
        Ok(array)
    }

    /// Makes a [`Dyn`] array of that format, whose bytes are zeros.
    pub fn zeros_of(stream: &Arc<CudaStream>, format: Format, extent: S::Extent) -> Result<Self>
    where
        T: IsDyn + StoredAs<S, U>,
        S: ArrayShape,
        U: UsageFor<S>,
    {
        zeroed(stream, allocate::<T, S, U>(stream, format, extent, None)?).map(Self::new)
    }

    /// Makes a [`Dyn`] array of a file's largest level.
    ///
    /// # Errors
    ///
    /// [`Error::FileShape`](crate::Error::FileShape) or [`Error::DynMismatch`](crate::Error::DynMismatch), if the file
    /// does not suit this type.
    #[cfg(feature = "files")]
    pub fn from_file(stream: &Arc<CudaStream>, file: &TextureFile<'_>) -> Result<Self>
    where
        T: IsDyn + StoredAs<S, U>,
        S: ArrayShape,
        U: UsageFor<S>,
    {
        let largest = file.levels().next().expect("a file has a level");
        Self::from_bytes(stream, file.format(), file.extent_for::<S>(T::STORED)?, largest)
    }

    /// The same memory as [`Dyn`] storage, without a copy and without the `LoadStore` usage.
    ///
    /// `encoding` is the read mode that its textures had: `Srgb` for sRGB colours, `NormalizedFloat` for other integers
    /// that are to read as floats, and otherwise `Element`.
    pub fn into_dyn<V: DynValue>(self, encoding: impl EncodingFor<T, V>) -> CudaArray<Dyn<V>, S, U::ReadOnly>
    where
        U: Usage,
        T: Values,
    {
        CudaArray::new(dynamic::with_encoding(self.into_allocation(), encoding))
    }
}

impl<V, S, U: Usage> CudaArray<Dyn<V>, S, U> {
    /// The same memory as storage of the texel type `T` and the usage `New`, without a copy.
    ///
    /// `encoding` is the read mode that its textures will have. It is `Srgb` exactly if the format is.
    ///
    /// # Errors
    ///
    /// [`FormatMismatch`](crate::Error::FormatMismatch) or [`UsageMismatch`](crate::Error::UsageMismatch), with the
    /// storage.
    #[allow(clippy::result_large_err, reason = "most of it is the storage, which `Ok` has too")]
    pub fn into_typed<T: StoredAs<S, New>, New: UsageFor<S>>(
        self,
        encoding: impl ReadFor<T>,
    ) -> Result<CudaArray<T, S, New>, NotConverted<Self>> {
        let mut allocation = self.into_allocation();
        match dynamic::retype::<T, U, New, _>(&mut allocation, encoding) {
            Ok(()) => Ok(CudaArray::new(allocation)),
            Err(error) => Err(NotConverted { error, storage: Self::new(allocation) }),
        }
    }
}

impl<T, S, U> CudaArray<T, S, U> {
    pub(crate) fn new(allocation: Allocation) -> Self {
        Self(Held::new(Arc::new(allocation), 0))
    }

    fn into_allocation(self) -> Allocation {
        self.0.into_allocation()
    }
}

#[allow(clippy::result_large_err, reason = "an error gives back what the call took")]
impl<T, S, U> CudaArray<T, S, U> {
    /// Uses an array that other code made, such as a mapped graphics resource. It is not destroyed on drop, and the
    /// drop waits for its last use. [`from_raw_with_owner`](Self::from_raw_with_owner) does not wait.
    ///
    /// The driver's `UNORM` and `SNORM` formats are integer texels that a texture must read as `NormalizedFloat`, and
    /// its sRGB blocks are blocks that it must read as `Srgb`. A [`Dyn`](crate::Dyn) takes the array's own format.
    ///
    /// # Errors
    ///
    /// [`Error::ForeignArray`](crate::Error::ForeignArray) if its texel type, shape or usage is not `T`, `S` and `U`,
    /// [`ForeignError::UnknownFormat`](crate::ForeignError::UnknownFormat), and
    /// [`Error::SparseArray`](crate::Error::SparseArray).
    ///
    /// # Safety
    ///
    /// `array` belongs to `context`, and stays alive until the result is dropped. Its texels are initialized, and
    /// other work on it is ordered against texref's by the caller, as [`lend_to`](crate::Texels::lend_to) and
    /// [`written_on`](crate::Texels::written_on) do. A texture over a level of a layered or cube
    /// chain reads a copy, so its view is made anew after each write by other code.
    pub unsafe fn from_raw(context: &Arc<CudaContext>, array: CUarray) -> Result<Self>
    where
        T: StoredAs<S, U>,
        S: ArrayShape,
        U: UsageFor<S>,
    {
        // SAFETY: the caller promises the same.
        unsafe { Allocation::foreign(Context::of(context)?, array, Wanted::of::<T>(), S::KIND, U::FLAGS) }
            .map(Self::new)
    }

    /// Like [`from_raw`](Self::from_raw), with an `owner` as [`CudaPitched::from_raw`](crate::CudaPitched::from_raw) takes one.
    ///
    /// # Safety
    ///
    /// As for `from_raw`, but the array stays alive until `owner` is dropped.
    pub unsafe fn from_raw_with_owner<Owner: Send + 'static>(
        context: &Arc<CudaContext>,
        array: CUarray,
        owner: Owner,
    ) -> Result<Self, NotConverted<Owner>>
    where
        T: StoredAs<S, U>,
        S: ArrayShape,
        U: UsageFor<S>,
    {
        // SAFETY: the caller promises the same.
        let wrap =
            |context| unsafe { Allocation::foreign(context, array, Wanted::of::<T>(), S::KIND, U::FLAGS) };
        with_owner(context, owner, wrap).map(Self::new)
    }
}

/// Makes an array, or with `levels` a mip chain, whose texels the caller must write. Only for `Dyn` may the format be
/// another than that of `T`.
pub(crate) fn allocate<T: StoredAs<S, U>, S: ArrayShape, U: UsageFor<S>>(
    stream: &Arc<CudaStream>,
    format: Format,
    extent: S::Extent,
    levels: Option<usize>,
) -> Result<Allocation> {
    if T::IS_DYN {
        dyn_format::check(format, T::STORED, S::KIND)?;
    }
    let size = S::KIND.size(extent.as_ref());
    let plan = ArrayPlan { format: format.linear(), shape: S::KIND, size, usage: U::FLAGS, levels };
    let mut allocation = Allocation::array(Stream::new(stream)?, &plan)?;
    allocation.dyn_format = T::IS_DYN.then_some(format);
    Ok(allocation)
}
