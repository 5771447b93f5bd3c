//! Calls beside an unrelated long kernel, for which some of the driver's own calls wait.

use std::sync::Arc;
use std::time::Instant;

use texref::prelude::*;
use texref::{Bc7, Levels};

use crate::bench::{Bench, Result, Row, noise};
use crate::slices::{Frame, ONE_BLOCK, Small};

texture! { Layers<f32, D2Layered>; }

/// A kernel on a stream of its own.
struct Neighbour {
    stream: Arc<CudaStream>,
    kernels: Small,
}

impl Neighbour {
    /// The seconds that `work` takes, beside a kernel of that many milliseconds and blocks.
    fn time(&self, milliseconds: u32, blocks: u32, work: impl FnOnce() -> Result) -> Result<f64> {
        // Many blocks fill the device, and take turns on it.
        let microseconds = 1000 * milliseconds / blocks.div_ceil(1000);
        // SAFETY: it touches no memory.
        unsafe {
            self.kernels.hold(
                &self.stream,
                LaunchConfig { grid_dim: (blocks, 1, 1), ..ONE_BLOCK },
                microseconds,
            )
        }?;
        let seconds = timed(work)?;
        self.stream.synchronize()?;
        Ok(seconds)
    }
}

fn timed(work: impl FnOnce() -> Result) -> Result<f64> {
    let start = Instant::now();
    work().map(|()| start.elapsed().as_secs_f64())
}

fn dropping<T>(value: T) -> impl FnOnce() -> Result {
    || {
        drop(value);
        Ok(())
    }
}

pub fn rows(bench: &mut Bench) -> Result {
    let context = bench.stream().context().clone();
    let neighbour = Neighbour { stream: context.new_stream()?, kernels: Small::load(&context)? };
    texref::release_caches(&context)?;
    drops(bench, &neighbour)?;
    first_zeros(bench, &neighbour)?;
    short_lived(bench)?;
    each_operation(bench, &neighbour)
}

fn drops(bench: &mut Bench, neighbour: &Neighbour) -> Result {
    let row = Row::new("drop an idle array beside a 400 ms kernel", "drop a cudarc slice");
    if !bench.wants(&row) {
        return Ok(());
    }
    let stream = bench.stream();
    let (slice, array) =
        (stream.alloc_zeros::<f32>(1 << 20)?, CudaArray::<f32, D2>::zeros(&stream, [1024; 2])?);
    drop(Frame::object(&stream, &array)?);
    stream.synchronize()?;
    let baseline = neighbour.time(400, 1, dropping(slice))?;
    let texref = neighbour.time(400, 1, dropping(array))?;
    // The aim is a time, 0.1 ms.
    bench.report(&row.target(baseline / 100e-6), baseline, texref);
    Ok(())
}

/// No other row has these texel types.
fn first_zeros(bench: &mut Bench, neighbour: &Neighbour) -> Result {
    let rows @ [small, full] = &["one block", "a full device"].map(|kernel| {
        Row::new(format!("first 2 MiB zeros of a texel type, beside 400 ms of {kernel}"), "that kernel")
            .target(20.0)
    });
    if !bench.wants_any(rows) {
        return Ok(());
    }
    let stream = &bench.stream();
    // A context's first kernel of texref's is a module to load, for which the driver waits.
    drop(CudaArray::<u8, D2>::zeros(stream, [1, 1])?);
    let seconds =
        neighbour.time(400, 1, || Ok(CudaArray::<i8, D2>::zeros(stream, [2048, 1024]).map(drop)?))?;
    bench.report(small, 0.4, seconds);
    let seconds = neighbour
        .time(400, 1_000_000, || Ok(CudaArray::<[i8; 2], D2>::zeros(stream, [1024, 1024]).map(drop)?))?;
    bench.report(full, 0.4, seconds);
    Ok(())
}

fn short_lived(bench: &mut Bench) -> Result {
    let row = Row::new("zeros and drop, 64×64 f32", "the same with no pool").target(6.0).calls(200);
    if !bench.wants(&row) {
        return Ok(());
    }
    let stream = &bench.stream();
    let zeros = || CudaArray::<f32, D2>::zeros(stream, [64, 64]);
    // Storage whose handle was taken is not pooled.
    texref::release_caches(stream.context())?;
    let unpooled = bench.median(&row, || zeros().map(|array| array.cu_array()))?;
    let pooled = bench.median(&row, || zeros().map(drop))?;
    bench.report(&row, unpooled, pooled);
    Ok(())
}

