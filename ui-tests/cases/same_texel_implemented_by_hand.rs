// Fix: `impl texref` -> `#[cfg(false)] impl texref`
use texref::prelude::*;

struct Metres(f64);

impl texref::rules::SameTexel<f16> for Metres {}

fn main() {}
