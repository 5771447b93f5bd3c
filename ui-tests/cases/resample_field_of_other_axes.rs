// Fix: `[f32; 4]` -> `[f32; 2]`
use texref::HostOf;
use texref::kernel::Grid;
use texref::prelude::*;
use texref::resample::*;

texture! { Photo<f32, D2>; Field<[f32; 4], D2>; }

fn run(twin: &HostOf<Photo>, field: &HostOf<Field>, out: &mut Grid<Vec<f32>, 2>) -> texref::Result<()> {
    Photo::resample(Displace(field)).on_cpu(twin, out)
}

fn main() {}
