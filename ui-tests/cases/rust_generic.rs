// Fix: `<T: Default>` -> ``
// Fix: `&mut T` -> `&mut f32`
#[texref::kernel]
fn shade<T: Default>(_: u32, out: &mut T) {
    *out = Default::default();
}

fn main() {}
