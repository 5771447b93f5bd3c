//! Large pageable copies, which pass through pinned memory.

use std::sync::Arc;
use std::thread;
use std::time::Duration;

use rustix::thread::{CpuSet, sched_getaffinity, sched_setaffinity};
use test_support::{
    assert_same_bits, begin_capture, end_capture, gpu, in_own_process, indices, noise, second_context,
    size_of_extent,
};
use texref::prelude::*;
use texref::{ArrayShape, Result};

use super::read_by_driver;
use crate::rig::brake;

fn round_trip<T: Texel, S: ArrayShape>(stream: &Arc<CudaStream>, extent: S::Extent) -> Result<()> {
    let texels = noise::<T>(size_of_extent(S::KIND, extent.as_ref()).iter().product());
    let array = CudaArray::<T, S>::from_slice(stream, extent, &texels)?;
    assert_same_bits(&read_by_driver(stream, &array)?, &texels, ("upload", &array));
    assert_same_bits(&array.to_vec(stream)?, &texels, ("download", &array));
    Ok(())
}

/// The copy's worker threads, which exist only while a context has a stager.
fn workers() -> usize {
    let names = std::fs::read_dir("/proc/self/task")
        .unwrap()
        .map(|task| std::fs::read(task.unwrap().path().join("comm")));
    names.flatten().filter(|name| name == b"texref-copy\n").count()
}

#[test]
fn every_shape_and_texel_size_arrives() -> Result<()> {
    let stream = &gpu();
    round_trip::<[f32; 4], D1>(stream, [131_072])?;
    round_trip::<u8, D2>(stream, [7001, 3001])?;
    round_trip::<[u32; 4], D2>(stream, [100_003, 3])?;
    round_trip::<u16, D3>(stream, [129, 67, 259])?;
    round_trip::<f32, D3>(stream, [1025, 513, 3])?;
    round_trip::<[f32; 2], D1Layered>(stream, [1001, 601])?;
    round_trip::<[u8; 2], D2Layered>(stream, [333, 555, 17])?;
    round_trip::<[u8; 4], Cube>(stream, [515])?;
    round_trip::<f16, CubeLayered>(stream, [101, 43])?;

    let blocks = noise::<Bc1>(1025 * 513);
    let compressed = CudaArray::<Bc1, D2>::from_slice(stream, [4100, 2052], &blocks)?;
    assert_same_bits(&compressed.to_vec(stream)?, &blocks, "blocks");
    let texels = noise::<f32>(1921 * 1081);
    let pitched = CudaPitched::from_slice(stream, [1921, 1081], &texels)?;
    assert_same_bits(&read_by_driver(stream, &pitched)?, &texels, "pitched upload");
    assert_same_bits(&pitched.to_vec(stream)?, &texels, "pitched download");
    Ok(())
}

#[test]
fn small_copies_of_uneven_rows_arrive() -> Result<()> {
    let stream = &gpu();
    round_trip::<u8, D3>(stream, [1, 1, 4])?;
    round_trip::<u8, D3>(stream, [33, 31, 17])?;
    round_trip::<u16, D1Layered>(stream, [3, 2048])?;
    round_trip::<u8, D2>(stream, [1, 40_000])?;
    round_trip::<f32, Cube>(stream, [5])?;
    round_trip::<[u8; 4], D2>(stream, [643, 301])
}

#[test]
fn the_workers_have_the_cores_of_the_thread_that_is_copying() {
    in_own_process(|| {
        let (stream, all) = (&gpu(), sched_getaffinity(None).unwrap());
        let mut one = CpuSet::new();
        one.set((0..CpuSet::MAX_CPU).find(|&core| all.is_set(core)).unwrap());
        sched_setaffinity(None, &one).unwrap();
        round_trip::<f32, D2>(stream, [1024, 1024])?;
        assert_eq!(workers(), 0);
        sched_setaffinity(None, &all).unwrap();
        round_trip::<f32, D2>(stream, [1024, 1024])?;
        let expected = (thread::available_parallelism().unwrap().get() - 1).min(8);
        // A thread takes its name once it runs.
        let started =
            (0..500).map(|_| thread::sleep(Duration::from_millis(10))).any(|()| workers() == expected);
        assert!(started, "{} workers, not {expected}", workers());
        Ok(())
    });
}

