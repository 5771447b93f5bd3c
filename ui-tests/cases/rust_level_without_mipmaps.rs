// Fix: `sample_level([0.5; 2], 1.0)` -> `sample([0.5; 2])`
use texref::prelude::*;

texture! { Photo<f32, D2>; }

#[texref::kernel]
fn shade(_: u32, photo: Tex<Photo>, out: &mut f32) {
    *out = photo.sample_level([0.5; 2], 1.0);
}

fn main() -> texref::Result<()> {
    shade::on_cpu(&Photo::host(&[0.0], [1, 1])?, &mut [0.0])
}
