// Fix: `"white"` -> `1.0`
use texref::prelude::*;

fn main() {
    let _builder = texture!(<f32, D2>).set_border_color("white");
}
