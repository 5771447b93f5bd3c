//! The order of an external image's uses, and its drop.

use std::mem;
use std::sync::mpsc;

use driver_double::graphics::{import_of, is_imported};
use driver_double::{failing, intercept, record};
use texref::Error;
use texref::cudarc::driver::sys::{self, CUresult, CUstreamCaptureMode};
use texref::graphics::ExportedImage;
use texref::prelude::*;

use super::{Vulkan, exported, simulated};
use crate::rig::{Cell, Lane, Rig, Target, launch, typed};

/// What a lane other than the acquiring one reads of a texel that Vulkan writes late.
fn read_after_vulkan(rig: &Rig) -> texref::Result<i32> {
    let (vulkan, acquiring, mut reading) = (Vulkan::new(rig)?, rig.lane()?, rig.lane()?);
    let mut image = vulkan.cell(rig)?;
    let acquired = image.acquire(&acquiring.stream, vulkan.write(0, 7))?;
    typed!(rig.kernels, read_object(&reading.stream, &acquired, &mut reading.out))?;
    let texel = reading.result()?;
    vulkan.read(1);
    Ok(texel)
}

#[test]
fn a_use_on_any_stream_waits_for_vulkan_through_the_semaphore() {
    simulated(|rig| {
        assert_eq!(read_after_vulkan(rig)?, 7);
        let unordered =
            failing("cuWaitExternalSemaphoresAsync", CUresult::CUDA_SUCCESS, || read_after_vulkan(rig));
        assert_ne!(unordered?, 7);
        Ok(())
    });
}

#[test]
fn the_release_follows_writes_and_reads_on_every_stream() {
    simulated(|rig| {
        let (vulkan, acquiring, writing, mut reading) =
            (Vulkan::new(rig)?, rig.lane()?, rig.lane()?, rig.lane()?);
        let mut image = vulkan.cell(rig)?;

        let mut acquired = image.acquire(&acquiring.stream, 0)?;
        rig.hold(&writing)?;
        let view = Target::object(&writing.stream, &mut acquired)?;
        launch!(writing.stream, rig.kernels.write_object_function(), &view, &5)?;
        drop(acquired);
        assert_eq!(vulkan.read(image.release()?), 5);

        let acquired = image.acquire(&acquiring.stream, 1)?;
        rig.hold(&reading)?;
        let view = Cell::object(&reading.stream, &acquired)?;
        launch!(reading.stream, rig.kernels.read_object_function(), &view, &mut reading.out)?;
        mem::forget(view);
        acquired.release()?;
        assert_eq!(vulkan.read(vulkan.write(image.release()?, 6)), 6);
        assert_eq!(reading.result()?, 5);
        Ok(())
    });
}

#[test]
fn frames_alternate_while_the_host_never_waits() {
    simulated(|rig| {
        let (vulkan, lanes) = (Vulkan::new(rig)?, [rig.lane()?, rig.lane()?]);
        let mut image = vulkan.cell(rig)?;
        let mut seen = Vec::from_iter((0..20).map(|_| rig.lane().unwrap()));
        let (queued, calls) = record(|| {
            (0..).zip(&mut seen).try_for_each(|(frame, Lane { stream, out })| {
                let written = vulkan.write(image.release()?, frame);
                let mut acquired = image.acquire(&lanes[frame as usize % 2].stream, written)?;
                typed!(rig.kernels, read_object(stream, &acquired, out))?;
                typed!(rig.kernels, write_object(&lanes[0].stream, &mut acquired, -frame))
            })
        });
        queued?;
        assert_eq!(calls.iter().find(|call| call.contains("Synchronize")), None);
        assert!(!seen[0].is_idle());
        assert_eq!(vulkan.read(image.release()?), -19);
        assert_eq!(seen.iter().map(Lane::result).collect::<Result<Vec<_>, _>>()?, Vec::from_iter(0..20));
        Ok(())
    });
}

