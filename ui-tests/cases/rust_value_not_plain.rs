// Fix: `bool` -> `u8`
// Fix: `true` -> `1`
#[texref::kernel]
fn shade(_: u32, flag: bool, out: &mut f32) {
    *out = flag.into();
}

fn main() -> texref::Result<()> {
    shade::on_cpu(true, &mut [0.0])
}
