//! Copies to and from borrowed host memory.
//!
//! The driver moves pageable memory through its own pinned buffer, on one thread. Here several threads do that
//! with a block each, while the blocks before are in transit.

use super::Area;
use super::Layout;
use super::blocks::{Block, Blocks};
use super::route;
use crate::Result;
use crate::check::linear::Strides;
use crate::driver::host_memory::copy_past_caches;
use crate::driver::staging::{self, Hired};
use crate::driver::stream::Stream;
use crate::driver::transfer::{self, Direction, HostBytes, Place};

/// The bus waits for a worker's first block, so that is small.
const BLOCK_BYTES: usize = 256 << 10;
const MAX_BLOCK_BYTES: usize = 1 << 20;
/// The most host memory that a direct copy takes to prepare texels in.
const BUFFER_BYTES: usize = 4 << 20;

/// Copies between `host`, which was checked to hold the area at those strides, and the claimed area. When it
/// returns, the stream is idle and nothing uses either side.
pub(super) fn copy(
    stream: Stream<'_>,
    host: HostBytes<'_>,
    strides: Strides,
    layout: Layout,
    area: Area<'_>,
) -> Result<()> {
    let (direction, texel_bytes, bytes) = (host.direction(), area.texel_bytes(), area.bytes());
    let is_plain = layout == Layout::Texels;
    let rows = Rows { strides, layout, texel_bytes };
    let is_staged = route::is_staged(bytes, !is_plain, || staging::is_registered(stream, &host));
    if is_staged || (!is_plain && direction == Direction::Upload) {
        // Work on the stream may still be writing memory that the host is about to read, if that is pinned. Waiting
        // first also keeps a slow kernel from holding a crew, and its threads from polling meanwhile.
        stream.synchronize()?;
    }
    if is_staged && let Some(crew) = Hired::new(&area.allocation.context) {
        let blocks = staged_blocks(area);
        let parcels = rows
            .cut(host, blocks)
            .map(|piece| |cell: &mut [u8], spare: &mut Vec<u8>| piece.exchange_pinned(cell, spare));
        return crew.run(stream, direction, area, blocks, parcels);
    }
    if is_plain {
        return direct(stream, host, strides, area);
    }
    let mut buffer = vec![0; bytes.min(BUFFER_BYTES)];
    rows.cut(host, Blocks::new(area.size, BUFFER_BYTES / texel_bytes)).try_for_each(|mut piece| {
        let (part, strides) = (area.block(piece.block), Strides::packed(piece.block.size, texel_bytes));
        if direction == Direction::Upload {
            piece.exchange(&mut buffer);
            return direct(stream, HostBytes::Shared(&buffer), strides, part);
        }
        direct(stream, HostBytes::Exclusive(&mut buffer), strides, part).map(|()| piece.exchange(&mut buffer))
    })
}

/// Keeps slices whole, or else rows, if they fit a block. Parts of different slices cannot go as one copy, and part
/// of a mip level's row could need a detour.
fn staged_blocks(area: Area<'_>) -> Blocks {
    let Strides { row, slice } = Strides::packed(area.size, area.texel_bytes());
    let unit = if slice <= MAX_BLOCK_BYTES { slice } else { row };
    Blocks::new(area.size, unit.clamp(BLOCK_BYTES, MAX_BLOCK_BYTES) / area.texel_bytes())
}

/// Fills a claimed area that no kernel can write.
pub(super) fn fill(stream: Stream<'_>, area: Area<'_>, texel: &[u8]) -> Result<()> {
    let pattern = texel.repeat(area.bytes().min(BUFFER_BYTES) / texel.len());
    Blocks::new(area.size, pattern.len() / texel.len()).iter().try_for_each(|block| {
        direct(
            stream,
            HostBytes::Shared(&pattern),
            Strides::packed(block.size, texel.len()),
            area.block(block),
        )
    })
}

#[inline]
fn direct(stream: Stream<'_>, bytes: HostBytes<'_>, strides: Strides, area: Area<'_>) -> Result<()> {
    let (from, to) = bytes.direction().order(Place::Host { bytes, strides }, Place::Device(area.place()));
    transfer::copy(stream, from, to, area.size, area.texel_bytes())
}