/// The double ends the program at a wait that nothing is to signal.
#[test]
fn a_forgotten_guard_is_released_by_release_by_acquire_and_by_the_drop() {
    simulated(|rig| {
        let (vulkan, lane, (submit, submitted)) = (Vulkan::new(rig)?, rig.lane()?, mpsc::channel());
        let mut image = vulkan.cell(rig)?;
        image.on_release(move |value| submit.send(value).unwrap());

        let mut acquired = image.acquire(&lane.stream, 0)?;
        rig.hold(&lane)?;
        typed!(rig.kernels, write_object(&lane.stream, &mut acquired, 3))?;
        mem::forget(acquired);
        assert_eq!((image.release()?, image.release()?, vulkan.read(1)), (1, 1, 3));

        mem::forget(image.acquire(&lane.stream, 1)?);
        mem::forget(image.acquire(&lane.stream, 2)?);
        drop(image);
        vulkan.queue.wait(&vulkan.semaphore, 3);
        assert_eq!(Vec::from_iter(submitted), [1, 2, 3]);
        Ok(())
    });
}

#[test]
fn a_release_that_fails_is_reported_and_made_later() {
    simulated(|rig| {
        let (vulkan, lane) = (Vulkan::new(rig)?, rig.lane()?);
        let mut image = vulkan.cell(rig)?;
        let mut acquired = image.acquire(&lane.stream, 0)?;
        typed!(rig.kernels, write_object(&lane.stream, &mut acquired, 3))?;
        let code = CUresult::CUDA_ERROR_OUT_OF_MEMORY;
        let refusal = failing("cuSignalExternalSemaphoresAsync", code, || acquired.release());
        assert_eq!(refusal, Err(Error::Driver { call: "cuSignalExternalSemaphoresAsync", code }));
        assert_eq!(vulkan.read(image.release()?), 3);
        Ok(())
    });
}

#[test]
fn a_capturing_stream_is_refused_and_its_capture_stays_valid() {
    simulated(|rig| {
        let (vulkan, Lane { stream, .. }) = (Vulkan::new(rig)?, &rig.lane()?);
        let (mut image, semaphore) = (vulkan.cell(rig)?, vulkan.semaphore(rig)?);
        let acquired = image.acquire(stream, 0)?;
        stream.begin_capture(CUstreamCaptureMode::CU_STREAM_CAPTURE_MODE_THREAD_LOCAL)?;
        drop(acquired);
        assert_eq!(image.release(), Err(Error::Capturing));
        assert_eq!(image.acquire(stream, 1).err(), Some(Error::Capturing));
        assert_eq!(
            [semaphore.wait(stream, 0), semaphore.signal(stream, 9)],
            [const { Err(Error::Capturing) }; 2]
        );
        drop(Vulkan::new(rig)?.cell(rig)?);
        // SAFETY: the stream is alive.
        unsafe { texref::cudarc::driver::result::stream::end_capture(stream.cu_stream()) }?;
        assert_eq!(image.release()?, 1);
        Ok(())
    });
}

#[test]
fn a_drop_does_not_wait_and_the_imports_outlast_their_work() {
    simulated(|rig| {
        let (vulkan, mut lane) = (Vulkan::new(rig)?, rig.lane()?);
        let mut image = vulkan.cell(rig)?;
        let acquired = image.acquire(&lane.stream, vulkan.write(0, 7))?;
        typed!(rig.kernels, read_object(&lane.stream, &acquired, &mut lane.out))?;
        drop(acquired);
        let ((), calls) = record(|| drop(image));
        assert_eq!(calls.iter().find(|call| call.contains("Synchronize") || call.contains("Destroy")), None);
        assert_eq!(lane.result()?, 7);
        texref::release_caches(&rig.ctx)?;
        assert!(!is_imported(&vulkan.memory) && !is_imported(&vulkan.semaphore));
        Ok(())
    });
}

