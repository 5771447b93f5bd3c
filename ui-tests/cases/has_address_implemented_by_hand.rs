// Fix: `impl HasAddress` -> `#[cfg(false)] impl HasAddress`
use texref::rules::HasAddress;

struct Flat;

impl HasAddress for Flat {}

fn main() {}
