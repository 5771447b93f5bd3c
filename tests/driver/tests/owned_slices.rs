//! Storage over one of cudarc's slices that it took by value, and linear storage.

use driver_double::record;
use test_support::raw_memory::address_of;
use test_support::{begin_capture, distinct, end_capture, gpu, on_new_thread};
use texref::prelude::*;
use texref::storage::{CudaLinear, ForeignError};
use texref::{Error, Result};

use crate::rig::*;

const ROW: Pitch = Pitch::Texels(8);

#[test]
fn the_storage_follows_the_slices_writer_and_the_slice_follows_the_storages() -> Result<()> {
    for is_tracked in [true, false] {
        let rig = if is_tracked { Rig::new() } else { Rig::untracked() }?;
        let (home, elsewhere, mut reader) = (rig.lane()?, rig.lane()?, rig.lane()?);
        // Without its tracking, cudarc orders a slice only on its own stream.
        let user = if is_tracked { &elsewhere } else { &home };
        let mut slice = home.stream.alloc_zeros::<i32>(8)?;
        let address = address_of(&slice);
        rig.hold(user)?;
        launch!(user.stream, rig.kernels.store_function(), &mut slice, &5)?;
        let mut image = CudaPitched::<i32>::from_device_slice(slice, [1, 1], ROW)?;
        typed!(rig.kernels, read_object(&reader.stream, &image, &mut reader.out))?;
        assert_eq!((reader.result()?, image.cu_device_ptr()), (5, address));

        rig.hold(&reader)?;
        typed!(rig.kernels, write_pitched(&reader.stream, &mut image, 6))?;
        let (slice, calls) = record(|| image.into_device_slice::<i32>());
        assert!(!calls.iter().any(|call| call.contains("Synchronize") || call.starts_with("cuMemFree")));
        let slice = slice?;
        let values = user.stream.clone_dtoh(&slice)?;
        user.stream.synchronize()?;
        assert_eq!((values[0], address_of(&slice)), (6, address));
    }
    Ok(())
}

#[test]
fn a_drop_frees_the_slice_behind_the_last_kernel_and_does_not_wait() -> Result<()> {
    let rig = Rig::untracked()?;
    let (mut slow, hold) = (rig.lane()?, brake(&rig.ctx)?);
    for home in [rig.ctx.new_stream()?, rig.ctx.default_stream()] {
        let image = CudaPitched::<i32>::from_device_slice(home.clone_htod(&[7; 8])?, [1, 1], ROW)?;
        hold(&slow.stream)?;
        typed!(rig.kernels, read_object(&slow.stream, &image, &mut slow.out))?;
        let ((), calls) = on_new_thread(|| record(|| drop(image)));
        assert!(calls.contains(&"cuMemFreeAsync") && slow.is_held(), "{calls:?}");
        let _successor = home.clone_htod(&[-1; 8])?;
        assert_eq!(slow.result()?, 7);
    }
    Ok(())
}

#[test]
fn a_slice_is_not_freed_into_a_capture_of_its_stream() -> Result<()> {
    let rig = Rig::untracked()?;
    let mut lane = rig.lane()?;
    let buffer = CudaLinear::<i32>::from_device_slice(lane.stream.clone_htod(&[7; 8])?)?;
    begin_capture(&lane.stream)?;
    let refusal = buffer.into_device_slice::<i32>().unwrap_err();
    assert_eq!(refusal.error, Error::Capturing);
    let ((), calls) = record(|| drop(refusal));
    launch!(lane.stream, rig.kernels.store_function(), &mut lane.out, &99)?;
    end_capture(&lane.stream)?.expect("the capture has a launch").launch()?;
    assert!(!calls.contains(&"cuMemFreeAsync") && lane.result()? == 99);
    Ok(())
}

