//! A texture reference as NVIDIA's manual describes it, for tests. The quotations are the manual's.

use texref_types::{AddressMode, Format};

use super::{BoundMemory, ReferenceState, Step};
use crate::plan::sampler_state::{Resource, Setting};

/// Where a driver ignores the setters that have "no effect".
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Ignores {
    /// "Linear memory" is also the manual's name for pitched memory.
    OnAnyLinearMemory,
    /// The only reading under which pitched memory can be filtered.
    OnBuffers,
    /// It stores every value.
    Nowhere,
}

#[derive(Debug)]
pub struct Reference {
    ignores: Ignores,
    /// Its format is the one that the memory was bound with.
    pub state: ReferenceState,
    /// From `cuTexRefSetFormat`, until other memory brings its own.
    given_format: Option<Format>,
    /// Unset while a fetch would read freed memory, or memory whose format was changed under it.
    pub is_readable: bool,
}

impl Reference {
    /// As an earlier owner left it.
    pub fn new(ignores: Ignores, state: ReferenceState) -> Self {
        Self { ignores, state, given_format: None, is_readable: false }
    }

    fn is_on_linear_memory(&self) -> bool {
        match self.state.memory.resource {
            Resource::Linear { .. } => self.ignores != Ignores::Nowhere,
            Resource::Pitched { .. } => self.ignores == Ignores::OnAnyLinearMemory,
            Resource::Array(_) | Resource::MipmappedArray(_) => false,
        }
    }

    fn has_levels(&self) -> bool {
        matches!(self.state.memory.resource, Resource::MipmappedArray(_)) || self.ignores == Ignores::Nowhere
    }

    /// Carries out a step, and panics if it is forbidden. The memory behind its handle is that of `wanted`.
    pub fn call(&mut self, step: Step, wanted: &ReferenceState) {
        match step {
            Step::Format(format) => {
                assert!(
                    !matches!(self.state.memory.resource, Resource::Pitched { .. }),
                    "calls to cuTexRefSetFormat() cannot follow calls to cuTexRefSetAddress2D()"
                );
                assert_eq!(format.compression(), None, "the manual has no such format");
                (self.given_format, self.is_readable) = (Some(format), false);
            }
            // "Any previous address or CUDA array state associated with the texture reference is superseded."
            Step::Memory(resource) => {
                let format = match resource {
                    // It is "the data format and number of components set using cuTexRefSetFormat()".
                    Resource::Linear { .. } => self.given_format,
                    Resource::Pitched { format, .. } => Some(format),
                    // "Flags must be set to CU_TRSA_OVERRIDE_FORMAT."
                    Resource::Array(_) | Resource::MipmappedArray(_) => Some(wanted.format),
                };
                self.given_format.take_if(|_| !matches!(resource, Resource::Linear { .. }));
                self.state.memory = BoundMemory { resource, ..wanted.memory };
                (self.state.format, self.is_readable) =
                    (format.unwrap_or(self.state.format), format.is_some());
            }
            Step::Sampler(setting) => self.set(setting, wanted),
        }
    }

    fn set(&mut self, setting: Setting, wanted: &ReferenceState) {
        let (is_linear, has_levels) = (self.is_on_linear_memory(), self.has_levels());
        let sampler = &mut self.state.sampler;
        match setting {
            Setting::Flags(flags) => sampler.flags = flags,

            // "This call has no effect if hTexRef is bound to linear memory."
            Setting::AddressMode { .. } | Setting::Filter(_) | Setting::MaxAnisotropy(_) if is_linear => {}
            Setting::AddressMode { axis, mode } => {
                let is_unnormalized_border =
                    !wanted.sampler.flags.normalized_coordinates && mode == wanted.sampler.address[axis];
                assert!(
                    mode == AddressMode::Clamp
                        || sampler.flags.normalized_coordinates
                        || is_unnormalized_border,
                    "without CU_TRSF_NORMALIZED_COORDINATES, the only supported address mode is clamp"
                );
                sampler.address[axis] = mode;
            }
            Setting::Filter(filter) => sampler.filter = filter,
            Setting::MaxAnisotropy(samples) => sampler.max_anisotropy = samples,

            // "This call has no effect if hTexRef is not bound to a mipmapped array."
            Setting::MipmapFilter(_) | Setting::LevelBias(_) | Setting::LevelClamp(_) if !has_levels => {}
            Setting::MipmapFilter(filter) => sampler.mipmap_filter = filter,
            Setting::LevelBias(bias) => sampler.level_bias = bias,
            Setting::LevelClamp(clamp) => sampler.level_clamp = clamp,

            // The call is newer than the manual, so this rule is from cuda.h.
            Setting::BorderColor(color) => {
                let modes = if is_linear { wanted.sampler.address } else { sampler.address };
                assert!(
                    modes.contains(&AddressMode::Border),
                    "a colour can be set only under the border mode"
                );
                sampler.border_color = color;
            }
        }
    }

    /// `wanted`, but for the settings that no call can change on the bound memory, and a colour with no border.
    pub fn nearest_to(&self, mut wanted: ReferenceState) -> ReferenceState {
        let (sampler, held) = (&mut wanted.sampler, self.state.sampler);
        if !sampler.address.contains(&AddressMode::Border) {
            sampler.border_color = held.border_color;
        }
        if self.is_on_linear_memory() {
            (sampler.address, sampler.filter) = (held.address, held.filter);
            sampler.max_anisotropy = held.max_anisotropy;
        }
        if !self.has_levels() {
            (sampler.level_bias, sampler.level_clamp) = (held.level_bias, held.level_clamp);
            sampler.mipmap_filter = held.mipmap_filter;
        }
        wanted
    }
}
