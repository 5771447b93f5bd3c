//! `texref.cuh`'s conversions, boundaries and filters.

use test_support::{blocks, gpu};
use texref::prelude::*;

texture! {
    Smooth<f32, D2> { coords: Normalized, address_mode: (Wrap, Clamp), filter_mode: Linear }
    Nearest<f32, D2> { coords: Normalized }
    Gathered<[f16; 2], D2> { gather: true }
    Levelled<f32, D2> { coords: Normalized, mipmap_filter_mode: Point }
}
surface! {
    Halves<[f16; 4], D2>;
    Words<[u16; 2], D1>;
    Signed<i8, D1>;
    Bounded<i32, D1> { boundary: Zero }
}
kernels! {
    Texels from "tests/kernels/texels.cu" {
        fn double_halves(it: &mut Halves);
        fn quantize(words: &mut Words, signed_bytes: &mut Signed, values: &[f32]);
        fn outside(it: &mut Bounded, out: &mut [i32]);
        fn filter(image: &Smooth, texels: &Nearest, points: &[[f32; 2]], out: &mut [[f32; 4]]);
        fn gather_and_blend(pairs: &Gathered, chain: &Levelled, out: &mut [[f32; 4]]);
    }
}

#[test]
#[ignore = "needs NVRTC"]
fn nvrtc_accepts_it() {
    assert!(Texels::compile(&[]).unwrap().contains("cvt.rn.f16.f32"));
}

#[test]
#[ignore = "needs a GPU"]
fn a_write_of_halves_lands_on_its_texel() -> texref::Result<()> {
    let stream = gpu();
    let texel = |values: [f32; 4]| values.map(f16::from_f32);
    let mut texels = [texel([0.5, -1.25, 3.0, 100.0]); 6];
    let mut array = CudaArray::<_, D2, LoadStore>::from_slice(&stream, [3, 2], &texels)?;
    // SAFETY: the array has texel (1, 0).
    unsafe { Texels::load(stream.context())?.double_halves(&stream, blocks([1; 3]), &mut array) }?;
    texels[1] = texel([1.0, -2.5, 6.0, 200.0]);
    assert_eq!(array.to_vec(&stream)?, texels);
    Ok(())
}

#[test]
#[ignore = "needs a GPU"]
fn normalized_writes_round_and_clamp() -> texref::Result<()> {
    let stream = gpu();
    let values = stream.clone_htod(&[0.5, 1.0, 7.0, -0.25, -7.0, f32::NAN])?;
    let mut words = CudaArray::<[u16; 2], D1, LoadStore>::zeros(&stream, [6])?;
    let mut bytes = CudaArray::<i8, D1, LoadStore>::zeros(&stream, [6])?;
    // SAFETY: each has six elements.
    unsafe {
        Texels::load(stream.context())?.quantize(&stream, blocks([6, 1, 1]), &mut words, &mut bytes, &values)
    }?;
    assert_eq!(words.to_vec(&stream)?, [[32768; 2], [65535, 0], [65535, 0], [0, 65535], [0, 65535], [0; 2]]);
    assert_eq!(bytes.to_vec(&stream)?, [64, 127, 127, -32, -127, 0]);
    Ok(())
}

#[test]
#[ignore = "needs a GPU"]
fn the_declared_boundary_takes_effect() -> texref::Result<()> {
    let stream = gpu();
    let mut array = CudaArray::<i32, D1, LoadStore>::from_slice(&stream, [2], &[5, 6])?;
    let mut out = stream.alloc_zeros(1)?;
    // SAFETY: the boundary is `Zero`, and it writes one element.
    unsafe { Texels::load(stream.context())?.outside(&stream, blocks([1; 3]), &mut array, &mut out) }?;
    assert_eq!((array.to_vec(&stream)?, stream.clone_dtoh(&out)?), (vec![5, 6], vec![1]));
    Ok(())
}

