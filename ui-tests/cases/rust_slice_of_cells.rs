// Fix: `std::cell::Cell<f32>` -> `f32`
// Fix: `all[0].set(1.0);` -> `let _ = all;`
#[texref::kernel]
fn shade(_: u32, all: &[std::cell::Cell<f32>], _out: &mut f32) {
    all[0].set(1.0);
}

fn main() -> texref::Result<()> {
    shade::on_cpu(&[], &mut [0.0])
}
