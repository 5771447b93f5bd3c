//! Copies that meet a fault of the driver, or a device that lacks something, and still arrive.

use std::sync::Arc;

use driver_double::{failing, intercept, record};
use test_support::{distinct, gpu, second_context};
use texref::cudarc::driver::sys::CUresult::*;
use texref::prelude::*;
use texref::{Error, Result};

/// Runs `check` in a context that texref has not seen, with a stream for storage and one for slices: once where all
/// is well, once with no built-in kernel, and once with the slices in another context.
fn on_each_device(check: impl Fn(&Arc<CudaStream>, &Arc<CudaStream>) -> Result<()>) -> Result<()> {
    let [usual, no_compiler] = [(); 2].map(|()| second_context().default_stream());
    check(&usual, &usual)?;
    failing("cuModuleLoadData", CUDA_ERROR_JIT_COMPILATION_DISABLED, || check(&no_compiler, &no_compiler))?;
    check(&usual, &gpu())?;
    [usual, no_compiler].iter().try_for_each(|stream| texref::release_caches(stream.context()))
}

#[test]
fn a_region_at_the_end_of_long_rows_changes_nothing_else() -> Result<()> {
    on_each_device(|stream, _| {
        let (mut expected, texels) = (distinct::<u16>(32767 * 16, 0), distinct::<u16>(5 * 16, 1));
        let mut chain = CudaMipmappedArray::<u16, D2>::from_levels(stream, [32767, 16], &[&expected])?;
        chain.level_mut(0)?.region_mut([32416, 0], [5, 16])?.copy_from(stream, &texels)?;
        for (row, part) in expected.chunks_mut(32767).zip(texels.chunks(5)) {
            row[32416..][..5].copy_from_slice(part);
        }
        assert!(chain.level(0)?.to_vec(stream)? == expected);
        Ok(())
    })
}

#[test]
fn long_misaligned_rows_reach_a_slice() -> Result<()> {
    on_each_device(|stream, slices| {
        let texels = distinct::<u8>(40001 * 4, 0);
        let mut targets = [slices.alloc_zeros::<u8>(texels.len())?, slices.alloc_zeros(texels.len() / 2)?];
        CudaArray::<u8, D2>::from_slice(stream, [40001, 4], &texels)?.copy_to(stream, &mut targets[0])?;
        CudaArray::<u8, D1>::from_slice(stream, [80002], &texels[..80002])?
            .copy_to(stream, &mut targets[1])?;
        for target in targets {
            assert!(slices.clone_dtoh(&target)? == texels[..target.len()]);
        }
        Ok(())
    })
}

#[test]
fn the_layers_of_a_1d_array_keep_to_the_slice_pitch() -> Result<()> {
    on_each_device(|stream, slices| {
        let padded = [1_u8, 2, 0, 0, 3, 4, 0, 0, 5, 6];
        let (source, mut target) = (slices.clone_htod(&padded)?, slices.alloc_zeros::<u8>(10)?);
        let (row, slice) = (Pitch::Texels(2), Pitch::Texels(4));
        let source = Strided::new(&source, row).with_slice_pitch(slice);
        let array = CudaArray::<u8, D1Layered>::from_slice(stream, [2, 3], &source)?;
        assert_eq!(array.to_vec(stream)?, [1, 2, 3, 4, 5, 6]);
        array.copy_to(stream, &mut Strided::new(&mut target, row).with_slice_pitch(slice))?;
        assert_eq!(slices.clone_dtoh(&target)?, padded);
        Ok(())
    })
}

#[test]
#[ignore = "needs a GPU"]
fn a_box_far_along_a_level_of_a_cube_goes_each_way() -> Result<()> {
    on_each_device(|stream, slices| {
        let mut chain = CudaMipmappedArray::<[u32; 4], Cube>::zeros(stream, [4100], 1)?;
        let (level, texels) = (chain.level_mut(0)?, distinct::<[u32; 4]>(3 * 2, 0));
        level.region_mut([4096, 7, 2], [3, 1, 2])?.copy_from(stream, &texels)?;
        let mut rows = slices.alloc_zeros::<[u32; 4]>(2 * 4100)?;
        level.region([0, 7, 2], [4100, 1, 2])?.copy_to(stream, &mut rows)?;
        let expected = texels.chunks(3).flat_map(|part| [&[[0; 4]; 4096], part, &[[0; 4]]].concat());
        assert!(slices.clone_dtoh(&rows)?.into_iter().eq(expected));
        assert_eq!(level.region([4096, 7, 2], [3, 1, 2])?.to_vec(stream)?, texels);
        Ok(())
    })
}

