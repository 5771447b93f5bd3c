//! A B-spline's coefficients, in types of their own, so that they are never taken for samples.

use std::fmt;
use std::marker::PhantomData;
use std::sync::Arc;

use cudarc::driver::CudaStream;
use texref_types::{ArrayShape, Descriptor, LoadStore, ReadMode, Texel};

use super::prefilter;
use crate::error::Result;
use crate::twin::unit::state::TextureUnit;
use crate::typed::declaration::texture::{Texture, ValueOf};
use crate::typed::storage::array::CudaArray;
use crate::view::storage::ErasedStorage;

/// The coefficients whose cubic B-spline passes through the texels of a `D`, from
/// [`prefilter`](super::Resample::prefilter). They are floats, and are right for the declaration's address modes.
pub struct Coefficients<D: Texture> {
    pub(super) array: CudaArray<ValueOf<D>, D::Shape, LoadStore>,
    pub(super) descriptor: Descriptor,
    /// Whether the samples were decoded from sRGB.
    pub(super) is_srgb: bool,
}

impl<D: Texture> Coefficients<D> {
    pub(super) fn new(stream: &Arc<CudaStream>, storage: ErasedStorage<'_>) -> Result<Self>
    where
        ValueOf<D>: Texel,
        D::Shape: ArrayShape,
    {
        let samples = storage.resolve(&D::builder().descriptor());
        let descriptor = prefilter::descriptor(&samples, ValueOf::<D>::FORMAT);
        let array =
            CudaArray::new(prefilter::on_gpu(stream, storage, D::builder().descriptor(), descriptor)?);
        Ok(Self { array, descriptor, is_srgb: samples.sampler.read == ReadMode::Srgb })
    }

    /// The coefficients themselves. Over a declaration with the same address modes, a kernel's `sample_cubic` then
    /// interpolates the samples. Under `Clamp`, that holds from the first texel's centre to the last.
    pub fn array(&self) -> &CudaArray<ValueOf<D>, D::Shape, LoadStore> {
        &self.array
    }
}

/// The same as [`Coefficients`] in host memory, from [`prefilter_on_cpu`](super::Resample::prefilter_on_cpu).
pub struct HostCoefficients<D> {
    pub(super) unit: TextureUnit<'static>,
    pub(super) is_srgb: bool,
    declared: PhantomData<fn() -> D>,
}

impl<D: Texture> HostCoefficients<D> {
    pub(super) fn new(twin: &TextureUnit<'_>) -> Result<Self>
    where
        ValueOf<D>: Texel,
    {
        let unit = prefilter::on_cpu(twin, prefilter::descriptor(&twin.descriptor, ValueOf::<D>::FORMAT))?;
        Ok(Self { unit, is_srgb: twin.descriptor.sampler.read == ReadMode::Srgb, declared: PhantomData })
    }

    /// The coefficients themselves, x fastest.
    pub fn to_vec(&self) -> Vec<ValueOf<D>> {
        bytemuck::pod_collect_to_vec(self.unit.first_level())
    }
}

impl<D: Texture> fmt::Debug for Coefficients<D> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Coefficients").field("descriptor", &self.descriptor).finish_non_exhaustive()
    }
}

impl<D> fmt::Debug for HostCoefficients<D> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("HostCoefficients").field("descriptor", &self.unit.descriptor).finish_non_exhaustive()
    }
}
