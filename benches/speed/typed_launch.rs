//! What a `kernels!` launch adds to cudarc's own, over a kernel of one block.

use texref::prelude::*;

use crate::bench::{Bench, Result, Row};
use crate::header::{Canvas, Photo, Twins};

const ONE_BLOCK: LaunchConfig =
    LaunchConfig { grid_dim: (1, 1, 1), block_dim: (8, 8, 1), shared_mem_bytes: 0 };

pub fn rows(bench: &mut Bench) -> Result {
    let rows @ [over_objects, over_storage, over_reference] =
        // A launch over storage records an event.
        &[("objects", 1.1), ("storage", 1.15), ("an unchanged reference", 1.15)].map(|(what, time)| {
            Row::new(format!("kernels! launch over {what}"), "bare launch").target(1.0 / time).calls(200)
        });
    if !rows.iter().any(|row| bench.wants(row)) {
        return Ok(());
    }
    let stream = &bench.stream();
    let twins = Twins::load(stream.context())?;
    let photo = CudaArray::<[u8; 4], D2>::from_slice(stream, [8, 8], &[[9; 4]; 64])?;
    let zeros = || CudaArray::<[u8; 4], D2, LoadStore>::zeros(stream, [8, 8]);
    let (mut bare_canvas, mut canvas) = (zeros()?, zeros()?);
    let (src, bare_dst) = (Photo::object(stream, &photo)?, Canvas::object(stream, &mut bare_canvas)?);
    // SAFETY: here and below, each thread writes its own pixel, and the views are of this stream.
    let bare = || unsafe {
        stream.launch_builder(twins.rotate_function()).arg(&src).arg(&bare_dst).launch(ONE_BLOCK)
    };

    let mut dst = Canvas::object(stream, &mut canvas)?;
    // SAFETY: as above.
    bench.compare(over_objects, bare, || unsafe { twins.rotate(stream, ONE_BLOCK, &src, &mut dst) })?;
    // SAFETY: as above.
    bench.compare(over_storage, bare, || unsafe { twins.rotate(stream, ONE_BLOCK, &photo, &mut canvas) })?;
    canvas.fill(stream, [0; 4])?;
    // SAFETY: as above.
    let by_reference = || unsafe { twins.rotate_reference(stream, ONE_BLOCK, &photo, &mut canvas) };
    bench.compare(over_reference, bare, by_reference)?;
    bench.check(over_reference, canvas.to_vec(stream)? == [[9; 4]; 64]);
    Ok(())
}
