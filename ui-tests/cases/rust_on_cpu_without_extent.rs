// Fix: `&mut vec![0.0; 6]` -> `&mut texref::kernel::Grid::zeros([3, 2])`
#[texref::kernel]
fn shade(_: [u32; 2], out: &mut f32) {
    *out = 0.0;
}

fn main() -> texref::Result<()> {
    shade::on_cpu(&mut vec![0.0; 6])
}
