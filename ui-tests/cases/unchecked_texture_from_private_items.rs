// Fix: `__private::untyped::Untyped` -> `HostTexture`
use texref::__private::untyped::Untyped;

fn main() {}
