//! Moves texels between the host's rows, as a user has them, and packed buffers.

use super::host_bytes::HostBytes;
use super::staging::workers::Runner;
use crate::plan::layout::Layout;
use crate::plan::linear::Strides;
use crate::plan::split::{Split, SubBox};
use crate::sys::host_memory::copy_past_caches;

/// How the host holds the texels.
#[derive(Clone, Copy)]
pub(super) struct HostRows {
    pub strides: Strides,
    pub layout: Layout,
    /// As the device stores them.
    pub texel_bytes: usize,
}

impl HostRows {
    /// Gives each part its own part of the host's memory.
    pub fn cut<'a>(self, mut rest: HostBytes<'a>, parts: Split) -> impl Iterator<Item = Piece<'a>> + Send {
        let (host_texel_bytes, mut passed) = (self.layout.bytes(self.texel_bytes), 0);
        parts.iter().map(move |part| {
            let start = self.strides.offset(part.origin, host_texel_bytes);
            let host = rest.split_off_front(
                start - passed..start - passed + self.strides.span(part.size, host_texel_bytes),
            );
            passed = start + host.len();
            Piece { part, host, rows: self }
        })
    }
}

/// A part, and the host's memory from its first texel to its last.
pub(super) struct Piece<'a> {
    pub part: SubBox,
    host: HostBytes<'a>,
    rows: HostRows,
}

impl Piece<'_> {
    /// Like [`exchange`](Self::exchange), with pinned memory of just the part's size.
    pub fn exchange_pinned(mut self, cell: &mut [u8], Runner { is_caller, spare }: &mut Runner) {
        let is_packed = self.rows.layout == Layout::Texels && self.host.len() == cell.len();
        match self.host {
            // This is quicker for one thread alone, and slower for many at once.
            HostBytes::Exclusive(host) if is_packed && *is_caller => copy_past_caches(cell, host),
            HostBytes::Exclusive(_) => self.exchange(cell),
            HostBytes::Shared(host) if is_packed => copy_past_caches(host, cell),
            HostBytes::Shared(_) => {
                spare.resize(cell.len(), 0);
                self.exchange(spare);
                copy_past_caches(spare, cell);
            }
        }
    }

    /// Packs the texels of an upload into the start of `buffer`, or unpacks those of a download from there.
    pub fn exchange(&mut self, buffer: &mut [u8]) {
        let HostRows { strides, layout, texel_bytes } = self.rows;
        let (texels, host_texel_bytes) = (self.part.texels(), layout.bytes(texel_bytes));
        let has_padding = self.host.len() > texels * host_texel_bytes;
        let [width, height, _] = if has_padding { self.part.size } else { [texels, 1, 1] };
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
            for SubBox { origin, .. } in Split::new(size, 1).iter() {
                let texel = &mut source[strides.offset(origin, host_texel_bytes)..][..host_texel_bytes];
                fastrand::fill(texel);
                expected.extend(texel.iter().copied().chain(std::iter::repeat(0xee)).take(texel_bytes));
            }

            let (rows, max_texels) = (HostRows { strides, layout, texel_bytes }, fastrand::usize(1..200));
            let (mut target, mut packed) = (vec![0; source.len()], Vec::new());
            let uploads = rows.cut(HostBytes::Shared(&source), Split::new(size, max_texels));
            let downloads = rows.cut(HostBytes::Exclusive(&mut target), Split::new(size, max_texels));
            for (mut upload, mut download) in uploads.zip(downloads) {
                let mut buffer = vec![0; upload.part.texels() * texel_bytes];
                upload.exchange(&mut buffer);
                download.exchange(&mut buffer);
                packed.extend(buffer);
            }
            assert_eq!((packed, target), (expected, source));
        }
    }
}
