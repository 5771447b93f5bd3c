//! What texref's own kernels do to memory. The structs mirror those of copy.cu and mipmaps/levels.cuh.

use crate::copies::Rows;
use crate::device::Handle;
use crate::memory::Memory;

#[derive(Clone, Copy)]
#[repr(C)]
struct CopySide {
    handle: Handle,
    pitches: [usize; 2],
    origin: [u32; 3],
    kind: u32,
}

#[derive(Clone, Copy)]
#[repr(C)]
pub struct CopyJob {
    from: CopySide,
    to: CopySide,
    constant: [u8; 16],
    _head: u32,
    chunks: u32,
    threads_in_row: u32,
    height: u32,
    depth: u32,
    texel_bytes: u32,
    /// Of texels and of channels.
    strides: [usize; 2],
    scalar_bytes: usize,
}

const LINEAR: u32 = 5;
const RGB: u32 = 6;
const CONSTANT: u32 = 7;
const SCATTERED: u32 = 8;

impl CopyJob {
    pub fn run(self, memory: &mut Memory) {
        let [chunks, threads, height, depth, texel] =
            [self.chunks, self.threads_in_row, self.height, self.depth, self.texel_bytes]
                .map(|count| count as usize);
        let (width, pixel) = (threads - chunks + 16 * chunks / texel, texel / 4 * 3);
        let [from, to] = [self.from, self.to].map(|side| match side.kind {
            LINEAR.. => Rows { start: side.handle, pitches: side.pitches },
            _ => Rows::in_array(memory.under(side.handle), side.origin.map(|index| index as usize)),
        });
        for (from, to) in from.addresses(height, depth).zip(to.addresses(height, depth)) {
            let mut row = match self.from.kind {
                CONSTANT => self.constant[..texel].repeat(width),
                SCATTERED => (0..width)
                    .flat_map(|x| (0..texel / self.scalar_bytes).map(move |channel| [x, channel]))
                    .flat_map(|place| {
                        let steps =
                            place.iter().zip(self.strides).map(|(index, stride)| index.wrapping_mul(stride));
                        memory.bytes(steps.fold(from, usize::wrapping_add), self.scalar_bytes).to_vec()
                    })
                    .collect(),
                RGB => {
                    let pixels = memory.bytes(from, width * pixel).chunks(pixel);
                    pixels.flat_map(|rgb| [rgb, &self.constant[..texel / 4]]).flatten().copied().collect()
                }
                _ => memory.bytes(from, width * texel).to_vec(),
            };
            if self.to.kind == RGB {
                row = row.chunks(texel).flat_map(|rgba| &rgba[..pixel]).copied().collect();
            }
            memory.bytes(to, row.len()).copy_from_slice(&row);
        }
    }
}

#[derive(Clone, Copy)]
#[repr(C)]
pub struct MipPass {
    surfaces: [Handle; 12],
    _tilings: [u32; 12],
    count: u32,
    _format: [u32; 3],
}

impl MipPass {
    /// Nothing is averaged here, so the source level must have one value.
    pub fn run(self, memory: &mut Memory) {
        let source = memory.under(self.surfaces[0]);
        let texels = memory.bytes(source.address, source.bytes());
        let texel = texels[..source.pitches()[0] / source.descriptor.Width].to_vec();
        assert!(*texels == texel.repeat(texels.len() / texel.len()), "only a GPU averages texels");
        for &surface in &self.surfaces[1..=self.count as usize] {
            let array = memory.under(surface);
            memory
                .bytes(array.address, array.bytes())
                .copy_from_slice(&texel.repeat(array.bytes() / texel.len()));
        }
    }
}
