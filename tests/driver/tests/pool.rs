//! Dropped storage leaves its memory in a pool, which neither waits nor lets one array's texels into another.

use driver_double::{intercept, record};
use test_support::{in_own_process, is_sanitized, second_context};
use texref::cudarc::driver::sys::CUresult;
use texref::prelude::*;
use texref::{Error, Result, release_caches, set_pool_limit};

use crate::rig::*;

fn allocates(calls: &[&str]) -> usize {
    let names = ["cuArray3DCreate_v2", "cuMipmappedArrayCreate", "cuMemAllocPitch_v2", "cuMemAlloc_v2"];
    calls.iter().filter(|call| names.contains(call)).count()
}

fn frees(calls: &[&str]) -> usize {
    calls
        .iter()
        .filter(|call| ["cuArrayDestroy", "cuMipmappedArrayDestroy", "cuMemFree_v2"].contains(call))
        .count()
}

#[test]
fn a_drop_waits_neither_for_its_own_work_nor_for_any_other() -> Result<()> {
    let rig = Rig::new()?;
    let mut lane = rig.lane()?;
    for (way, value) in WAYS.into_iter().zip(1..) {
        let (array, stream) = (rig.array(value)?, lane.stream.clone());
        let others = (
            CudaPitched::<i32>::zeros(&stream, [3, 2])?,
            CudaMipmappedArray::<i32, D2>::zeros(&stream, [4, 4], 3)?,
        );
        typed!(rig.kernels, hold(&stream, 200))?;
        rig.read(way, &mut lane, &array)?;
        assert_eq!(frees(&record(|| drop((array, others))).1), 0);
        assert!(!lane.is_idle(), "{way:?}");
        assert_eq!(lane.result()?, value, "{way:?}");
    }
    Ok(())
}

#[test]
fn memory_in_use_goes_only_to_its_own_stream_and_is_written_after_that_use() -> Result<()> {
    let rig = Rig::new()?;
    let (mut lane, other) = (rig.lane()?, rig.lane()?);
    for way in WAYS {
        let array = Array::from_slice(&lane.stream, [1, 1], &[7])?;
        release_caches(&rig.ctx)?;
        typed!(rig.kernels, hold(&lane.stream, 200))?;
        rig.read(way, &mut lane, &array)?;
        drop(array);
        let (elsewhere, calls) = record(|| Array::zeros(&other.stream, [1, 1]));
        assert_eq!((allocates(&calls), elsewhere.as_ref().unwrap().to_vec(&other.stream)?), (1, vec![0]));
        assert!(!lane.is_idle() || is_sanitized(), "{way:?}");
        let (successor, calls) = record(|| Array::zeros(&lane.stream, [1, 1]));
        assert_eq!((allocates(&calls), successor?.to_vec(&other.stream)?), (0, vec![0]));
        assert_eq!(lane.result()?, 7, "{way:?}");
    }
    Ok(())
}

#[test]
fn reused_memory_shows_none_of_its_old_texels() -> Result<()> {
    let rig = Rig::new()?;
    let (mut lane, stream) = (rig.lane()?, &rig.ctx.default_stream());
    for round in 0..3 {
        let (outcome, calls) = record(|| -> Result<()> {
            let mut chain = CudaMipmappedArray::<i32, D2Layered>::zeros(stream, [5, 3, 2], 3)?;
            let mut pitched = CudaPitched::<i32>::zeros(stream, [5, 3])?;
            assert_eq!(pitched.to_vec(stream)?, [0; 15]);
            pitched.fill(stream, 7)?;
            for level in 0..3 {
                assert!(chain.level(level)?.to_vec(stream)?.iter().all(|&texel| texel == 0));
                for value in [0, 7] {
                    // It reads the level's private copy, which is pooled too.
                    typed!(rig.kernels, read_layer(&lane.stream, chain.level(level)?, 1, &mut lane.out))?;
                    assert_eq!(lane.result()?, value);
                    chain.level_mut(level)?.fill(stream, 7)?;
                }
            }
            Ok(rig.ctx.synchronize()?)
        });
        outcome?;
        assert_eq!(allocates(&calls) > 0, round == 0);
    }
    Ok(())
}

#[test]
fn a_levels_copy_is_not_reused_under_a_kernel_that_reads_it() -> Result<()> {
    let rig = Rig::new()?;
    let (mut lane, other) = (rig.lane()?, rig.lane()?);
    let chain =
        CudaMipmappedArray::<i32, D2Layered>::from_levels(&other.stream, [2, 2, 2], &[&[7; 8][..], &[7; 2]])?;
    drop(Stack::object(&other.stream, chain.level(0)?)?);
    other.stream.synchronize()?;
    let view = Stack::object(&lane.stream, chain.level(0)?)?;
    rig.hold(&lane)?;
    launch!(lane.stream, rig.kernels.read_layer_function(), &view, &1, &mut lane.out)?;
    drop(chain);
    let _successor = CudaArray::<i32, D2Layered>::from_slice(&other.stream, [2, 2, 2], &[-1; 8])?;
    assert_eq!(lane.result()?, 7);
    Ok(())
}