/// How the host holds the texels.
#[derive(Clone, Copy)]
struct Rows {
    strides: Strides,
    layout: Layout,
    /// As the device stores them.
    texel_bytes: usize,
}

impl Rows {
    /// Gives each block its own part of the host's memory.
    fn cut<'a>(self, mut rest: HostBytes<'a>, blocks: Blocks) -> impl Iterator<Item = Piece<'a>> + Send {
        let (host_texel_bytes, mut passed) = (self.layout.bytes(self.texel_bytes), 0);
        blocks.iter().map(move |block| {
            let start = self.strides.offset(block.origin, host_texel_bytes);
            let host = rest
                .split_off_front(start - passed..start - passed + block.span(self.strides, host_texel_bytes));
            passed = start + host.len();
            Piece { block, host, rows: self }
        })
    }
}

/// A block, and the host's memory from its first texel to its last.
struct Piece<'a> {
    block: Block,
    host: HostBytes<'a>,
    rows: Rows,
}

impl Piece<'_> {
    /// Like [`exchange`](Self::exchange), with pinned memory of just the block's size. Texels that need
    /// packing pass through `packed`.
    fn exchange_pinned(mut self, cell: &mut [u8], packed: &mut Vec<u8>) {
        match self.host {
            HostBytes::Exclusive(_) => self.exchange(cell),
            HostBytes::Shared(host) if self.rows.layout == Layout::Texels && host.len() == cell.len() => {
                copy_past_caches(host, cell);
            }
            HostBytes::Shared(_) => {
                packed.resize(cell.len(), 0);
                self.exchange(packed);
                copy_past_caches(packed, cell);
            }
        }
    }

    /// Packs the texels of an upload into the start of `buffer`, or unpacks those of a download from there.
    fn exchange(&mut self, buffer: &mut [u8]) {
        let Rows { strides, layout, texel_bytes } = self.rows;
        let (texels, host_texel_bytes) = (self.block.texels(), layout.bytes(texel_bytes));
        let has_padding = self.host.len() > texels * host_texel_bytes;
        let [width, height, _] = if has_padding { self.block.size } else { [texels, 1, 1] };
        for (row, packed) in buffer[..texels * texel_bytes].chunks_exact_mut(width * texel_bytes).enumerate()
        {
            let start = strides.offset([0, row % height, row / height], host_texel_bytes);
            let range = start..start + width * host_texel_bytes;
            match &mut self.host {
                HostBytes::Shared(host) => layout.pack(&host[range], packed, texel_bytes),
                HostBytes::Exclusive(host) => layout.unpack(packed, &mut host[range], texel_bytes),
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn pieces_move_every_texel_and_leave_the_padding() {
        for _ in 0..500 {
            let size = [(); 3].map(|()| fastrand::usize(1..9));
            let texel_bytes = 4 << fastrand::usize(0..3);
            let layout = if fastrand::bool() { Layout::Texels } else { Layout::Rgb { alpha: [0xee; 4] } };
            let host_texel_bytes = layout.bytes(texel_bytes);
            let row = size[0] * host_texel_bytes + fastrand::usize(0..2);
            let strides = Strides { row, slice: row * size[1] + fastrand::usize(0..2) };
            let (mut source, mut expected) = (vec![0; strides.slice * size[2]], Vec::new());
            for Block { origin, .. } in Blocks::new(size, 1).iter() {
                let texel = &mut source[strides.offset(origin, host_texel_bytes)..][..host_texel_bytes];
                fastrand::fill(texel);
                expected.extend(texel.iter().copied().chain(std::iter::repeat(0xee)).take(texel_bytes));
            }

            let (rows, max_texels) = (Rows { strides, layout, texel_bytes }, fastrand::usize(1..200));
            let (mut target, mut packed) = (vec![0; source.len()], Vec::new());
            let uploads = rows.cut(HostBytes::Shared(&source), Blocks::new(size, max_texels));
            let downloads = rows.cut(HostBytes::Exclusive(&mut target), Blocks::new(size, max_texels));
            for (mut upload, mut download) in uploads.zip(downloads) {
                let mut buffer = vec![0; upload.block.texels() * texel_bytes];
                upload.exchange(&mut buffer);
                download.exchange(&mut buffer);
                packed.extend(buffer);
            }
            assert_eq!((packed, target), (expected, source));
        }
    }
}
