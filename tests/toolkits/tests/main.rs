//! The headers, the PTX checker and the committed PTX, under each supported compiler.
//!
//! Run `.ci/install-toolkits` and `source .ci/use-gpu-target`, then `cargo test -p toolkit-tests -- --ignored`.

mod built;
mod committed;
mod compilers;
mod legacy;
mod mistakes;
mod module;
mod rust_kernels;
mod scratch;
mod typed;
mod vectors;
mod whole_files;
