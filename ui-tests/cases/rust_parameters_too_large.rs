// Fix: `[f32; 2000]` -> `&[f32]`
#[texref::kernel]
fn shade(_: u32, table: [f32; 2000], out: &mut f32) {
    *out = table[0];
}

fn main() {}
