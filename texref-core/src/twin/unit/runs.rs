//! Many texels or samples of one layer, as floats by channel.

use bytemuck::must_cast_ref;
use texref_types::Descriptor;
use texref_types::lanes::{Coordinates, Values};

use super::channel::{Channels, border_texel};
use super::fetches::{Fetches, NO_LEVEL, WIDE};
use super::state::TextureUnit;

/// The bits that a fetch in the border gives, once the format has rounded its colour.
pub(crate) fn border_value(descriptor: &Descriptor) -> [u32; 4] {
    let channels = Channels::new(descriptor.format, descriptor.sampler.read);
    let texel: [[u32; 1]; 4] = bytemuck::cast(border_texel(&channels, descriptor.sampler.border_color));
    let absent = |index| if index == 3 && descriptor.lacks_alpha { channels[0].opaque() } else { 0 };
    std::array::from_fn(|index| channels.get(index).map_or(absent(index), |channel| channel.read(&texel)[0]))
}

impl TextureUnit<'_> {
    /// The bytes of the first level's texels.
    pub fn first_level(&self) -> &[u8] {
        &self.levels[0]
    }

    /// A filtered fetch in each lane. `fetches` is only room to work in.
    #[inline(always)]
    pub fn sample_floats(
        &self,
        fetches: &mut Fetches<WIDE>,
        coords: &Coordinates<WIDE>,
        layer: u32,
    ) -> Values<WIDE> {
        (fetches.coords, fetches.layer, fetches.level) = (*coords, [layer as i32; WIDE], [NO_LEVEL; WIDE]);
        self.sample_wide(fetches);
        *self.floats(fetches)
    }

    /// The texels of the first level from `[x, y, z]` on, which is inside. Lanes past the row's end hold any value.
    #[inline(always)]
    pub fn read_floats<'a>(&self, fetches: &'a mut Fetches<WIDE>, [x, y, z]: [u32; 3]) -> &'a Values<WIDE> {
        let [width, height, _] = self.size;
        let start = (z as usize * height + y as usize) * width + x as usize;
        self.load_run(start, WIDE.min(width - x as usize), &mut fetches.quads[0].words[0]);
        self.read(fetches);
        self.floats(fetches)
    }

    /// The channels that this format lacks may still hold those of another texture.
    #[inline(always)]
    fn floats<'a>(&self, fetches: &'a mut Fetches<WIDE>) -> &'a Values<WIDE> {
        fetches.values[self.channels.len()..].fill([0; WIDE]);
        self.add_alpha(fetches);
        must_cast_ref(&fetches.values)
    }
}
