//! NVIDIA's five bicubic references.

use test_support::samples::{assert_matches, grey, to_byte};
use test_support::{gpu, threads};
use texref::prelude::*;

texture! { Grey<u8, D2> { filter_mode: Linear, read_mode: NormalizedFloat } }
kernels! {
    Kernels from "tests/kernels/zoom.ptx" {
        fn zoom(grey: &Grey, out: &mut [[f32; 3]]);
    }
}

#[test]
#[ignore = "needs a GPU and TEXREF_SAMPLES"]
fn bicubic() -> texref::Result<()> {
    let stream = &gpu();
    let (kernels, (bytes, extent)) = (Kernels::load(stream.context())?, grey("bicubic/teapot512.pgm"));
    let array = CudaArray::<u8, D2>::from_slice(stream, extent, &bytes)?;
    // Under `Point` the B-spline takes 16 fetches, and under `Linear` 4.
    for (name, filter, method, tolerance) in [
        ("0_nearest", FilterMode::Point, 0, 0),
        ("1_bilinear", FilterMode::Linear, 0, 1),
        ("2_bicubic", FilterMode::Point, 1, 1),
        ("3_fastbicubic", FilterMode::Linear, 1, 1),
        ("4_catmull-rom", FilterMode::Point, 2, 1),
    ] {
        let texture = Grey::builder().set_filter_mode(filter).set_array(&array).object(stream)?;
        let mut out = stream.alloc_zeros::<[f32; 3]>(512 * 512)?;
        // SAFETY: there is one thread for each element.
        unsafe { kernels.zoom(stream, threads(512 * 512), &texture, &mut out) }?;
        let found = stream.clone_dtoh(&out)?.into_iter().map(|values| to_byte(values[method]));
        assert_matches(name, found, &grey(&format!("bicubic/{name}.ppm")).0, tolerance);
    }
    Ok(())
}