type Operation<'a> = &'a dyn Fn(usize) -> Result;

/// Each makes storage of a new size, uses it and drops it.
fn each_operation(bench: &mut Bench, neighbour: &Neighbour) -> Result {
    let (stream, floats) = (&bench.stream(), noise::<f32>(3 << 20));
    let (bytes, context) = (texref::bytemuck::cast_slice::<f32, u8>(&floats), stream.context());
    let (image, on_device) = (|n| CudaArray::<f32, D2>::zeros(stream, [n, 701]), stream.clone_htod(&floats)?);
    let operations: &[(&str, Operation<'_>)] = &[
        ("zeros and fill", &|n| Ok(image(n)?.fill(stream, 1.0)?)),
        ("small upload and download", &|n| {
            Ok(CudaArray::<f32, D1>::from_slice(stream, [n], &floats[..n])?.to_vec(stream).map(drop)?)
        }),
        ("large upload and download", &|n| {
            Ok(CudaArray::<f32, D2>::from_slice(stream, [n, 2003], &floats[..n * 2003])?
                .to_vec(stream)
                .map(drop)?)
        }),
        ("slice to pitched to array", &|n| {
            let rows = CudaPitched::<f32>::from_slice(stream, [n, 701], &on_device.slice(..n * 701))?;
            Ok(image(n)?.copy_from(stream, &rows)?)
        }),
        ("RGB upload", &|n| {
            Ok(CudaArray::<[u8; 4], D2>::zeros(stream, [n, 701])?
                .copy_from_rgb(stream, &bytes[..3 * n * 701])?)
        }),
        ("compressed zeros", &|n| Ok(CudaArray::<Bc7, D2>::zeros(stream, [n, 701]).map(drop)?)),
        #[cfg(feature = "ndarray")]
        ("transposed ndarray", &|n| {
            Ok(CudaArray::<u8, D3>::from_ndarray(stream, &texref::ndarray::Array3::zeros((n, 31, 17)).t())
                .map(drop)?)
        }),
        ("mip chain", &|n| {
            Ok(CudaMipmappedArray::<f32, D2>::zeros(stream, [n, 701], Levels::Full)?
                .generate_mipmaps(stream)?)
        }),
        ("texture over a level of layers", &|n| {
            let chain = CudaMipmappedArray::<f32, D2Layered>::zeros(stream, [n, 31, 3], 2)?;
            Ok(Layers::object(stream, chain.level(1)?).map(drop)?)
        }),
        ("far columns of a layered level", &|n| {
            let mut chain = CudaMipmappedArray::<f32, D1Layered>::zeros(stream, [17_000 + n, 2], 2)?;
            Ok(chain.level_mut(0)?.region_mut([17_000, 0], [n, 2])?.copy_from(stream, &floats[..2 * n])?)
        }),
        ("texture over a slice", &|n| {
            Ok(Frame::object(stream, &on_device.as_pitched([n, 701], Pitch::Texels(2048))?).map(drop)?)
        }),
        ("owned texture", &|n| Ok(Frame::owned(image(n)?).map(drop)?)),
        ("table, and a slot replaced", &|n| {
            let mut table = TextureTable::<Frame>::new(stream, [Frame::owned(image(n)?)?])?;
            Ok(table.replace(stream, 0, Frame::owned(image(n + 1)?)?).map(drop)?)
        }),
        ("created reference", &|n| {
            Ok(Frame::bind(stream, &image(n)?, &mut TextureRef::create(context)?).map(drop)?)
        }),
        ("pinned buffer and async upload", &|n| {
            Ok(image(n)?.copy_from_async(stream, PinnedBuffer::zeros(context, n * 701)?)?.wait().map(drop)?)
        }),
        ("load and drop kernels", &|_| Ok(Small::load(context).map(drop)?)),
        ("release_caches", &|n| Ok(image(n).map(drop).and_then(|()| texref::release_caches(context))?)),
    ];
    for (name, operation) in operations {
        let row = Row::new(format!("{name}, beside a 50 ms kernel"), "the same on an idle device");
        if bench.wants(&row) {
            let run = || operation(fastrand::usize(1000..1400)).and_then(|()| Ok(stream.synchronize()?));
            run()?;
            bench.report(&row, timed(run)?, neighbour.time(50, 1, run)?);
        }
    }
    Ok(())
}
