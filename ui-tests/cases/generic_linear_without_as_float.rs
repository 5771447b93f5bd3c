// Fix: `(Linear)` -> `(Linear).set_read_mode(AsFloat)`
use texref::prelude::*;

fn twin<T: Filterable>(texels: &[T]) -> texref::Result<()> {
    texture!(<T, D1>).set_filter_mode(Linear).host(texels, [1]).map(drop)
}

fn main() -> texref::Result<()> {
    twin(&[0_u8])
}