#[test]
fn a_semaphore_alone_orders_a_stream_both_ways() {
    simulated(|rig| {
        let (vulkan, mut lane) = (Vulkan::new(rig)?, rig.lane()?);
        let semaphore = vulkan.semaphore(rig)?;
        vulkan.queue.hold();
        vulkan.queue.signal(&vulkan.semaphore, 4);
        semaphore.wait(&lane.stream, 4)?;
        typed!(rig.kernels, store(&lane.stream, &mut lane.out, 1))?;
        semaphore.signal(&lane.stream, 5)?;
        assert!(!lane.is_idle());
        drop(semaphore);
        vulkan.queue.wait(&vulkan.semaphore, 5);
        assert_eq!(lane.result()?, 1);
        Ok(())
    });
}

#[test]
fn the_driver_is_told_how_the_image_was_made() {
    simulated(|rig| {
        let vulkan = Vulkan::new(rig)?;
        let attachment = ExportedImage { levels: 3, is_color_attachment: true, ..exported([4]) };
        drop(vulkan.import::<i32, Cube, LoadStore>(rig, &attachment)?);
        let import = import_of(&vulkan.memory);
        let flags =
            sys::CUDA_ARRAY3D_CUBEMAP | sys::CUDA_ARRAY3D_SURFACE_LDST | sys::CUDA_ARRAY3D_COLOR_ATTACHMENT;
        assert_eq!((import.flags, import.image.numLevels), (sys::CUDA_EXTERNAL_MEMORY_DEDICATED, 3));
        assert_eq!((import.image.arrayDesc.Depth, import.image.arrayDesc.Flags), (6, flags));

        let suballocated = ExportedImage { is_dedicated: false, offset: 1024, ..exported([4, 4]) };
        drop(vulkan.import::<i32, D2, Sampled>(rig, &suballocated)?);
        let import = import_of(&vulkan.memory);
        assert_eq!((import.flags, import.image.offset, import.image.arrayDesc.Flags), (0, 1024, 0));
        Ok(())
    });
}

#[test]
fn the_guard_serves_as_an_array_and_lends_the_chain() {
    simulated(|rig| {
        let (vulkan, mut lane) = (Vulkan::new(rig)?, rig.lane()?);
        let mut image =
            vulkan.import::<i32, D2, LoadStore>(rig, &ExportedImage { levels: 2, ..exported([2, 2]) })?;
        let (mut acquired, stream) = (image.acquire(&lane.stream, 0)?, &lane.stream);
        CudaArray::<i32, D2>::from_slice(stream, [2, 2], &[1, 2, 3, 4])?.copy_to(stream, &mut acquired)?;
        let (large, small) = acquired.split_levels(0, 1)?;
        small.copy_from(stream, &large.region([1, 1], [1, 1])?)?;
        assert_eq!(
            CudaArray::<i32, D2>::from_slice(stream, [2, 2], &acquired)?.to_vec(stream)?,
            [1, 2, 3, 4]
        );
        assert_eq!(acquired.mip_chain().level(1)?.to_vec(stream)?, [4]);
        typed!(rig.kernels, read_chain(stream, acquired.mip_chain(), &mut lane.out))?;
        assert_eq!(lane.result()?, 1);
        Ok(())
    });
}

#[test]
fn no_failure_of_the_driver_leaves_an_import_behind() {
    simulated(|rig| {
        let vulkan = Vulkan::new(rig)?;
        drop(vulkan.cell(rig)?);
        let (image, calls) = record(|| vulkan.cell(rig));
        drop(image?);
        let is_fallible = |call: &str| !call.contains("CaptureMode");
        for failed in 0..calls.into_iter().filter(|call| is_fallible(call)).count() {
            let mut positions = 0..;
            let fail = |call| {
                (is_fallible(call) && positions.next() == Some(failed))
                    .then_some(CUresult::CUDA_ERROR_OUT_OF_MEMORY)
            };
            assert!(intercept(fail, || vulkan.cell(rig)).is_err(), "call {failed}");
            assert!(!is_imported(&vulkan.memory) && !is_imported(&vulkan.semaphore), "call {failed}");
        }
        Ok(())
    });
}
