// Fix: `out: f32` -> `out: &mut f32`
#[texref::kernel]
fn shade(_: u32, out: f32) {
    let _ = out;
}

fn main() {}
