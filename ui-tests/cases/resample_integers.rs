// Fix: `Element` -> `NormalizedFloat`
use texref::HostOf;
use texref::kernel::Grid;
use texref::prelude::*;
use texref::resample::*;

texture! { Photo<u8, D2> { read_mode: Element } }

fn run(twin: &HostOf<Photo>, out: &mut Grid<Vec<u8>, 2>) -> texref::Result<()> {
    Photo::resample(Resize::Stretch).on_cpu(twin, out)
}

fn main() {}
