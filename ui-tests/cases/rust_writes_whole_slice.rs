// Fix: `&mut [f32]` -> `&mut [f32; 1]`
#[texref::kernel]
fn shade(_: u32, all: &mut [f32]) {
    all[0] = 1.0;
}

fn main() -> texref::Result<()> {
    shade::on_cpu(&mut [[0.0]])
}
