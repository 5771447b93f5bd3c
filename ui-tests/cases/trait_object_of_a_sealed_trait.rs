// Fix: `dyn` -> `impl`
// This `dyn Disguised` would be sealed and of this crate, which could then implement `Storage` for it.
trait Disguised: texref::rules::FlatMemory {}

fn disguise(_: &dyn Disguised) {}

fn main() {}
