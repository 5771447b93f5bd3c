//! What an import or an acquisition refuses, and in which words.

use std::fs::{self, File};
use std::os::fd::AsRawFd;

use driver_double::graphics::{self, UUID};
use texref::Error;
use texref::graphics::{ExportedImage, ExternalImage, ExternalSemaphore, SharingError, device_uuid};
use texref::prelude::*;

use super::{Vulkan, exported, simulated};

const R8G8B8_UNORM: i32 = 23;
const R8G8B8A8_SRGB: i32 = 43;
const B8G8R8A8_UNORM: i32 = 44;

#[track_caller]
fn assert_says<T>(result: texref::Result<T>, words: &str) {
    let message = result.err().expect("it was accepted").to_string();
    assert!(message.contains(words), "{message}");
}

#[test]
fn another_gpu_is_named_beside_the_contexts() {
    simulated(|rig| {
        let (vulkan, other) = (Vulkan::new(rig)?, std::array::from_fn(|index| index as u8));
        assert_eq!(device_uuid(&rig.ctx)?, UUID);
        let words = "runs on GPU-00010203-0405-0607-0809-0a0b0c0d0e0f, but the CUDA context on GPU-61207369-";
        let elsewhere = ExportedImage { device_uuid: other, ..exported([1, 1]) };
        assert_says(vulkan.import::<i32, D2, Sampled>(rig, &elsewhere), words);
        // SAFETY: it is a timeline.
        assert_says(unsafe { ExternalSemaphore::import(&rig.ctx, &vulkan.semaphore, other) }, words);
        Ok(())
    });
}

#[test]
fn a_description_that_cannot_be_right_is_refused() {
    simulated(|rig| {
        let (vulkan, right) = (Vulkan::new(rig)?, exported([8, 8]));
        let suballocated = ExportedImage { is_dedicated: false, ..right };
        for (wrong, words) in [
            (
                ExportedImage { extent: [64, 64], ..right },
                "at least 16384 bytes from offset 0, but its memory has 4096",
            ),
            (ExportedImage { extent: [32, 32], levels: 2, ..right }, "at least 5120 bytes"),
            (
                ExportedImage { offset: u64::MAX, ..suballocated },
                "at least 256 bytes from offset 18446744073709551615",
            ),
            (
                ExportedImage { extent: [32, 32], ..right },
                "cannot place this image at offset 0 of its 4096 bytes",
            ),
            (ExportedImage { offset: 512, ..right }, "offset 0 of dedicated memory, not 512"),
            (ExportedImage { extent: [8, 0], ..right }, "the height is 0"),
            (ExportedImage { extent: [usize::MAX, 8], ..right }, "but the limit is"),
            (ExportedImage { levels: 0, ..right }, "1 to 4 mip levels, not 0"),
            (ExportedImage { levels: 5, ..right }, "1 to 4 mip levels, not 5"),
            (ExportedImage { format: R8G8B8_UNORM, ..right }, "no texel type for the VkFormat 23"),
            (
                ExportedImage { format: R8G8B8A8_SRGB, ..right },
                "holds `[u8; 4]` texels, but its Rust type says `i32`",
            ),
        ] {
            assert_says(vulkan.import::<i32, D2, Sampled>(rig, &wrong), words);
            assert!(!graphics::is_imported(&vulkan.memory) && !graphics::is_imported(&vulkan.semaphore));
        }
        vulkan.import::<i32, D2, Sampled>(rig, &right).map(drop)
    });
}

#[test]
fn a_bad_descriptor_is_refused_and_neither_closed_nor_leaked() {
    simulated(|rig| {
        let (vulkan, file) = (Vulkan::new(rig)?, File::open("/dev/zero").unwrap());
        let path = fs::read_link(format!("/proc/self/fd/{}", file.as_raw_fd())).unwrap();
        // SAFETY: it is no semaphore's.
        assert_says(
            unsafe { ExternalSemaphore::import(&rig.ctx, &file, UUID) },
            "export a timeline `VkSemaphore`",
        );
        // SAFETY: it is no memory's.
        let image =
            unsafe { ExternalImage::<i32, D2>::import(&file, &exported([1, 1]), vulkan.semaphore(rig)?) };
        assert_says(image, "as 4096 bytes of memory (CUDA_ERROR_UNKNOWN); export a `VkDeviceMemory`");
        let open =
            fs::read_dir("/proc/self/fd").unwrap().filter_map(|entry| fs::read_link(entry.ok()?.path()).ok());
        assert_eq!(open.filter(|target| *target == path).count(), 1);
        Ok(())
    });
}

#[test]
fn each_order_of_colours_is_acquired_only_as_what_it_is() {
    simulated(|rig| {
        let ([blue_first, red_first], stream) =
            ([Vulkan::new(rig)?, Vulkan::new(rig)?], &rig.ctx.new_stream()?);
        let of = |format| ExportedImage { format, ..exported([1, 1]) };
        let mut bgra = blue_first.import::<[u8; 4], D2, Sampled>(rig, &of(B8G8R8A8_UNORM))?;
        let mut rgba = red_first.import::<[u8; 4], D2, Sampled>(rig, &of(R8G8B8A8_SRGB))?;
        assert_eq!(bgra.acquire(stream, 0).err(), Some(SharingError::Bgra.into()));
        assert_eq!(rgba.acquire_bgra(stream, 0).err(), Some(SharingError::NotBgra.into()));
        let written = blue_first.write(0, i32::from_ne_bytes([1, 2, 3, 4]));
        assert_eq!(bgra.acquire_bgra(stream, written)?.to_vec(stream)?, [[1, 2, 3, 4]]);
        Ok(())
    });
}

#[test]
fn a_dyn_image_has_the_exported_format_if_it_reads_as_its_value() {
    simulated(|rig| {
        let (vulkan, stream) = (Vulkan::new(rig)?, &rig.ctx.new_stream()?);
        let srgb = ExportedImage { format: R8G8B8A8_SRGB, ..exported([1, 1]) };
        assert!(matches!(vulkan.import::<Dyn<f32>, D2, Sampled>(rig, &srgb), Err(Error::DynMismatch { .. })));
        let mut image = vulkan.import::<Dyn<[f32; 4]>, D2, Sampled>(rig, &srgb)?;
        assert_eq!(image.acquire(stream, 0)?.format().to_string(), "sRGB [u8; 4]");
        Ok(())
    });
}

#[test]
fn a_value_that_has_passed_and_a_stream_of_another_context_are_refused() {
    simulated(|rig| {
        let (vulkan, stream) = (Vulkan::new(rig)?, &rig.ctx.new_stream()?);
        let mut image = vulkan.cell(rig)?;
        drop(image.acquire(stream, vulkan.write(0, 7))?);
        assert_says(
            image.acquire(stream, 1),
            "value 1; have the graphics API signal a value after the last release's 2",
        );
        assert_says(image.acquire(stream, u64::MAX), "below `u64::MAX`");
        let other = test_support::second_context().default_stream();
        assert_eq!(image.acquire(&other, 2).err(), Some(Error::ContextMismatch { part: "semaphore" }));
        assert_eq!(vulkan.semaphore(rig)?.wait(&other, 2), Err(Error::ContextMismatch { part: "semaphore" }));
        assert_eq!(image.acquire(stream, 2)?.to_vec(stream)?, [7]);
        Ok(())
    });
}