#[test]
fn a_refusal_gives_the_slice_or_the_storage_back() -> Result<()> {
    let stream = &gpu();
    let refusal =
        CudaPitched::<u16>::from_device_slice(stream.clone_htod(&[1_u8; 9])?, [2, 2], Pitch::Texels(3));
    let refusal = refusal.unwrap_err();
    assert_eq!(refusal.error, Error::OutsideAllocation { value: 10, limit: 9 });
    let refusal = CudaLinear::<u16>::from_device_slice(refusal.storage).unwrap_err();
    assert!(matches!(refusal.error, Error::PartialTexel { edge: "ends", offset: 1, .. }));

    let image = CudaPitched::<u16>::from_device_slice(refusal.storage, [2, 2], Pitch::Texels(2))?;
    let refusal = image.into_device_slice::<u16>().unwrap_err();
    assert_eq!(refusal.error, ForeignError::NoSlice { element: "u16" }.into());
    assert_eq!(refusal.storage.to_vec(stream)?, [257; 4]);
    assert_eq!(stream.clone_dtoh(&refusal.storage.into_device_slice::<u8>()?)?, [1; 9]);
    assert!(CudaPitched::<u8>::zeros(stream, [1, 1])?.into_device_slice::<u8>().is_err());
    Ok(())
}

#[test]
fn linear_storage_is_a_buffer_and_a_kernels_slice_on_any_stream() -> Result<()> {
    let rig = Rig::untracked()?;
    let (writer, mut reader) = (rig.lane()?, rig.lane()?);
    let mut numbers = Numbers::owned(CudaLinear::from_device_slice(reader.stream.alloc_zeros::<i32>(4)?)?)?;
    rig.hold(&writer)?;
    typed!(rig.kernels, store(&writer.stream, &mut *numbers, 3))?;
    typed!(rig.kernels, read_buffer(&reader.stream, &numbers, &mut reader.out))?;
    assert_eq!(reader.result()?, 3);

    rig.hold(&reader)?;
    typed!(rig.kernels, read_buffer(&reader.stream, &*numbers, &mut reader.out))?;
    let pointer = numbers.pointer_mut(&writer.stream)?;
    launch!(writer.stream, rig.kernels.store_function(), &pointer, &4)?;
    assert_eq!((reader.result()?, numbers.to_vec(&reader.stream)?), (3, vec![4, 0, 0, 0]));
    Ok(())
}

#[test]
fn linear_storage_is_either_side_of_a_copy_in_any_layout() -> Result<()> {
    let stream = &gpu();
    // The larger is staged, in parts of its one row.
    for side in [6, 1500] {
        let texels = distinct::<u16>(side * side, 0);
        let mut flat = CudaLinear::<u16>::from_device_slice(stream.alloc_zeros::<u16>(side * side)?)?;
        flat.copy_from(stream, &texels)?;
        assert!(CudaArray::<u16, D2>::from_slice(stream, [side, side], &flat)?.to_vec(stream)? == texels);
        let column = CudaPitched::from_slice(stream, [1, side], &Strided::new(&flat, Pitch::Texels(side)))?;
        assert_eq!(column.to_vec(stream)?, Vec::from_iter(texels.iter().copied().step_by(side)));

        flat.fill(stream, 1)?;
        column.copy_to(stream, &mut flat.region_mut([2], [side])?)?;
        let expected = [&[1, 1], &column.to_vec(stream)?[..], &vec![1; side * side - side - 2]].concat();
        assert!(flat.to_vec(stream)? == expected);
        let mut image = CudaArray::<u16, D2>::from_slice(stream, [side, side], &texels)?;
        flat.copy_from(stream, &image)?;
        image.fill(stream, 0)?;
        flat.copy_to(stream, &mut image)?;
        assert!(image.to_vec(stream)? == texels);
        let refusal = CudaArray::<u16, D2>::from_slice(stream, [side, 1], &flat).unwrap_err();
        assert_eq!(refusal, Error::WrongLength { value: side * side, expected: side, size: [side, 1, 1] });
    }
    Ok(())
}

#[test]
fn a_slice_of_whole_texels_is_taken_as_it_is() -> Result<()> {
    let stream = &gpu();
    let image = CudaPitched::<[u8; 4]>::from_device_slice(
        stream.clone_htod(&[[1_u8, 2, 3, 4]; 2])?,
        [1, 2],
        Pitch::Texels(1),
    )?;
    assert_eq!(image.to_vec(stream)?, [[1, 2, 3, 4]; 2]);
    Ok(())
}
