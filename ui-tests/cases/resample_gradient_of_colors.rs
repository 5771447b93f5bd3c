// Fix: `[f32; 2]` -> `f32`
use texref::HostOf;
use texref::kernel::Grid;
use texref::prelude::*;
use texref::resample::*;

texture! { Photo<[f32; 2], D2>; }

fn run(twin: &HostOf<Photo>, out: &mut Grid<Vec<[f32; 4]>, 2>) -> texref::Result<()> {
    Photo::resample(Resize::Stretch).with_gradient().on_cpu(twin, out)
}

fn main() {}