#[test]
fn memory_whose_handle_the_program_has_had_is_freed_and_not_reused() -> Result<()> {
    let stream = &Rig::new()?.lane()?.stream;
    let (array, pitched) = (Array::zeros(stream, [1, 1])?, CudaPitched::<i32>::zeros(stream, [1, 1])?);
    let chain = CudaMipmappedArray::<i32, D2>::zeros(stream, [2, 2], 2)?;
    let _ = (array.cu_array(), pitched.cu_device_ptr(), chain.cu_mipmapped_array());
    assert_eq!(frees(&record(|| drop((array, pitched, chain))).1), 3);
    Ok(())
}

#[test]
fn the_pool_keeps_to_its_limit_whatever_the_shapes() {
    const LIMIT: usize = 48 << 20;
    in_own_process(|| {
        let ctx = texref::context(0)?;
        let (stream, free) = (&ctx.default_stream(), || ctx.mem_get_info().map(|(free, _)| free));
        drop(CudaArray::<u8, D2>::zeros(stream, [2048, 1024])?);
        set_pool_limit(&ctx, LIMIT)?;
        let shapes: [&dyn Fn(usize) -> Result<()>; 6] = [
            &|n| CudaArray::<u8, D2>::zeros(stream, [1 + n % 3, 9000 + n]).map(drop),
            &|n| CudaArray::<u8, D1>::zeros(stream, [30_000 + n]).map(drop),
            &|n| CudaArray::<u8, D2>::zeros(stream, [1025 + n, 1025]).map(drop),
            &|n| CudaArray::<u8, D3>::zeros(stream, [9, 65 + n, 33]).map(drop),
            &|n| CudaMipmappedArray::<u8, D2Layered>::zeros(stream, [9 + n, 9, 130], 3).map(drop),
            &|n| CudaPitched::<u8>::zeros(stream, [1 + n, 900]).map(drop),
        ];
        for (shape, make) in shapes.into_iter().enumerate() {
            release_caches(&ctx)?;
            let (before, mut most) = (free()?, 0);
            for n in 0..if driver_double::is_real() { 250 } else { 60 } {
                make(n)?;
                most = most.max(before.saturating_sub(free()?));
            }
            // texref can only estimate the driver's padding.
            assert!(0 < most && most <= LIMIT * 3 / 2, "shape {shape} took {most} bytes");
        }
        set_pool_limit(&ctx, 0)?;
        let array = Array::zeros(stream, [1, 1])?;
        assert_eq!(frees(&record(|| drop(array)).1), 1);
        Ok(())
    });
}

#[test]
fn a_lack_of_memory_empties_every_pool_on_the_device_before_it_is_reported() -> Result<()> {
    let (rig, second) = (Rig::new()?, second_context());
    let stream = &rig.ctx.default_stream();
    set_pool_limit(&second, 1 << 20)?;
    for refusals in [1, 2] {
        release_caches(&rig.ctx)?;
        drop((rig.array(1)?, Array::from_slice(&second.default_stream(), [1, 1], &[1])?));
        let (mut refused, mut freed) = (0, 0);
        let refuse = |name| {
            freed += frees(&[name]);
            refused += allocates(&[name]);
            (allocates(&[name]) == 1 && refused <= refusals).then_some(CUresult::CUDA_ERROR_OUT_OF_MEMORY)
        };
        let made = intercept(refuse, || Array::from_slice(stream, [2, 1], &[3, 4]));
        assert_eq!(freed, 2);
        match made {
            Ok(array) => assert_eq!((refusals, array.to_vec(stream)?), (1, vec![3, 4])),
            Err(error) => assert!(refusals == 2 && matches!(error, Error::OutOfMemory { .. }), "{error}"),
        }
    }
    Ok(())
}

#[test]
fn the_first_large_fill_of_a_texel_type_waits_for_no_stream() {
    in_own_process(|| {
        let rig = Rig::new()?;
        let (lane, _loaded) = (rig.lane()?, Array::zeros(&rig.ctx.default_stream(), [1, 1])?);
        typed!(rig.kernels, hold(&lane.stream, 1000))?;
        let array = CudaArray::<u16, D2>::zeros(&lane.stream, [1024, 1024])?;
        assert!(!lane.is_idle() || is_sanitized());
        assert!(array.to_vec(&lane.stream)?.iter().all(|&texel| texel == 0));
        Ok(())
    });
}
