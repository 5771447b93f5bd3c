//! The ordered driver calls that take a texture reference from one state to the next.

use std::mem;

use texref_types::Format;

use super::sampler_state::{Resource, SamplerState, Setting};
use crate::error::Result;

/// Memory that a reference is bound to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct BoundMemory {
    pub resource: Resource,
    /// The driver reuses handles and addresses, so storage also has a number that is never reused. cudarc's
    /// memory has none, and is bound afresh each time.
    pub storage_id: Option<u64>,
}

impl BoundMemory {
    /// Whether a reference bound to `self` is already bound to `other`.
    #[inline]
    pub fn is(&self, other: &Self) -> bool {
        self.storage_id.is_some() && self == other
    }
}

/// All that a texture reference holds.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct ReferenceState {
    pub format: Format,
    pub memory: BoundMemory,
    pub sampler: SamplerState,
}

/// One `cuTexRefSet…` call.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Step {
    Format(Format),
    Memory(Resource),
    Sampler(Setting),
}

/// The bytes of the widest texel.
const ANY_TEXEL: usize = 16;

/// Runs the steps from `known` (`None` if unknown) to `next`. After an error the state is unknown.
#[inline]
pub(crate) fn rebind(
    known: &mut Option<ReferenceState>,
    next: ReferenceState,
    mut run: impl FnMut(Step) -> Result<()>,
) -> Result<()> {
    let before = known.take();
    if before.is_none_or(|before| before.format != next.format || !before.memory.is(&next.memory)) {
        bind(before.map(|state| state.memory.resource), next.memory.resource, &mut run)?;
    }
    // Which setters have an effect depends on the kind of memory, so what was set on another kind is not trusted.
    let kind = |state: &ReferenceState| mem::discriminant(&state.memory.resource);
    let before = before.filter(|before| kind(before) == kind(&next)).map(|state| state.sampler);
    if before != Some(next.sampler) {
        resample(before, next.sampler, run)?;
    }
    *known = Some(next);
    Ok(())
}

/// Arrays and pitched memory bring their format along. Only a linear range needs it set first.
#[inline]
fn bind(before: Option<Resource>, next: Resource, mut run: impl FnMut(Step) -> Result<()>) -> Result<()> {
    if let Resource::Linear { address, format, .. } = next {
        if matches!(before, None | Some(Resource::Pitched { .. })) {
            // `cuTexRefSetFormat` cannot follow `cuTexRefSetAddress2D`, whose state another bind supersedes.
            run(Step::Memory(Resource::Linear { address, format, bytes: ANY_TEXEL }))?;
        }
        if !matches!(before, Some(Resource::Linear { format: held, .. }) if held == format) {
            run(Step::Format(format))?;
        }
    }
    run(Step::Memory(next))
}

fn resample(
    before: Option<SamplerState>,
    next: SamplerState,
    mut run: impl FnMut(Step) -> Result<()>,
) -> Result<()> {
    let done = before.map(SamplerState::settings).unwrap_or_default();
    let mut pending = next.settings().into_iter().zip(done).filter(|(setting, done)| setting != done);
    pending.try_for_each(|(setting, _)| setting.map(Step::Sampler).map_or(Ok(()), &mut run))
}

#[cfg(test)]
mod manual;
#[cfg(test)]
mod tests;
