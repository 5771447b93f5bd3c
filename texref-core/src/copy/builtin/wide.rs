//! Whether a surface access may be wider than a texel. No document promises that, so each device is asked to show it.

use std::collections::HashMap;
use std::sync::Mutex;

use texref_types::{Format, LoadStore, ShapeKind, Usage};

use super::copy;
use crate::copy::device_box::DeviceBox;
use crate::copy::driver::copy::with_host;
use crate::copy::host_bytes::HostBytes;
use crate::error::Result;
use crate::memory::allocation::Allocation;
use crate::memory::part::Part;
use crate::memory::storage_use::StorageUse;
use crate::plan::extent::ArrayPlan;
use crate::plan::layout::Layout;
use crate::plan::route::CHUNK;
use crate::plan::uses::Access;
use crate::sync::private_streams::{Purpose, private_stream};
use crate::sync::stream::Stream;
use crate::sys::lock::lock;

/// Enough to cross the tiles that arrays are laid out in.
const TRIAL_ROW_BYTES: usize = 160;
const TRIAL_ROWS: usize = 9;

/// The outcomes of one context's trials.
#[derive(Default)]
struct Trials(Mutex<HashMap<(Format, ShapeKind), bool>>);

/// Whether a kernel may access this array, which allows surfaces, in chunks. The first question for its
/// format and shape runs a trial, on a stream that waits for none of the program's work.
pub(crate) fn is_allowed(array: &Allocation) -> Result<bool> {
    let (Trials(outcomes), kind) = (array.context.local::<Trials>(), (array.format, array.shape));
    let known = if array.format.size() == CHUNK { Some(true) } else { lock(outcomes).get(&kind).copied() };
    known.map_or_else(|| trial(array).map(|outcome| *lock(outcomes).entry(kind).or_insert(outcome)), Ok)
}

/// Writes and reads an array like that one in chunks, and checks each step with the driver's copy.
#[cold]
fn trial(&Allocation { format, shape, ref context, .. }: &Allocation) -> Result<bool> {
    let width = TRIAL_ROW_BYTES / format.size();
    let size = shape.size(
        &if shape.is_cube() { [width, 2, 0] } else { [width, TRIAL_ROWS, 3] }[..shape.extent_axes().len()],
    );
    let usage = LoadStore::FLAGS;
    let private = private_stream(&context.cuda, Purpose::Trials)?;
    let stream = Stream::new(&private)?;
    let array = Allocation::array(stream, &ArrayPlan { format, shape, size, usage, levels: None })?;
    let writing = StorageUse::new(stream, &array, Part::Level(0), Access::Write)?;
    let array = DeviceBox::of_storage(&writing);

    let pattern: Vec<_> = (0..array.bytes()).map(|index| (index % 251) as u8).collect();
    let blank = vec![u8::MAX; pattern.len()];
    let upload = |bytes, to: DeviceBox<'_>| with_host(HostBytes::Shared(bytes), to.packed(), to);
    let arrives = |from: DeviceBox<'_>, to: DeviceBox<'_>| {
        // Even new memory may hold the pattern, from an earlier trial.
        upload(&blank, to)?;
        // The kernel takes each access for one texel.
        copy::copy(context, from.regrouped(CHUNK), to.regrouped(CHUNK), Layout::Texels, false)?;
        let mut found = vec![0; pattern.len()];
        with_host(HostBytes::Exclusive(&mut found), to.packed(), to).map(|()| found == pattern)
    };
    array.with_scratch(format.size(), |rows| {
        upload(&pattern, rows)?;
        Ok(arrives(rows, array)? && arrives(array, rows)?)
    })
}
