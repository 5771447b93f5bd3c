//! A twin, as a kernel samples it on the CPU. It has the methods of the GPU's `Unit` in `texref-types`.

use std::any::type_name;
use std::marker::PhantomData;

use texref_types::{DeclaredTexture, Descriptor, OptionValues};

use crate::error::Result;
use crate::error::element::KernelError;
use crate::twin::unit::fetches::Query;
use crate::twin::unit::state::TextureUnit;
use crate::typed::declaration::sampling::Sampling;
use crate::typed::declaration::texture::HostOf;

/// A texture of the declaration `D`. Its fetches give the bytes of the declared value, padded with zeros.
pub struct Unit<'a, D> {
    unit: &'a TextureUnit<'a>,
    /// A copy, which the compiler can tell that no output overwrites. So what follows from it leaves the loop.
    size: [u32; 3],
    /// Whether it has the options that the types of `D` give. A twin may have a sampler of its own, as an object may.
    is_as_declared: bool,
    declared: PhantomData<fn() -> D>,
}

impl<D> Clone for Unit<'_, D> {
    fn clone(&self) -> Self {
        *self
    }
}
impl<D> Copy for Unit<'_, D> {}

#[allow(missing_docs, reason = "each serves the method of `Tex` that has its name")]
impl<'a, D: DeclaredTexture> Unit<'a, D> {
    /// Refuses a twin whose options would make the kernel wrong, as a launch refuses such an object.
    pub fn new(twin: &'a HostOf<'a, D>) -> Result<Self> {
        let (unit, declared) = (&twin.unit, OptionValues::<D>::SIGNATURE.coords);
        let found = unit.descriptor.sampler.coords;
        if found != declared {
            return Err(KernelError::OtherCoords { declaration: type_name::<D>(), declared, found }.into());
        }
        Sampling::of(&unit.descriptor).check::<D>()?;
        let is_as_declared = !unit.descriptor.is_dyn && Self::declared(unit) == unit.descriptor;
        Ok(Self { unit, size: unit.size.map(|length| length as u32), is_as_declared, declared: PhantomData })
    }

    /// A constant, but for the options that are numbers.
    #[inline(always)]
    fn declared(unit: &TextureUnit<'_>) -> Descriptor {
        let (mut declared, own) = (OptionValues::<D>::typed().settled(true), &unit.descriptor.sampler);
        let sampler = &mut declared.sampler;
        (sampler.border_color, sampler.level_bias, sampler.level_clamp) =
            (own.border_color, own.level_bias, own.level_clamp);
        declared
    }

    /// Inlining makes it several times faster. Without optimization, it would only make each caller huge.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn look_up(&self, query: Query) -> [u32; 4] {
        if self.is_as_declared {
            let [width, height, depth] = self.size;
            self.unit
                .knowing(Self::declared(self.unit), [width as usize, height as usize, depth as usize])
                .sample_inline(query)
        } else {
            self.look_up_slowly(query.coords[0], query.coords[1], query.coords[2], query.layer, query.level)
        }
    }

    /// Its arguments fit registers, so that the inlined way need not store them.
    #[inline(never)]
    fn look_up_slowly(self, x: f32, y: f32, z: f32, layer: usize, level: f32) -> [u32; 4] {
        self.unit.sample(Query { coords: [x, y, z], layer, level })
    }

    #[inline(always)]
    pub fn size(&self) -> [u32; 3] {
        self.size
    }

    #[inline]
    pub fn level_count(&self) -> u32 {
        self.unit.level_count() as u32
    }

    #[inline(always)]
    pub fn blends(&self) -> bool {
        self.unit.blends()
    }

    #[inline(always)]
    pub fn sample(&self, coords: [f32; 3], layer: u32) -> [u32; 4] {
        self.look_up(Query::new(&coords, layer as usize))
    }

    #[inline(always)]
    pub fn sample_level(&self, coords: [f32; 3], layer: u32, level: f32) -> [u32; 4] {
        self.look_up(Query { level, ..Query::new(&coords, layer as usize) })
    }

    #[inline]
    pub fn sample_grad(&self, coords: [f32; 3], layer: u32, gradients: [[f32; 3]; 2]) -> [u32; 4] {
        self.unit.sample_grad(Query::new(&coords, layer as usize), gradients)
    }

    /// A texel of a `Buffer`.
    #[inline]
    pub fn fetch(&self, index: i32) -> [u32; 4] {
        self.unit.fetch(usize::try_from(index).unwrap_or(usize::MAX))
    }

    /// One channel of four texels, each as a word.
    #[inline]
    pub fn gather(&self, coords: [f32; 2], channel: usize) -> [u32; 4] {
        self.unit.gather(Query::new(&coords, 0), channel)
    }
}