/// Fills and copies of 2 MiB, each of which would load a kernel, try wide accesses or pin memory.
fn large_work(stream: &Arc<CudaStream>, array: &mut CudaArray<[u8; 4], D2>) -> Result<()> {
    let texels = distinct::<[u8; 4]>(1024 * 512, 0);
    array.fill(stream, [1, 2, 3, 4])?;
    assert!(array.to_vec(stream)?.iter().all(|&texel| texel == [1, 2, 3, 4]));
    array.copy_from(stream, &stream.clone_htod(&texels)?)?;
    let mut pixels = stream.alloc_zeros::<[u8; 3]>(texels.len())?;
    array.copy_to_rgb(stream, &mut pixels)?;
    array.copy_from_rgb(stream, &pixels)?;
    assert!(array.to_vec(stream)?.into_iter().eq(texels.iter().map(|&[r, g, b, _]| [r, g, b, 255])));
    Ok(())
}

#[test]
fn the_driver_does_what_the_built_in_kernel_cannot() -> Result<()> {
    for (function, code) in [
        ("cuModuleLoadData", CUDA_ERROR_INVALID_PTX),
        ("cuModuleLoadData", CUDA_ERROR_UNSUPPORTED_PTX_VERSION),
        ("cuModuleLoadData", CUDA_ERROR_OUT_OF_MEMORY),
        ("cuModuleGetFunction", CUDA_ERROR_OUT_OF_MEMORY),
        ("cuMemAlloc_v2", CUDA_ERROR_OUT_OF_MEMORY),
        ("cuMemHostAlloc", CUDA_ERROR_OUT_OF_MEMORY),
    ] {
        let stream = &second_context().default_stream();
        let mut array = failing(function, code, || {
            let mut array = CudaArray::zeros(stream, [1024, 512])?;
            assert!(array.to_vec(stream)?.iter().all(|&texel| texel == [0; 4]));
            large_work(stream, &mut array).map(|()| array)
        })?;
        // A lack of memory passes.
        let (done, calls) = record(|| large_work(stream, &mut array));
        assert_eq!(calls.contains(&"cuLaunchKernel"), code == CUDA_ERROR_OUT_OF_MEMORY);
        assert_eq!(calls.contains(&function), code == CUDA_ERROR_OUT_OF_MEMORY, "{function}");
        done.and(texref::release_caches(stream.context()))?;
    }
    Ok(())
}

#[test]
fn a_device_that_fails_the_trial_of_wide_accesses_leaves_large_copies_to_the_driver() -> Result<()> {
    let stream = &second_context().default_stream();
    let writes_nothing = |call| (call == "cuLaunchKernel").then_some(CUDA_SUCCESS);
    let mut array = intercept(writes_nothing, || CudaArray::zeros(stream, [1024, 512]))?;
    large_work(stream, &mut array)?;
    let slice = stream.alloc_zeros::<[u8; 4]>(1024 * 512)?;
    let (copied, calls) = record(|| array.copy_from(stream, &slice));
    assert!(!calls.contains(&"cuLaunchKernel"));
    copied.and(texref::release_caches(stream.context()))
}

#[test]
fn a_route_does_not_depend_on_what_ran_before() -> Result<()> {
    let stream = &second_context().default_stream();
    let (texels, mut slice) = (vec![7_u32; 1024 * 512], stream.alloc_zeros::<u32>(64)?);
    let mut routes = || {
        let (array, upload) = record(|| CudaArray::<u32, D2>::from_slice(stream, [1024, 512], &texels));
        let (copied, to_slice) = record(|| array?.region([0, 0], [8, 8])?.copy_to(stream, &mut slice));
        // Only a staged upload follows its progress by events.
        copied.map(|()| (upload.contains(&"cuEventRecord"), to_slice.contains(&"cuLaunchKernel")))
    };
    assert_eq!([routes()?, routes()?], [(true, true); 2]);
    texref::release_caches(stream.context())
}

#[test]
fn levels_that_no_kernel_can_make_are_a_clear_error() -> Result<()> {
    let stream = &second_context().default_stream();
    let generated = failing("cuModuleLoadData", CUDA_ERROR_JIT_COMPILATION_DISABLED, || {
        CudaMipmappedArray::<f32, D2>::zeros(stream, [4, 4], Levels::Full)?.generate_mipmaps(stream)
    });
    let error: Error = generated.unwrap_err();
    assert!(error.to_string().contains("upload each level with `from_levels`"), "{error}");
    Ok(())
}
