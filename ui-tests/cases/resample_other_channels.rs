// Fix: `[u8; 2]` -> `[u8; 3]`
use texref::HostOf;
use texref::kernel::Grid;
use texref::prelude::*;
use texref::resample::*;

texture! { Photo<[f32; 4], D2>; }

fn run(twin: &HostOf<Photo>, out: &mut Grid<Vec<[u8; 2]>, 2>) -> texref::Result<()> {
    Photo::resample(Resize::Stretch).on_cpu(twin, out)
}

fn main() {}
