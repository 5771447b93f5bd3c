//! The driver's copies, with the three faults that driver 580 has.

use std::slice;

use cudarc::driver::sys::{CUDA_MEMCPY3D, CUarray, CUmemorytype};

use crate::device::{Device, Handle, Result};
use crate::memory::{Array, GARBAGE, Memory};

/// One side of a box.
#[derive(Clone, Copy)]
pub struct Rows {
    pub start: usize,
    /// Of a row, and of a slice.
    pub pitches: [usize; 2],
}

impl Rows {
    pub fn flat(start: usize) -> Self {
        Self { start, pitches: [0; 2] }
    }

    /// `x` is in bytes.
    pub fn in_array(array: Array, [x, y, z]: [usize; 3]) -> Self {
        let pitches = array.pitches();
        Self { start: array.address + z * pitches[1] + y * pitches[0] + x, pitches }
    }

    pub fn addresses(self, height: usize, depth: usize) -> impl Iterator<Item = usize> {
        (0..height * depth).map(move |row| {
            // A pitch wraps around to stand for a negative one.
            let [y, z] =
                [(row % height).wrapping_mul(self.pitches[0]), (row / height).wrapping_mul(self.pitches[1])];
            self.start.wrapping_add(y).wrapping_add(z)
        })
    }
}

/// # Safety
///
/// The caller of the driver has lent that much pageable memory.
unsafe fn pageable<'a>(address: usize, length: usize) -> &'a mut [u8] {
    // SAFETY: as the caller promises.
    unsafe { slice::from_raw_parts_mut(std::ptr::with_exposed_provenance_mut(address), length) }
}

impl Device {
    /// Pageable memory is read at once, or written after a wait for the stream.
    pub fn copy(
        &mut self,
        stream: Handle,
        from: Rows,
        to: Rows,
        size @ [length, height, depth]: [usize; 3],
    ) -> Result {
        let read = move |memory: &mut Memory, is_known: bool| {
            let mut bytes = Vec::with_capacity(size.iter().product());
            for row in from.addresses(height, depth) {
                bytes.extend_from_slice(if is_known {
                    memory.bytes(row, length)
                } else {
                    // SAFETY: the driver's caller lends the source.
                    unsafe { pageable(row, length) }
                });
            }
            bytes
        };
        let early = self.memory.allocation_at(from.start).is_none().then(|| read(&mut self.memory, false));
        let is_known = self.memory.allocation_at(to.start).is_some();
        self.queue(stream, move |memory| {
            let bytes = early.clone().unwrap_or_else(|| read(memory, true));
            for (row, bytes) in to.addresses(height, depth).zip(bytes.chunks(length)) {
                // SAFETY: the driver's caller lends the target, and this runs before that call returns.
                (if is_known { memory.bytes(row, length) } else { unsafe { pageable(row, length) } })
                    .copy_from_slice(bytes);
            }
        })?;
        if !is_known {
            let stream = self.stream(stream)?;
            self.finish(vec![self.streams[&stream].tail]);
        }
        Ok(())
    }

    pub fn copy_3d(&mut self, copy: &CUDA_MEMCPY3D, stream: Handle) -> Result {
        use CUmemorytype::{CU_MEMORYTYPE_ARRAY as ARRAY, CU_MEMORYTYPE_DEVICE as DEVICE};

        let size @ [length, height, depth] = [copy.WidthInBytes, copy.Height, copy.Depth];
        let kinds = [copy.srcMemoryType, copy.dstMemoryType];
        let array = |kind, handle: CUarray| (kind == ARRAY).then(|| self.memory.array(handle.addr()));
        let arrays = [array(kinds[0], copy.srcArray), array(kinds[1], copy.dstArray)];
        // Between a 1D layered array and device memory, each slice is taken to be one row.
        let has_one_row = kinds.contains(&DEVICE)
            && arrays.iter().flatten().any(|array| array.is_layered() && array.descriptor.Height == 0);
        let side =
            |index: usize, [x, y, z]: [usize; 3], host: usize, device: u64, pitch: usize, rows: usize| {
                match arrays[index] {
                    // Far along the rows of a layered level, the box moves to their start.
                    Some(array) if array.levels > 0 && array.is_layered() && x >= 64 << 10 => {
                        Rows::in_array(array, [0, y, z])
                    }
                    Some(array) => Rows::in_array(array, [x, y, z]),
                    None => {
                        assert!(pitch >= length && rows >= height, "the rows overlap");
                        let start = if kinds[index] == DEVICE { device as usize } else { host };
                        Rows { start, pitches: [pitch, if has_one_row { pitch } else { pitch * rows }] }
                    }
                }
            };
        let from = side(
            0,
            [copy.srcXInBytes, copy.srcY, copy.srcZ],
            copy.srcHost.expose_provenance(),
            copy.srcDevice,
            copy.srcPitch,
            copy.srcHeight,
        );
        let to = side(
            1,
            [copy.dstXInBytes, copy.dstY, copy.dstZ],
            copy.dstHost.expose_provenance(),
            copy.dstDevice,
            copy.dstPitch,
            copy.dstHeight,
        );
        self.copy(stream, from, to, size)?;

        // Long misaligned rows out of an array are scrambled.
        let is_aligned =
            [length, copy.srcXInBytes, to.start, copy.dstPitch].iter().all(|bytes| bytes.is_multiple_of(4));
        if kinds == [ARRAY, DEVICE] && length > 32 << 10 && !is_aligned {
            let scramble = move |memory: &mut Memory| {
                to.addresses(height, depth)
                    .for_each(|row| memory.bytes(row + length / 2, length / 2).fill(GARBAGE));
            };
            self.queue(stream, scramble)?;
        }
        Ok(())
    }
}
