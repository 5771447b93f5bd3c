//! Reading the texels of a quad from memory.

use super::quad::Quad;
use super::state::TextureUnit;

impl TextureUnit<'_> {
    /// Loads the first `taps` texels. An index past the end of its level reads the border colour.
    #[inline(always)]
    pub(super) fn load<const L: usize>(&self, level: &[i32; L], taps: usize, quad: &mut Quad<L>) {
        match self.texel_bytes {
            1 => self.load_sized::<L, 1>(level, taps, quad),
            2 => self.load_sized::<L, 2>(level, taps, quad),
            4 => self.load_sized::<L, 4>(level, taps, quad),
            8 => self.load_sized::<L, 8>(level, taps, quad),
            _ => self.load_sized::<L, 16>(level, taps, quad),
        }
    }

    /// Loads `count` texels of the first level that follow each other, into the first lanes.
    #[inline(always)]
    pub(super) fn load_run<const L: usize>(&self, start: usize, count: usize, words: &mut [[u32; L]; 4]) {
        let bytes = &self.levels[0][start * self.texel_bytes..][..count * self.texel_bytes];
        match self.texel_bytes {
            1 => copy_run::<L, 1>(bytes, words),
            2 => copy_run::<L, 2>(bytes, words),
            4 => copy_run::<L, 4>(bytes, words),
            8 => copy_run::<L, 8>(bytes, words),
            _ => copy_run::<L, 16>(bytes, words),
        }
    }

    #[inline(always)]
    fn load_sized<const L: usize, const BYTES: usize>(
        &self,
        level: &[i32; L],
        taps: usize,
        quad: &mut Quad<L>,
    ) {
        let border = &self.border.as_chunks::<BYTES>().0[0];
        for (index, words) in quad.index.iter().zip(&mut quad.words).take(taps) {
            if let [only] = &self.levels[..] {
                let texels = only.as_chunks().0;
                copy(|_| texels, index, border, words);
            } else {
                copy(|l| self.levels[level[l] as usize].as_chunks().0, index, border, words);
            }
        }
    }
}

#[inline(always)]
fn copy<'a, const L: usize, const BYTES: usize>(
    level: impl Fn(usize) -> &'a [[u8; BYTES]],
    index: &[usize; L],
    border: &[u8; BYTES],
    words: &mut [[u32; L]; 4],
) {
    for l in 0..L {
        put(level(l).get(index[l]).unwrap_or(border), l, words);
    }
}

#[inline(always)]
fn copy_run<const L: usize, const BYTES: usize>(bytes: &[u8], words: &mut [[u32; L]; 4]) {
    let texels = bytes.as_chunks::<BYTES>().0;
    // With a known length, the loop becomes vector instructions.
    match texels.first_chunk::<L>() {
        Some(all) => (0..L).for_each(|l| put(&all[l], l, words)),
        None => (0..L).zip(texels).for_each(|(l, texel)| put(texel, l, words)),
    }
}

#[inline(always)]
fn put<const L: usize, const BYTES: usize>(texel: &[u8; BYTES], lane: usize, words: &mut [[u32; L]; 4]) {
    for (word, bytes) in words.iter_mut().zip(texel.chunks(4)) {
        let mut padded = [0; 4];
        padded[..bytes.len()].copy_from_slice(bytes);
        word[lane] = u32::from_le_bytes(padded);
    }
}
