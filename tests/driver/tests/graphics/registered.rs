//! A texture that is registered with the driver. The double gives each mapping other handles, as the manual allows.

use std::mem;

use driver_double::graphics::{Queue, Texel, is_mapped};
use driver_double::{failing, record};
use texref::cudarc::driver::sys::{self, CUarray_format, CUgraphicsResource, CUresult};
use texref::graphics::{ChannelOrder, GraphicsImage, SharingError};
use texref::prelude::*;
use texref::rules::{StoredAs, UsageFor};
use texref::{ArrayShape, Error, Result};

use super::simulated;
use crate::rig::{Rig, typed};

type Image = GraphicsImage<i32, D2, LoadStore>;

/// A queue, and a texture of 2 × 2 `i32` in two levels.
fn register(rig: &Rig, flags: u32) -> Result<(Queue, CUgraphicsResource)> {
    rig.ctx.bind_to_thread()?;
    let (queue, format) = (Queue::open(), CUarray_format::CU_AD_FORMAT_SIGNED_INT32);
    let descriptor = sys::CUDA_ARRAY3D_DESCRIPTOR {
        Width: 2,
        Height: 2,
        Depth: 0,
        Format: format,
        NumChannels: 1,
        Flags: flags,
    };
    let texture = queue.register(descriptor, 2);
    Ok((queue, texture))
}

fn take<T: StoredAs<S, U>, S: ArrayShape, U: UsageFor<S>>(
    rig: &Rig,
    texture: CUgraphicsResource,
    order: ChannelOrder,
) -> Result<GraphicsImage<T, S, U>> {
    // SAFETY: it is registered, and the double ends the program at a use of an old mapping.
    unsafe { GraphicsImage::from_raw(&rig.ctx.new_stream()?, texture, 2, order) }
}

#[test]
fn frames_alternate_over_several_streams_while_the_host_never_waits() {
    simulated(|rig| {
        let (queue, texture) = register(rig, sys::CUDA_ARRAY3D_SURFACE_LDST)?;
        let (mut image, texel): (Image, _) =
            (take(rig, texture, ChannelOrder::RedFirst)?, Texel::in_texture(texture));
        let (acquiring, mut reading, writing) = (rig.lane()?, rig.lane()?, rig.lane()?);
        for frame in 1..4 {
            queue.hold();
            queue.write(texel, frame);
            let (queued, calls) = record(|| {
                let mut acquired = image.acquire(&acquiring.stream)?;
                assert_eq!((acquired.extent(), acquired.mip_chain().level_count()), ([2, 2], 2));
                typed!(rig.kernels, read_object(&reading.stream, &acquired, &mut reading.out))?;
                rig.hold(&writing)?;
                typed!(rig.kernels, write_object(&writing.stream, &mut acquired, -frame))
            });
            queued?;
            assert_eq!(calls.iter().find(|call| call.contains("Synchronize")), None);
            assert_eq!(
                (is_mapped(texture), reading.result()?, queue.read(texel)),
                (Some(false), frame, -frame)
            );
        }
        Ok(())
    });
}

#[test]
fn a_forgotten_guard_is_unmapped_and_the_drop_waits_before_it_unregisters() {
    simulated(|rig| {
        let ((queue, texture), lane) = (register(rig, sys::CUDA_ARRAY3D_SURFACE_LDST)?, rig.lane()?);
        let mut image: Image = take(rig, texture, ChannelOrder::RedFirst)?;
        let forget_after_writing = |image: &mut Image, value| {
            let mut acquired = image.acquire(&lane.stream)?;
            rig.hold(&lane)?;
            typed!(rig.kernels, write_object(&lane.stream, &mut acquired, value))
                .map(|()| mem::forget(acquired))
        };
        forget_after_writing(&mut image, 1)?;
        forget_after_writing(&mut image, 2)?;
        image.release()?;
        assert_eq!(queue.read(Texel::in_texture(texture)), 2);
        forget_after_writing(&mut image, 3)?;
        drop(image);
        assert!(is_mapped(texture).is_none() && lane.is_idle());
        Ok(())
    });
}

#[test]
fn a_refused_texture_stays_registered_and_unmapped() {
    simulated(|rig| {
        let ((_, texture), order) = (register(rig, 0)?, ChannelOrder::RedFirst);
        let property =
            |error| if let Some(Error::ForeignArray { property, .. }) = error { property } else { "" };
        assert_eq!(property(take::<f32, D2, Sampled>(rig, texture, order).err()), "texel type");
        assert_eq!(property(take::<i32, D3, Sampled>(rig, texture, order).err()), "shape");
        assert_eq!(property(take::<i32, D2, LoadStore>(rig, texture, order).err()), "usage");
        let cube = take::<i32, Cube, Sampled>(rig, texture, order);
        assert_eq!(cube.err(), Some(SharingError::RegisteredCube.into()));
        let (call, code) =
            ("cuGraphicsResourceGetMappedMipmappedArray", CUresult::CUDA_ERROR_NOT_MAPPED_AS_ARRAY);
        let buffer = failing(call, code, || take::<i32, D2, Sampled>(rig, texture, order));
        assert_eq!(buffer.err(), Some(SharingError::NotAnImage.into()));
        assert_eq!(is_mapped(texture), Some(false));
        take::<i32, D2, Sampled>(rig, texture, order).map(drop)
    });
}

#[test]
fn a_bgra_texture_is_acquired_only_as_such() {
    simulated(|rig| {
        let ((_, texture), stream) = (register(rig, 0)?, &rig.ctx.new_stream()?);
        let mut image = take::<i32, D2, Sampled>(rig, texture, ChannelOrder::BlueFirst)?;
        assert_eq!(image.acquire(stream).err(), Some(SharingError::Bgra.into()));
        let _acquired = image.acquire_bgra(stream)?;
        assert_eq!(is_mapped(texture), Some(true));
        Ok(())
    });
}

#[test]
fn only_the_levels_that_the_texture_is_said_to_have_are_lent() {
    simulated(|rig| {
        let ((_, texture), stream) = (register(rig, 0)?, &rig.ctx.new_stream()?);
        // SAFETY: it is registered, and a count that it cannot have is refused.
        let take = |levels| unsafe {
            GraphicsImage::<i32, D2>::from_raw(stream, texture, levels, ChannelOrder::RedFirst)
        };
        for value in [0, 3] {
            assert_eq!(take(value).err(), Some(SharingError::LevelCount { value, limit: 2 }.into()));
        }
        assert_eq!(take(1)?.acquire(stream)?.mip_chain().level_count(), 1);
        Ok(())
    });
}
