// Fix: `&[twin.clone()]` -> `twin`
use texref::HostOf;
use texref::kernel::Grid;
use texref::prelude::*;
use texref::resample::*;

texture! { Photo<f32, D3>; }

fn run(twin: &HostOf<Photo>, out: &mut Grid<Vec<f32>, 3>) -> texref::Result<()> {
    Photo::resample(Resize::Stretch).on_cpu(&[twin.clone()], out)
}

fn main() {}
