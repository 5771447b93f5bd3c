//! [`Resample`], and the settings that follow it.

use std::any::type_name;
use std::fmt;
use std::marker::PhantomData;
use std::sync::Arc;

use cudarc::driver::CudaStream;
use texref_types::rules::ReadsFloats;
use texref_types::{ArrayShape, Shape, Texel};

use super::coefficients::{Coefficients, HostCoefficients};
use super::filters::ResampleFilter;
use super::maps::{DeviceMap, HostMap, Positions, ResampledBy, Resize};
use super::plan::{Settings, Target};
use super::rules::{Blended, OneChannel, Planes, ResampledShape, Samples, SuitsFilter, TargetFor};
use super::sources::{DeviceSource, HostSource, Resampled};
use super::{cpu, gpu};
use crate::element::device_outputs::DeviceOutput;
use crate::element::host_outputs::HostOutput;
use crate::error::Result;
use crate::kernel::launch::Launch;
use crate::typed::declaration::texture::{HostOf, StorageFor, Texture, ValueOf};

type PointOf<D> = <<D as Resampled>::Shape as ResampledShape>::Point;

/// Starts a resampling. Every declaration has these functions, and each format of frames has the first.
pub trait Resample: Resampled + Sized {
    /// Samples sources of this kind where the map says. The address modes and the border are the declaration's.
    fn resample<Map, Value>(map: Map) -> Resampler<Self, Map, Samples, Value>
    where
        Self::Value: Blended<Floats = Value>,
        Self::Shape: Shape + ResampledBy<Map>,
    {
        let settings =
            Settings::new(Self::Shape::KIND, size_of::<Self::Value>() / size_of::<f32>(), Self::FILTER.0);
        Resampler { map, settings, states: PhantomData }
    }

    /// Works out the coefficients whose B-spline passes through the texels of the storage's first level.
    fn prefilter(
        stream: &Arc<CudaStream>,
        storage: &(impl StorageFor<Self> + ?Sized),
    ) -> Result<Coefficients<Self>>
    where
        Self: Texture<Shape: ArrayShape + ResampledBy<Resize>>,
        ValueOf<Self>: ReadsFloats + Texel,
    {
        Coefficients::new(stream, storage.source())
    }

    /// The same on the CPU, with the same bits.
    fn prefilter_on_cpu(twin: &HostOf<'_, Self>) -> Result<HostCoefficients<Self>>
    where
        Self: Texture<Shape: ResampledBy<Resize>>,
        ValueOf<Self>: ReadsFloats + Texel,
    {
        HostCoefficients::new(&twin.unit)
    }
}

impl<D: Resampled> Resample for D {}

/// A resampling that is ready to run: a map, a filter, and what becomes of the values.
///
/// ```
/// # use texref_core::{*, element::Grid, resample::*};
/// # fn run<Photo: Texture<Texel = [u8; 4], Shape = D2, Read = NormalizedFloat>>(twin: HostOf<Photo>) -> Result<()> {
/// let mut planes = Grid::<Vec<f32>, 3>::zeros([224, 224, 3]);
/// Photo::resample(Resize::Crop).normalize([0.5; 3], [0.25; 3]).planar().on_cpu(&twin, &mut planes)?;
/// # Ok(()) }
/// ```
///
/// `Reads` is what its filter needs, and `Value` what its target holds.
#[must_use = "it does nothing until `launch` or `on_cpu`"]
pub struct Resampler<Source: Resampled, Map, Reads = Samples, Value = <Source as Resampled>::Value> {
    map: Map,
    settings: Settings,
    states: PhantomData<fn(Source, Reads, Value)>,
}

impl<D: Resampled, M: Clone, R, V> Clone for Resampler<D, M, R, V> {
    fn clone(&self) -> Self {
        Self { map: self.map.clone(), settings: self.settings, states: PhantomData }
    }
}

impl<D: Resampled, M, R, V> fmt::Debug for Resampler<D, M, R, V> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Resampler").field("map", &type_name::<M>()).field("settings", &self.settings).finish()
    }
}

/// The numbers for the first channels, and `rest` for the others.
fn per_channel<const N: usize>(given: [f32; N], rest: f32) -> [f32; 4] {
    const { assert!(N <= 4, "a pixel has at most four channels") };
    std::array::from_fn(|channel| given.get(channel).copied().unwrap_or(rest))
}

impl<D: Resampled<Shape: ResampledShape>, M, R, V> Resampler<D, M, R, V> {
    fn with<Reads, Value>(mut self, change: impl FnOnce(&mut Settings)) -> Resampler<D, M, Reads, Value> {
        change(&mut self.settings);
        Resampler { map: self.map, settings: self.settings, states: PhantomData }
    }

