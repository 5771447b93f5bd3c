// Fix: `usize` -> `u32`
#[texref::kernel]
fn shade(_: [usize; 2], out: &mut f32) {
    *out = 0.0;
}

fn main() {}
