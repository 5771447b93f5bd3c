// Fix: `texref::kernels! { Kernels from crate }` -> `struct Kernels; impl Kernels { fn load<T>(_: T) -> texref::Result<()> { Ok(()) } }`
texref::kernels! { Kernels from crate }

fn main() -> texref::Result<()> {
    Kernels::load(&texref::context(0)?).map(drop)
}