    /// Chooses the filter. Without this, a resize has `ExactLinear`, and another map the declared `filter_mode`.
    pub fn filter<F: ResampleFilter>(self, filter: F) -> Resampler<D, M, F::Reads, V> {
        self.with(|settings| settings.filter = Some(filter.any().0))
    }

    /// Whether a resize widens its filter as it shrinks. It does by default, unless the filter is `Nearest`. Without
    /// that, its default filter is the declared one, or `ExactLinear` for `Point`.
    pub fn antialias(self, antialias: bool) -> Self {
        self.with(|settings| settings.antialias = antialias)
    }

    /// Takes this part of the source for the whole. A filter still reads the texels beside it.
    pub fn rectangle(self, origin: PointOf<D>, extent: PointOf<D>) -> Self {
        let padded =
            |point: PointOf<D>| std::array::from_fn(|axis| point.as_ref().get(axis).copied().unwrap_or(0));
        self.with(|settings| settings.rectangle = Some([origin, extent].map(padded)))
    }

    /// Says how the map's numbers count positions.
    pub fn positions(self, positions: Positions) -> Self {
        self.with(|settings| settings.positions = positions)
    }

    /// Stores `value * scale + bias` for each of the first `N` channels, and the others as they are. Integers hold 0 to
    /// 1, so they need no scale of 255.
    pub fn scale<const N: usize>(self, scale: [f32; N], bias: [f32; N]) -> Self {
        self.with(|settings| {
            (settings.scale, settings.bias) = (per_channel(scale, 1.0), per_channel(bias, 0.0))
        })
    }

    /// Stores `(value - mean) / deviation`, in place of [`scale`](Self::scale).
    pub fn normalize<const N: usize>(self, mean: [f32; N], deviation: [f32; N]) -> Self {
        self.scale(
            deviation.map(f32::recip),
            std::array::from_fn(|channel| -mean[channel] / deviation[channel]),
        )
    }

    /// Whether colours are encoded as sRGB, before they are scaled. By default they are if the source decodes sRGB and
    /// the target holds integers.
    pub fn srgb(self, encodes: bool) -> Self {
        self.with(|settings| settings.srgb = Some(encodes))
    }

    /// Stores each value with its gradient in the source, for each texel: `[value, dx, dy]`, and then `dz` or 0. It is
    /// never antialiased.
    pub fn with_gradient(self) -> Resampler<D, M, R, [f32; 4]>
    where
        V: OneChannel,
    {
        self.with(|settings| (settings.has_gradient, settings.antialias) = (true, false))
    }

    /// Stores each channel in a plane of its own. The target's channels are then an axis, after those that are blended:
    /// `[width, height, channels, batch]` is what PyTorch calls NCHW.
    pub fn planar(self) -> Resampler<D, M, R, Planes> {
        self.with(|settings| settings.is_planar = true)
    }

    /// Queues the resampling, after conflicting uses of its memory on any stream. The target's extent is that of the
    /// result, and its last axis counts the layers or the batch, if there are any.
    pub fn launch<Src: DeviceSource<D> + ?Sized, T: TargetFor<V>, const AXES: usize>(
        &self,
        stream: &Arc<CudaStream>,
        source: &Src,
        target: &mut (impl DeviceOutput<T, AXES> + ?Sized),
    ) -> Result<()>
    where
        M: DeviceMap<PointOf<D>>,
        Src::Holds: SuitsFilter<R>,
    {
        let mut launch = Launch::built_in(stream)?;
        let (map, target) = (self.map.prepare(&mut launch)?, target.elements(&mut launch)?);
        let given = Target { extent: &target.extent, element: T::CHANNELS.0 };
        gpu::resample(launch, &self.settings, map, source.sources(), given, (target.target, &target.argument))
    }

    /// The same on the CPU, with the same bits. With the feature `rayon`, it uses the current thread pool.
    pub fn on_cpu<Src: HostSource<D> + ?Sized, T: TargetFor<V>, const AXES: usize>(
        &self,
        source: &Src,
        target: &mut (impl HostOutput<T, AXES> + ?Sized),
    ) -> Result<()>
    where
        M: HostMap<PointOf<D>>,
        Src::Holds: SuitsFilter<R>,
    {
        let target = target.elements()?;
        let given = Target { extent: &target.extent, element: T::CHANNELS.0 };
        cpu::resample(
            &self.settings,
            self.map.prepare(),
            source.sources(),
            given,
            bytemuck::cast_slice_mut(target.elements),
        )
    }
}
