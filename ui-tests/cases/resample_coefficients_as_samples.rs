// Fix: `CatmullRom` -> `Cubic`
use texref::HostOf;
use texref::kernel::Grid;
use texref::prelude::*;
use texref::resample::*;

texture! { Photo<f32, D2>; }

fn run(twin: &HostOf<Photo>, out: &mut Grid<Vec<f32>, 2>) -> texref::Result<()> {
    Photo::resample(Resize::Stretch).filter(CatmullRom).on_cpu(&Photo::prefilter_on_cpu(twin)?, out)
}

fn main() {}
