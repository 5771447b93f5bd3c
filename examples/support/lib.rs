//! What the examples share.

pub mod pictures;

use std::error::Error;
use std::path::Path;
use std::process::ExitCode;
use std::sync::Arc;

use image::{EncodableLayout, ImageBuffer, ImageFormat, PixelWithColorType};
use texref::bytemuck::{Pod, bytes_of};
use texref::prelude::*;

pub type Result<T = ()> = std::result::Result<T, Box<dyn Error>>;

/// Runs an example on the first GPU, or says that there is none.
pub fn on_gpu(example: impl FnOnce(&Arc<CudaContext>) -> Result) -> ExitCode {
    with_or_without_gpu(|ctx| {
        ctx.map(example).unwrap_or_else(|| {
            println!(
                "This example needs a CUDA GPU, and there is none. The `rotate` example runs without one."
            );
            Ok(())
        })
    })
}

/// Runs an example, and gives it the first GPU if there is one.
pub fn with_or_without_gpu(example: impl FnOnce(Option<&Arc<CudaContext>>) -> Result) -> ExitCode {
    let outcome = match texref::context(0) {
        Err(texref::Error::NoDriver | texref::Error::NoDevice { .. }) => example(None),
        context => context.map_err(Into::into).and_then(|context| example(Some(&context))),
    };
    outcome.map_or_else(
        |error| {
            eprintln!("error: {error}");
            ExitCode::FAILURE
        },
        |()| ExitCode::SUCCESS,
    )
}

/// At least one thread for each x and y, and exactly one for each z.
pub fn cover([width, height, depth]: [usize; 3]) -> LaunchConfig {
    let grid_dim = (width.div_ceil(16) as u32, height.div_ceil(16) as u32, depth as u32);
    LaunchConfig { grid_dim, block_dim: (16, 16, 1), shared_mem_bytes: 0 }
}

/// Prints an error figure, and fails if it is over the limit or NaN.
pub fn check(what: &str, error: f32, limit: f32) -> Result {
    println!("{what}: {error:.4} (at most {limit})");
    if error <= limit { Ok(()) } else { Err("the result is wrong".into()) }
}

/// Fails unless the GPU's result has the bits of the CPU's.
pub fn check_equal<T: Pod>(what: &str, on_gpu: &[T], on_cpu: &[T]) -> Result {
    let differing = on_gpu.iter().zip(on_cpu).filter(|(a, b)| bytes_of(*a) != bytes_of(*b)).count();
    println!("{what}: {differing} of {} differ between the GPU and the CPU", on_cpu.len());
    if differing == 0 && on_gpu.len() == on_cpu.len() { Ok(()) } else { Err("the results differ".into()) }
}

pub fn save<P: PixelWithColorType>(picture: &ImageBuffer<P, Vec<P::Subpixel>>, path: &Path) -> Result
where
    [P::Subpixel]: EncodableLayout,
{
    picture
        .save_with_format(path, ImageFormat::Png)
        .map_err(|why| format!("cannot write {}: {why}", path.display()))?;
    println!("Wrote {}", path.display());
    Ok(())
}
