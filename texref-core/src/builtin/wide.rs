//! Whether a surface access may be wider than a texel. No document promises that, so each device is asked to show it.

use super::copy::{Move, Source};
use super::{ByKind, CHUNK, GROUP};
use crate::Result;
use crate::check::extent::ArrayPlan;
use crate::check::linear::Strides;
use crate::copy::{Area, Layout};
use crate::driver::allocation::Allocation;
use crate::driver::stream::Stream;
use crate::driver::transfer::{self, HostBytes, Place};
use crate::vocabulary::{LoadStore, Usage};

/// Enough to cross the tiles that arrays are laid out in.
const TRIAL_ROW_BYTES: usize = 160;
const TRIAL_ROWS: usize = 9;

/// The outcomes of one context's trials.
pub(crate) type Trials = ByKind<bool>;

/// Whether a kernel may access this array, which allows surfaces, in chunks and groups. The first question for
/// its format and shape runs a trial, and waits for the device.
#[inline]
pub(crate) fn is_allowed(stream: Stream<'_>, array: &Allocation) -> Result<bool> {
    let known = array.context.state.wide_trials.of(array.format, array.shape);
    match known.get() {
        _ if array.format.size() == CHUNK => Ok(true),
        Some(&outcome) => Ok(outcome),
        None => trial(stream, array).map(|outcome| *known.get_or_init(|| outcome)),
    }
}

/// Writes and reads an array like that one at each width, and checks each step with the driver's copy.
#[cold]
fn trial(stream: Stream<'_>, &Allocation { format, shape, ref context, .. }: &Allocation) -> Result<bool> {
    let (texel_bytes, width) = (format.size(), TRIAL_ROW_BYTES / format.size());
    let size = shape.size(
        &if shape.is_cube() { [width, 2, 0] } else { [width, TRIAL_ROWS, 3] }[..shape.extent_axes().len()],
    );
    let usage = LoadStore::FLAGS;
    let array = Allocation::array(context.clone(), &ArrayPlan { format, shape, size, usage, levels: None })?;
    let scratch = || Allocation::scratch(context.clone(), format, size);
    let (before, after) = (scratch()?, scratch()?);
    let [before, array, after] = [&before, &array, &after].map(|allocation| Area::whole(allocation, 0));

    let strides = Strides::packed(size, texel_bytes);
    let pattern: Vec<_> = (0..array.bytes()).map(|index| (index % 251) as u8).collect();
    let upload = |bytes, area: Area<'_>| {
        let from = Place::Host { bytes: HostBytes::Shared(bytes), strides };
        transfer::copy(stream, from, Place::Device(area.place()), size, texel_bytes)
    };
    let arrives = |from: Area<'_>, to: Area<'_>, access: usize| {
        let mut found = vec![0; pattern.len()];
        let (from, target) = (Source::Memory(from.place(), Layout::Texels), (to.place(), Layout::Texels));
        // The kernel takes each access for one texel.
        let accesses = [TRIAL_ROW_BYTES / access, size[1], size[2]];
        Move { from, to: target, size: accesses, texel_bytes: access, is_wide: false }
            .queue(stream, context)?;
        let host = Place::Host { bytes: HostBytes::Exclusive(&mut found), strides };
        transfer::copy(stream, Place::Device(to.place()), host, size, texel_bytes).map(|()| found == pattern)
    };
    let blank = vec![u8::MAX; pattern.len()];
    upload(&pattern, before)?;
    for access in [CHUNK, GROUP] {
        // Even new memory may hold the pattern, from an earlier trial.
        upload(&blank, array).and(upload(&blank, after))?;
        if !(arrives(before, array, access)? && arrives(array, after, access)?) {
            return Ok(false);
        }
    }
    Ok(true)
}