#[test]
fn regions_and_strides_leave_the_rest_alone() -> Result<()> {
    let stream = &gpu();
    let (whole, origin, size, padded) = ([301, 203, 41], [7, 5, 3], [283, 191, 37], [290, 200, 37]);
    let (row, slice) = (Pitch::Texels(padded[0]), Pitch::Texels(padded[0] * padded[1]));
    let (mut expected, source) =
        (noise::<u16>(whole.iter().product()), noise::<u16>(padded.iter().product()));
    let mut array = CudaArray::<u16, D3>::from_slice(stream, whole, &expected)?;
    array.region_mut(origin, size)?.copy_from(stream, &Strided::new(&source, row).with_slice_pitch(slice))?;
    let (mut target, mut expected_target) = (vec![1; source.len()], vec![1; source.len()]);
    array
        .region(origin, size)?
        .copy_to(stream, &mut Strided::new(&mut target, row).with_slice_pitch(slice))?;
    for (stored, host) in indices(whole, origin, size).zip(indices(padded, [0; 3], size)) {
        (expected[stored], expected_target[host]) = (source[host], source[host]);
    }
    assert_same_bits(&read_by_driver(stream, &array)?, &expected, "upload");
    assert_same_bits(&target, &expected_target, "download");
    Ok(())
}

#[test]
fn copies_wait_for_slow_streams() -> Result<()> {
    let stream = &gpu();
    let (slow, hold) = (stream.context().new_stream()?, brake(stream.context())?);
    let mut array = CudaArray::<u32, D2>::zeros(stream, [2048, 1024])?;
    let mut snapshot = CudaArray::<u32, D2>::zeros(stream, [2048, 1024])?;
    for (value, copier) in [(1, stream), (2, &slow), (3, &stream.context().per_thread_stream())] {
        hold(&slow)?;
        array.fill(&slow, value)?;
        assert!(array.to_vec(copier)?.iter().all(|&texel| texel == value));
        hold(&slow)?;
        snapshot.copy_from(&slow, &array)?;
        array.copy_from(copier, &vec![9; 2048 * 1024])?;
        assert!(snapshot.to_vec(copier)?.iter().all(|&texel| texel == value));
        assert!(read_by_driver(&slow, &array)?.iter().all(|&texel| texel == 9));
    }
    Ok(())
}

#[test]
fn more_threads_than_stagers_all_get_their_own_texels() -> Result<()> {
    let first = &gpu();
    let work = || -> Result<()> {
        let (stream, mut texels) = (first.context().new_stream()?, noise::<u32>(2049 * 2047));
        let mut array = CudaArray::<u32, D2>::zeros(&stream, [2049, 2047])?;
        for _ in 0..6 {
            texels.rotate_left(1);
            array.copy_from(&stream, &texels)?;
            assert!(array.to_vec(&stream)? == texels);
        }
        Ok(())
    };
    thread::scope(|scope| {
        [(); 7].map(|()| scope.spawn(work)).into_iter().try_for_each(|thread| thread.join().unwrap())
    })?;
    let (first, second) = rayon::join(work, work);
    first.and(second)
}

#[test]
fn a_large_copy_starts_workers_and_releasing_the_caches_ends_them() -> Result<()> {
    let settled = || {
        thread::sleep(std::time::Duration::from_millis(100));
        workers()
    };
    let (stream, texels) = (second_context().new_stream()?, noise::<f32>(1920 * 1080));
    let mut array = CudaArray::<f32, D2>::zeros(&stream, [1920, 1080])?;
    let before = settled();
    array.copy_from(&stream, &texels)?;
    assert!(settled() > before);
    texref::release_caches(stream.context())?;
    assert_eq!(settled(), before);
    assert_same_bits(&array.to_vec(&stream)?, &texels, "after the release");
    texref::release_caches(stream.context())
}

#[test]
fn first_uses_leave_a_capture_on_another_stream_valid() -> Result<()> {
    let context = second_context();
    let (capturing, other, hold) = (context.new_stream()?, context.new_stream()?, brake(&context)?);
    begin_capture(&capturing)?;
    hold(&capturing)?;
    let meanwhile = || {
        let stream = &other;
        round_trip::<f32, D2>(stream, [1920, 1080])?;
        CudaMipmappedArray::<[u8; 4], D2>::zeros(stream, [1024, 1024], Levels::Full)?.generate_mipmaps(stream)
    };
    let outcome = meanwhile().and(texref::release_caches(&context));
    let graph = end_capture(&capturing);
    outcome?;
    graph?.expect("the capture has a launch").launch()?;
    Ok(capturing.synchronize()?)
}

#[test]
fn a_stream_of_another_context_copies_too() -> Result<()> {
    let (home, texels) = (second_context().new_stream()?, noise::<f32>(1920 * 1080));
    let mut array = CudaArray::<f32, D2>::zeros(&home, [1920, 1080])?;
    array.copy_from(&gpu(), &texels)?;
    assert_same_bits(&read_by_driver(&home, &array)?, &texels, "upload");
    assert_same_bits(&array.to_vec(&gpu())?, &texels, "download");
    texref::release_caches(home.context())
}
