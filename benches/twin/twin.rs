//! The CPU twin's speed: `cargo bench -p twin-bench`. It needs no GPU.

use std::hint::black_box;
use std::time::Instant;

use example_kernels::rotate;
use imageproc::geometric_transformations::{self as rival, Interpolation};
use imageproc::image::imageops::{self, FilterType};
use imageproc::image::{Rgba, RgbaImage};
use rayon::ThreadPoolBuilder;
use rayon::prelude::*;
use texref::kernel::Grid;
use texref::prelude::*;
use texref::resample::{Affine, Resize};

texture! {
    Photo<[u8; 4], D2> { address_mode: UnnormalizedBorder, filter_mode: Linear, read_mode: NormalizedFloat }
    Volume<f32, D3> { filter_mode: Linear }
    Floor<Bc7, D2> { coords: Normalized, address_mode: Wrap, filter_mode: Linear, mipmap_filter_mode: Linear }
}

const ANGLE: f32 = 0.5;
const ROUNDS: usize = 11;

/// The median seconds of each job. They take turns, so that a busy moment slows them alike.
fn race<const N: usize>(mut jobs: [&mut (dyn FnMut() + Send); N]) -> [f64; N] {
    let mut times = [[0.0; ROUNDS]; N];
    for round in 0..ROUNDS {
        for (job, times) in jobs.iter_mut().zip(&mut times) {
            let start = Instant::now();
            job();
            times[round] = start.elapsed().as_secs_f64();
        }
    }
    times.map(|mut times| *times.select_nth_unstable_by(ROUNDS / 2, f64::total_cmp).1)
}

const CLEAR: rival::Border<Rgba<u8>> = rival::Border::Constant(Rgba([0; 4]));

fn rotate_with_imageproc(image: &RgbaImage, border: rival::Border<Rgba<u8>>) -> RgbaImage {
    rival::rotate_about_center(image, ANGLE, Interpolation::Bilinear, border)
}

/// The same job, from bytes to new bytes, one batch a row.
fn rotate_with_twin(image: &RgbaImage) -> RgbaImage {
    let [width, height] = [image.width() as usize, image.height() as usize];
    let photo = Photo::host(image.as_chunks().0, [width, height]).unwrap();
    let ((sin, cos), [cx, cy]) = (ANGLE.sin_cos(), [width as f32 / 2.0, height as f32 / 2.0]);
    let mut rotated = RgbaImage::new(image.width(), image.height());
    let buffers = || (vec![[0.0; 2]; width], vec![[0.0; 4]; width]);
    rotated.par_chunks_mut(4 * width).enumerate().for_each_init(buffers, |(points, values), (y, row)| {
        for (point, x) in points.iter_mut().zip(0..width as i32) {
            let (a, b) = (x as f32 - cx, y as f32 - cy);
            *point = [a * cos + b * sin + (cx + 0.5), b * cos - a * sin + (cy + 0.5)];
        }
        photo.sample_into(points, values).unwrap();
        for (byte, value) in row.iter_mut().zip(values.as_flattened()) {
            // Adding 2^23 leaves the rounded integer in the low bits, and vectorizes where `as u8` does not.
            *byte = (value * 255.0 + 8_388_608.0).to_bits() as u8;
        }
    });
    rotated
}

/// The same with the `rotate` example's kernel, which repeats the picture in the corners.
fn rotate_with_kernel(image: &RgbaImage) -> Vec<[u8; 4]> {
    let extent = [image.width() as usize, image.height() as usize];
    let (photo, mut rotated) =
        (rotate::Photo::host(image.as_chunks().0, extent).unwrap(), Grid::zeros(extent));
    rotate::rotate::on_cpu(&photo, rotate::Turn::new(-ANGLE, extent), &mut rotated).unwrap();
    rotated.into_inner()
}

/// The same with no kernel.
fn rotate_by_resampling(image: &RgbaImage) -> Vec<[u8; 4]> {
    let extent = [image.width() as usize, image.height() as usize];
    let turn = Affine::rotation(-f64::from(ANGLE), extent.map(|length| length as f64 / 2.0 + 0.5));
    let mut rotated = Grid::zeros(extent);
    Photo::resample(turn).on_cpu(&Photo::host(image.as_chunks().0, extent).unwrap(), &mut rotated).unwrap();
    rotated.into_inner()
}

fn noise(width: u32, height: u32) -> RgbaImage {
    let mut random = fastrand::Rng::with_seed(1);
    RgbaImage::from_fn(width, height, |_, _| Rgba(random.u32(..).to_le_bytes()))
}

fn assert_within(steps: u8, ours: &[u8], theirs: &[u8]) {
    let worst = ours.iter().zip(theirs).map(|(a, &b)| a.abs_diff(b)).max().unwrap();
    assert!(worst <= steps, "the two results differ by {worst}");
}

