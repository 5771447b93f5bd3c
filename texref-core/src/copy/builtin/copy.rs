//! Jobs for copy.cu, which moves texels on the device several times as fast as the copy engines.

use bytemuck::{Pod, Zeroable};
use cudarc::driver::LaunchConfig;

use super::{CHUNK, Program, geometry};
use crate::Result;
use crate::copy::Layout;
use crate::driver::builtin;
use crate::driver::context::Context;
use crate::driver::stream::Stream;
use crate::driver::transfer::OnDevice;
use crate::vocabulary::Size;

const THREADS: usize = 256;

const LINEAR: u32 = 5;
const RGB: u32 = 6;
const CONSTANT: u32 = 7;
/// A block's threads along a row, unless the box is too low for the rest. Arrays are laid out in small tiles, and a
/// warp that writes whole ones is half again as fast as one that writes a long row.
const BLOCK_WIDTH_TO_ARRAY: usize = 8;
const BLOCK_WIDTH_TO_ROWS: usize = 32;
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

#[derive(Clone, Copy, Pod, Zeroable)]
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
}

// copy.cu asserts the same.
static_assertions::assert_eq_size!(Job, [u8; 120]);

#[derive(Clone, Copy)]
pub(crate) enum Source<'a> {
    Memory(OnDevice<'a>, Layout),
    Texel(&'a [u8]),
}

/// A box to move between claimed memory of one context. Its arrays allow surfaces.
pub(crate) struct Move<'a> {
    pub from: Source<'a>,
    pub to: (OnDevice<'a>, Layout),
    pub size: Size,
    pub texel_bytes: usize,
    /// Whether a surface access may be a whole chunk. Two arrays then start equally far into one.
    pub is_wide: bool,
}

impl Move<'_> {
    #[inline(always)]
    pub fn queue(&self, stream: Stream<'_>, context: &Context) -> Result<()> {
        let &Self { size: [width, height, depth], texel_bytes, .. } = self;
        let mut constant = [0; CHUNK];
        let from = match self.from {
            Source::Memory(memory, layout) => {
                if let Layout::Rgb { alpha } = layout {
                    constant[..alpha.len()].copy_from_slice(&alpha);
                }
                self.side(memory, layout)?
            }
            Source::Texel(texel) => {
                constant = std::array::from_fn(|byte| texel[byte % texel.len()]);
                Side { kind: CONSTANT, ..Side::default() }
            }
        };
        let to = self.side(self.to.0, self.to.1)?;

        // Linear sides have no origin, and take any alignment.
        let in_texels = |bytes: usize| bytes >> texel_bytes.trailing_zeros();
        let to_boundary = (from.origin[0].max(to.origin[0]) as usize).wrapping_neg() % CHUNK;
        let head = if self.is_wide { in_texels(to_boundary).min(width) } else { width };
        let chunks = (width - head) * texel_bytes / CHUNK;
        let threads_in_row = width - in_texels(chunks * CHUNK) + chunks;
        // The device's limits keep each of these far below 2^32.
        let [head, chunks, threads_in_row, height, depth, texel_bytes] =
            [head, chunks, threads_in_row, height, depth, texel_bytes].map(|count| count as u32);
        let job = Job { from, to, constant, head, chunks, threads_in_row, height, depth, texel_bytes };
        let block_width = if to.kind < LINEAR { BLOCK_WIDTH_TO_ARRAY } else { BLOCK_WIDTH_TO_ROWS };
        builtin::launch(
            stream,
            context,
            Program::Copy,
            cover([threads_in_row, height, depth], block_width),
            &job,
        )
    }

    #[inline(always)]
    fn side(&self, memory: OnDevice<'_>, layout: Layout) -> Result<Side> {
        Ok(match memory {
            OnDevice::Array { allocation, level, origin: [x, y, z] } => {
                let handle = allocation.surface(level)?;
                let origin = [x * self.texel_bytes, y, z].map(|index| index as u32);
                Side { handle, origin, kind: geometry(allocation.shape), ..Side::default() }
            }
            OnDevice::Linear { address, strides, .. } => {
                let (row_pitch, slice_pitch) = (strides.row as u64, strides.slice as u64);
                let kind = if layout == Layout::Texels { LINEAR } else { RGB };
                Side { handle: address, row_pitch, slice_pitch, origin: [0; 3], kind }
            }
        })
    }
}

/// A thread for each place of a box.
#[inline]
fn cover([width, height, depth]: [u32; 3], block_width: usize) -> LaunchConfig {
    // A block's sides are kept as powers of two, because dividing by them would slow a small copy.
    let fit = |length: u32, room: u32| length.next_power_of_two().ilog2().min(room);
    let threads = THREADS.ilog2();
    let rows = fit(height, threads - fit(width, block_width.ilog2()));
    let columns = fit(width, threads - rows);
    let slices = fit(depth, (threads - rows - columns).min(MAX_BLOCK_DEPTH.ilog2()));
    LaunchConfig {
        grid_dim: (width.div_ceil(1 << columns), height.div_ceil(1 << rows), depth.div_ceil(1 << slices)),
        block_dim: (1 << columns, 1 << rows, 1 << slices),
        shared_mem_bytes: 0,
    }
}
