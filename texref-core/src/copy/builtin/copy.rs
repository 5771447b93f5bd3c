//! Jobs for copy.cu, which moves texels on the device several times as fast as the copy engines.

use bytemuck::{Pod, Zeroable};
use cudarc::driver::LaunchConfig;

use super::loader;
use super::program::{Program, geometry};
use crate::copy::device_box::{DeviceBox, Start};
use crate::error::Result;
use crate::plan::layout::Layout;
use crate::plan::route::CHUNK;
use crate::sync::context::Context;

const THREADS: usize = 256;

const LINEAR: u32 = 5;
const RGB: u32 = 6;
const CONSTANT: u32 = 7;
const SCATTERED: u32 = 8;
/// A block's threads along a row, unless the box is too low for the rest, and across slices if there are that
/// many. Arrays are laid out in small tiles, and a warp that writes whole ones is half again as fast as one that
/// writes a long row.
const BLOCK_TO_ARRAY: [usize; 2] = [8, 1];
const BLOCK_TO_ROWS: [usize; 2] = [32, 1];
/// A scattered source's neighbours may lie along any axis.
const BLOCK_FROM_ANY_AXIS: [usize; 2] = [4, 8];
const MAX_BLOCK_DEPTH: usize = 64;

#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C)]
struct Side {
    handle: u64,
    row_pitch: u64,
    slice_pitch: u64,
    origin: [u32; 3],
    kind: u32,
}

#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C)]
struct Job {
    from: Side,
    to: Side,
    constant: [u8; CHUNK],
    head: u32,
    chunks: u32,
    threads_in_row: u32,
    height: u32,
    depth: u32,
    texel_bytes: u32,
    texel_stride: i64,
    channel_stride: i64,
    scalar_bytes: u64,
}

// copy.cu asserts the same.
static_assertions::assert_eq_size!(Job, [u8; 144]);

/// Queues a copy between two boxes that are open to the kernels of the stream's `context`. If the layout is RGB, that is
/// the linear side with the smaller texels.
///
/// If `is_wide`, a surface access may be a whole chunk. Two arrays then start equally far into one.
#[inline(always)]
pub(crate) fn copy(
    context: &Context,
    from: DeviceBox<'_>,
    to: DeviceBox<'_>,
    layout: Layout,
    is_wide: bool,
) -> Result<()> {
    assert!(from.matches(to));
    let (texel_bytes, mut constant) = (from.texel_bytes().max(to.texel_bytes()), [0; CHUNK]);
    if let Layout::Rgb { alpha } = layout {
        constant[..alpha.len()].copy_from_slice(&alpha);
    }
    let source = Job { from: side(context, from, texel_bytes)?, constant, ..Job::default() };
    queue(context, source, to, texel_bytes, is_wide)
}

/// Queues a fill of such a box.
#[inline(always)]
pub(crate) fn fill(context: &Context, to: DeviceBox<'_>, texel: &[u8], is_wide: bool) -> Result<()> {
    let constant = std::array::from_fn(|byte| texel[byte % texel.len()]);
    let source = Job { from: Side { kind: CONSTANT, ..Side::default() }, constant, ..Job::default() };
    queue(context, source, to, to.texel_bytes(), is_wide)
}

/// Queues a copy into such a box from the scalars that lie in `packed`, a box of linear memory with no padding.
#[cfg(feature = "ndarray")]
pub(crate) fn gather(
    context: &Context,
    packed: DeviceBox<'_>,
    scalars: &crate::plan::scattered::Scattered,
    to: DeviceBox<'_>,
    is_wide: bool,
) -> Result<()> {
    let (texel_bytes, [x, y, z]) = (to.texel_bytes(), scalars.strides.map(|stride| stride as i64));
    assert!(packed.matches(to) && scalars.is_within(packed.bytes(), to.size(), texel_bytes));
    let Side { handle, kind: LINEAR, .. } = side(context, packed, texel_bytes)? else {
        unreachable!("it is linear")
    };
    let (handle, [row_pitch, slice_pitch]) = (handle + scalars.start as u64, [y, z].map(i64::cast_unsigned));
    let source = Job {
        from: Side { handle, row_pitch, slice_pitch, origin: [0; 3], kind: SCATTERED },
        texel_stride: x,
        channel_stride: scalars.channel_stride as i64,
        scalar_bytes: scalars.scalar_bytes as u64,
        ..Job::default()
    };
    queue(context, source, to, texel_bytes, is_wide)
}