/// An antialiased bilinear resize, against the `image` crate's, which has one thread.
fn resize([width, height]: [u32; 2], [to_width, to_height]: [u32; 2]) {
    let image = noise(width, height);
    let ours = || {
        let photo = Photo::host(image.as_chunks().0, [width as usize, height as usize]).unwrap();
        let mut resized = Grid::<Vec<[u8; 4]>, 2>::zeros([to_width as usize, to_height as usize]);
        Photo::resample(Resize::Stretch).on_cpu(&photo, &mut resized).unwrap();
        resized
    };
    let theirs = || imageops::resize(&image, to_width, to_height, FilterType::Triangle);
    assert_within(1, ours().as_flattened(), &theirs());
    let [ours, theirs] = race([&mut || drop(black_box(ours())), &mut || drop(black_box(theirs()))]);
    println!(
        "  RGBA8 resize {width}x{height} to {to_width}x{to_height}: image {:.2} ms, texref {:.2} ms, {:.2} times as fast",
        theirs * 1e3,
        ours * 1e3,
        theirs / ours
    );
}

fn rotation(width: u32, height: u32) {
    let image = noise(width, height);
    // imageproc truncates after each of its two passes, and the twin's weights have eight bits.
    assert_within(4, &rotate_with_twin(&image), &rotate_with_imageproc(&image, CLEAR));
    assert_within(4, rotate_by_resampling(&image).as_flattened(), &rotate_with_imageproc(&image, CLEAR));

    let [resampled, twin, kernel, clear, repeated] = race([
        &mut || drop(black_box(rotate_by_resampling(&image))),
        &mut || drop(black_box(rotate_with_twin(&image))),
        &mut || drop(black_box(rotate_with_kernel(&image))),
        &mut || drop(black_box(rotate_with_imageproc(&image, CLEAR))),
        &mut || drop(black_box(rotate_with_imageproc(&image, rival::Border::Wrap))),
    ]);
    println!("  RGBA8 rotation {width}x{height}:");
    for (name, ours, theirs) in [
        ("resample", resampled, clear),
        ("batches of the twin", twin, clear),
        ("a kernel's on_cpu, with corners that repeat", kernel, repeated),
    ] {
        let [ours, theirs] = [ours, theirs].map(|seconds| seconds * 1e3);
        println!("    {name}: {ours:.2} ms, imageproc {theirs:.2} ms, {:.2} times as fast", theirs / ours);
    }
}

/// Trilinear samples along slanted rays through a volume.
fn rays() {
    const SIZE: usize = 256;
    let texels: Vec<_> = (0..SIZE.pow(3)).map(|index| (index as f32).sin()).collect();
    let volume = Volume::host(&texels, [SIZE; 3]).unwrap();
    let point = |index: usize| {
        let [step, u, v] = [index % 256, index / 256 % 128, index / 256 / 128].map(|n| n as f32);
        [0.9 * step + 0.1 * u, 1.3 * u + 0.3 * step, 1.3 * v + 0.2 * step]
    };
    let points: Vec<_> = (0..256 * 128 * 32).map(point).collect();
    let (mut batched, mut singly) = (vec![0.0; points.len()], vec![0.0; points.len()]);
    let [batch, single] = race([&mut || volume.sample_into(&points, &mut batched).unwrap(), &mut || {
        singly.par_iter_mut().zip(&points).for_each(|(value, &point)| *value = volume.sample(point))
    }])
    .map(|seconds| points.len() as f64 / seconds / 1e6);
    assert_eq!(batched, singly);
    println!("  f32 {SIZE}^3: {batch:.1} million samples a second in a batch, {single:.1} one by one");
}

/// Decoding a chain of blocks, and sampling it with gradients eight times as long as they are wide.
fn floor() {
    const SIZE: usize = 1024;
    let mut random = fastrand::Rng::with_seed(1);
    let mut blocks = |count| Vec::from_iter((0..count).map(|_| Bc7(random.u128(..).to_le_bytes())));
    let levels: Vec<_> = (0..=SIZE.ilog2()).map(|level| blocks((SIZE >> level).div_ceil(4).pow(2))).collect();
    let twin = |most| Floor::builder().set_max_anisotropy(most).host_mipmapped(&levels, [SIZE; 2]).unwrap();
    let (plain, anisotropic) = (twin(1), twin(16));
    let (dx, dy) = ([1.5 / SIZE as f32, 0.0], [0.0, 12.0 / SIZE as f32]);
    let point = |index: usize| ([(index % 512) as f32 * dx[0], (index / 512) as f32 * dy[1]], dx, dy);
    let points: Vec<_> = (0..512 * 256).map(point).collect();
    let (mut blurred, mut sharp) = (vec![[0.0; 4]; points.len()], vec![[0.0; 4]; points.len()]);
    let [decode, without, with] = race([
        &mut || drop(black_box(twin(1))),
        &mut || plain.sample_grad_into(&points, &mut blurred).unwrap(),
        &mut || anisotropic.sample_grad_into(&points, &mut sharp).unwrap(),
    ]);
    let [without, with] = [without, with].map(|seconds| points.len() as f64 / seconds / 1e6);
    println!("  Bc7 {SIZE}^2 with mips: decoded in {:.1} ms", decode * 1e3);
    println!("  its gradients: {without:.1} million samples a second, {with:.2} with anisotropy");
}

fn main() {
    let mut thread_counts = vec![1, rayon::current_num_threads()];
    thread_counts.dedup();
    for threads in thread_counts {
        println!("threads: {threads}");
        ThreadPoolBuilder::new().num_threads(threads).build().unwrap().install(|| {
            rotation(512, 512);
            rotation(3840, 2160);
            resize([3840, 2160], [224, 224]);
            resize([1001, 751], [333, 250]);
            resize([640, 480], [1531, 1149]);
            rays();
            floor();
        });
    }
}
