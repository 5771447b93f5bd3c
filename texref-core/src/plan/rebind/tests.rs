//! Runs random rebinds against the manual's reference.

use std::ptr;

use cudarc::driver::sys::CUresult;
use fastrand::Rng;
use texref_types::{AddressMode, Compression, Descriptor, FilterMode, Sampler, ShapeKind, Texel};

use super::manual::{Ignores, Reference};
use super::*;
use crate::error::Error;

fn pick<T: Copy>(rng: &mut Rng, values: &[T]) -> T {
    values[rng.usize(..values.len())]
}

/// Storage ids share handles and addresses, as after a free.
fn random_memory(rng: &mut Rng) -> (Format, BoundMemory) {
    let (handle, plain) = (rng.usize(1..3), pick(rng, &[u8::FORMAT, f32::FORMAT]));
    let (address, any) = (512 * handle as u64, pick(rng, &[plain, plain, Compression::Bc6h.format()]));
    let kinds = [
        (any, Resource::Array(ptr::without_provenance_mut(handle))),
        (any, Resource::MipmappedArray(ptr::without_provenance_mut(handle))),
        (plain, Resource::Pitched { address, format: plain, extent: [8, 8], pitch: 32 }),
        (plain, Resource::Linear { address, format: plain, bytes: 64 }),
    ];
    let (format, resource) = pick(rng, &kinds);
    (format, BoundMemory { resource, storage_id: pick(rng, &[None, Some(1), Some(2)]) })
}

/// What the rules allow on that memory. Each field has few values, so that runs of equal ones are common.
fn random_state(rng: &mut Rng, (format, memory): (Format, BoundMemory)) -> ReferenceState {
    use AddressMode::*;

    let descriptor = Descriptor::new(f32::FORMAT, ShapeKind::D3, Sampler::DEFAULT);
    let mut sampler = SamplerState::new(&descriptor, 1).unwrap();
    let filters = [FilterMode::Point, FilterMode::Linear];
    sampler.flags.srgb = rng.bool();
    if matches!(memory.resource, Resource::MipmappedArray(_)) {
        (sampler.flags.normalized_coordinates, sampler.mipmap_filter) = (true, pick(rng, &filters));
        (sampler.level_bias, sampler.level_clamp[1]) = (pick(rng, &[0.0, 1.0]), pick(rng, &[0.0, 1.0]));
    }
    if !matches!(memory.resource, Resource::Linear { .. }) {
        sampler.flags.normalized_coordinates |= rng.bool();
        let repeating = if sampler.flags.normalized_coordinates { Wrap } else { Clamp };
        sampler.address = [(); 3].map(|()| pick(rng, &[Clamp, repeating, repeating, Border]));
        (sampler.filter, sampler.max_anisotropy) = (pick(rng, &filters), rng.u32(1..3));
        sampler.border_color = [rng.u32(..2); 4];
    }
    ReferenceState { format, memory, sampler }
}

fn any_state(rng: &mut Rng) -> ReferenceState {
    let memory = random_memory(rng);
    random_state(rng, memory)
}

fn rebind_at_random(ignores: Ignores) {
    for seed in 0..500 {
        let rng = &mut Rng::with_seed(seed);
        let (mut next, mut earlier) = (any_state(rng), any_state(rng));
        let (mut driver, mut known) = (Reference::new(ignores, earlier), None);
        for _ in 0..100 {
            // Often only the sampler changes, or an earlier state comes back after a failure.
            let choices = [next, earlier, any_state(rng), random_state(rng, (next.format, next.memory))];
            (earlier, next) = (next, pick(rng, &choices));
            driver.is_readable &= driver.state.memory.storage_id.is_some();
            let result = rebind(&mut known, next, |step| {
                // A failed call may or may not have taken effect.
                let fails = rng.u8(..40) == 0;
                if !fails || rng.bool() {
                    driver.call(step, &next);
                }
                if fails {
                    Err(Error::Driver { call: "model", code: CUresult::CUDA_ERROR_UNKNOWN })
                } else {
                    Ok(())
                }
            });
            if result.is_ok() {
                assert_eq!(
                    (driver.state, driver.is_readable),
                    (driver.nearest_to(next), true),
                    "seed {seed}"
                );
            }
        }
    }
}

#[test]
fn rebinds_obey_the_manual_where_pitched_memory_counts_as_linear() {
    rebind_at_random(Ignores::OnAnyLinearMemory);
}

#[test]
fn rebinds_obey_the_manual_where_only_buffers_count_as_linear() {
    rebind_at_random(Ignores::OnBuffers);
}

#[test]
fn rebinds_leave_nothing_over_where_every_setting_is_stored() {
    rebind_at_random(Ignores::Nowhere);
}

fn steps(before: ReferenceState, next: ReferenceState) -> Vec<Step> {
    let mut steps = Vec::new();
    rebind(&mut Some(before), next, |step| {
        steps.push(step);
        Ok(())
    })
    .unwrap();
    steps
}

#[test]
fn an_unchanged_reference_costs_no_call_and_like_storage_costs_one() {
    for seed in 0..100 {
        let state = any_state(&mut Rng::with_seed(seed));
        let [first, second] = [1, 2].map(|id| ReferenceState {
            memory: BoundMemory { storage_id: Some(id), ..state.memory },
            ..state
        });
        assert_eq!(steps(first, first), []);
        assert_eq!(steps(first, second), [Step::Memory(second.memory.resource)]);
    }
}
