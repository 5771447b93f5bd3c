// Fix: `T: Texel` -> `T: Texel + Filterable`
use texref::prelude::*;

fn twin<T: Texel>(texels: &[T]) -> texref::Result<()> {
    texture!(<T, D1>).set_read_mode(AsFloat).host(texels, [1]).map(drop)
}

fn main() -> texref::Result<()> {
    twin(&[0_u8])
}