#[inline(always)]
fn side(context: &Context, side: DeviceBox<'_>, texel_bytes: usize) -> Result<Side> {
    assert!(side.is_open_to_kernels(&context.cuda) && texel_bytes.is_power_of_two() && texel_bytes <= CHUNK);
    Ok(match side.start() {
        Start::Array { allocation, level, origin } => {
            let (handle, origin) = (allocation.surface(level)?, origin.map(|index| index as u32));
            Side { handle, origin, kind: geometry(allocation.shape), ..Side::default() }
        }
        Start::Linear { address, strides, .. } => {
            let kind = if side.texel_bytes() == texel_bytes { LINEAR } else { RGB };
            assert!(kind == LINEAR || 4 * side.texel_bytes() == 3 * texel_bytes);
            let (row_pitch, slice_pitch) = (strides.row as u64, strides.slice as u64);
            Side { handle: address, row_pitch, slice_pitch, origin: [0; 3], kind }
        }
    })
}

/// `source` has the fields of a constant, or of memory that holds a box of the size of `target`.
#[inline(always)]
fn queue(
    context: &Context,
    source: Job,
    target: DeviceBox<'_>,
    texel_bytes: usize,
    is_wide: bool,
) -> Result<()> {
    let (to, [width, height, depth]) = (side(context, target, texel_bytes)?, target.size());
    // Linear sides have no origin, and take any alignment.
    let in_texels = |bytes: usize| bytes >> texel_bytes.trailing_zeros();
    let to_boundary = (source.from.origin[0].max(to.origin[0]) as usize).wrapping_neg() % CHUNK;
    let head = if is_wide { in_texels(to_boundary).min(width) } else { width };
    let chunks = (width - head) * texel_bytes / CHUNK;
    let threads_in_row = width - in_texels(chunks * CHUNK) + chunks;
    // The device's limits keep each of these far below 2^32.
    let [head, chunks, threads_in_row, height, depth, texel_bytes] =
        [head, chunks, threads_in_row, height, depth, texel_bytes].map(|count| count as u32);
    let job = Job { to, head, chunks, threads_in_row, height, depth, texel_bytes, ..source };
    let block = match (source.from.kind, to.kind) {
        (SCATTERED, _) => BLOCK_FROM_ANY_AXIS,
        (_, LINEAR..) => BLOCK_TO_ROWS,
        _ => BLOCK_TO_ARRAY,
    };
    let config = cover([threads_in_row, height, depth], block);
    // SAFETY: the job covers exactly the two boxes, and the kernel ends each thread that lies outside it.
    unsafe { loader::launch(context, target.stream(), Program::Copy, config, &job) }
}

/// A thread for each place of a box.
#[inline]
fn cover([width, height, depth]: [u32; 3], [block_width, block_depth]: [usize; 2]) -> LaunchConfig {
    // A block's sides are kept as powers of two, because dividing by them would slow a small copy.
    let fit = |length: u32, room: u32| length.next_power_of_two().ilog2().min(room);
    let threads = THREADS.ilog2();
    let in_slice = threads - fit(depth, block_depth.ilog2());
    let rows = fit(height, in_slice - fit(width, block_width.ilog2()));
    let columns = fit(width, in_slice - rows);
    let slices = fit(depth, (threads - rows - columns).min(MAX_BLOCK_DEPTH.ilog2()));
    LaunchConfig {
        grid_dim: (width.div_ceil(1 << columns), height.div_ceil(1 << rows), depth.div_ceil(1 << slices)),
        block_dim: (1 << columns, 1 << rows, 1 << slices),
        shared_mem_bytes: 0,
    }
}
