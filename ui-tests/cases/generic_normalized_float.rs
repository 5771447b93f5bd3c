// Fix: `NormalizedFloat` -> `AsFloat`
use texref::prelude::*;

fn twin<T: Filterable>(texels: &[T]) -> texref::Result<()> {
    texture!(<T, D1>).set_read_mode(NormalizedFloat).host(texels, [1]).map(drop)
}

fn main() -> texref::Result<()> {
    twin(&[0_u8])
}