#[test]
#[ignore = "needs a GPU"]
fn gathers_and_gradients_pick_their_texels() -> texref::Result<()> {
    let stream = gpu();
    let texels = [1.0, 2.0, 3.0, 4.0].map(|value| [f16::ZERO, f16::from_f32(value)]);
    let pairs = CudaArray::<_, D2, Gather>::from_slice(&stream, [2, 2], &texels)?;
    let mut chain = CudaMipmappedArray::<f32, D2>::zeros(&stream, [8, 8], Levels::Full)?;
    chain.level_mut(1)?.fill(&stream, 9.0)?;
    let mut out = stream.alloc_zeros(2)?;
    // SAFETY: it writes two elements.
    unsafe {
        Texels::load(stream.context())?.gather_and_blend(&stream, blocks([1; 3]), &pairs, &chain, &mut out)
    }?;
    assert_eq!(stream.clone_dtoh(&out)?, [[3.0, 4.0, 2.0, 1.0], [9.0, 0.0, 0.0, 0.0]]);
    Ok(())
}

const EXTENT: [usize; 2] = [13, 7];

/// Convolves `Smooth`'s texels with a separable `kernel` of the distance, in double precision.
fn convolve(texels: &[f32], point: [f32; 2], kernel: fn(f64) -> f64) -> f64 {
    let [width, height] = EXTENT.map(|length| length as i32);
    let taps = |axis: usize| {
        let at = f64::from(point[axis]) * EXTENT[axis] as f64 - 0.5;
        (-1..=2)
            .map(move |step| at.floor() as i32 + step)
            .map(move |index| (index, kernel((at - f64::from(index)).abs())))
    };
    let texel =
        |x: i32, y: i32| f64::from(texels[(y.clamp(0, height - 1) * width + x.rem_euclid(width)) as usize]);
    taps(1).flat_map(|(y, wy)| taps(0).map(move |(x, wx)| wx * wy * texel(x, y))).sum()
}

#[test]
#[ignore = "needs a GPU"]
fn filters_follow_their_definitions() -> texref::Result<()> {
    let tent = |d: f64| (1.0 - d).max(0.0);
    let spline = |d: f64| ((2.0 - d).powi(3) - 4.0 * (1.0 - d).max(0.0).powi(3)) / 6.0;
    let catmull_rom =
        |d: f64| if d < 1.0 { (1.5 * d - 2.5) * d * d + 1.0 } else { ((2.5 - 0.5 * d) * d - 4.0) * d + 2.0 };

    let (stream, mut random) = (gpu(), fastrand::Rng::with_seed(7));
    let texels: Vec<_> = (0..EXTENT[0] * EXTENT[1]).map(|_| random.f32()).collect();
    let points: Vec<_> = (0..500).map(|_| [random.f32(), random.f32()]).collect();
    let image = CudaArray::<f32, D2>::from_slice(&stream, EXTENT, &texels)?;
    let (kernels, input) = (Texels::load(stream.context())?, stream.clone_htod(&points)?);
    let mut out = stream.alloc_zeros(points.len())?;
    // Under `Linear` the spline has the hardware's 8-bit weights. An object that does not blend gets the full taps.
    for (filter, spline_tolerance) in [(FilterMode::Linear, 1.0 / 256.0), (FilterMode::Point, 1e-5)] {
        let object = Smooth::builder().set_filter_mode(filter).set_array(&image).object(&stream)?;
        // SAFETY: there is one block for each point.
        unsafe { kernels.filter(&stream, blocks([points.len(), 1, 1]), &object, &image, &input, &mut out) }?;
        for (&point, [exact, cubic, sharp, texel]) in points.iter().zip(stream.clone_dtoh(&out)?) {
            let error = |found: f32, kernel| (f64::from(found) - convolve(&texels, point, kernel)).abs();
            assert!(error(exact, tent) < 1e-5, "{filter:?} at {point:?}");
            assert!(error(cubic, spline) < spline_tolerance, "{filter:?} at {point:?}");
            assert!(error(sharp, catmull_rom) < 1e-5, "{filter:?} at {point:?}");
            let [x, y] = [0, 1].map(|axis| (point[axis] * EXTENT[axis] as f32) as usize);
            assert_eq!(texel, texels[y * EXTENT[0] + x]);
        }
    }
    Ok(())
}
