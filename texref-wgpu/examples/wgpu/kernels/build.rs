//! The PTX is committed, so only `.ci/write-ptx` compiles for the GPU.

fn main() -> Result<(), texref_build::Error> {
    texref_build::RustKernels::bootstrap().committed("kernels.ptx").compile()
}
