//! Where a frame's planes come from, and who owns them.

use test_support::raw_memory::{address_of, lease};
use test_support::{distinct, gpu, second_context};
use texref::prelude::*;
use texref::storage::CudaLinear;
use texref::video::*;
use texref::{Error, Result};

use crate::rig::*;

const SPACE: ColorSpace =
    ColorSpace { matrix: ColorMatrix::Bt709, range: ColorRange::Limited, siting: ChromaSiting::Left };

/// The samples of the luma, and those of one chroma channel.
fn samples([width, height]: [usize; 2]) -> (usize, usize) {
    (width * height, width.div_ceil(2) * height.div_ceil(2))
}

#[test]
fn one_call_copies_a_packed_frame_of_any_extent_from_the_host_or_the_device() -> Result<()> {
    let stream = &gpu();
    for extent in [[1, 1], [5, 3], [720, 576], [1440, 1080], [1080, 1920]] {
        let (luma, chroma) = samples(extent);
        let (bytes, words) = (distinct::<u8>(luma + 2 * chroma, 0), distinct::<u16>(luma + 2 * chroma, 0));

        let frame = VideoFrame::<Nv12>::from_slice(stream, extent, &stream.clone_htod(&bytes)?, SPACE)?;
        assert!(frame.luma().to_vec(stream)? == bytes[..luma], "{frame:?}");
        assert!(frame.chroma().to_vec(stream)?.as_flattened() == &bytes[luma..], "{frame:?}");

        let frame = VideoFrame::<I420>::from_slice(stream, extent, &bytes, SPACE)?;
        let [cb, cr] = frame.chroma();
        assert!(
            [cb.to_vec(stream)?, cr.to_vec(stream)?] == [&bytes[luma..][..chroma], &bytes[luma + chroma..]]
        );

        let as_bytes = CudaLinear::<u8>::from_device_slice(
            stream.clone_htod(texref::bytemuck::cast_slice::<_, u8>(&words))?,
        )?;
        let frame = VideoFrame::<P010>::from_slice(stream, extent, &as_bytes, SPACE)?;
        assert!(frame.chroma().to_vec(stream)?.as_flattened() == &words[luma..], "{frame:?}");
        let mut back = vec![0_u16; words.len()];
        frame.copy_to(stream, &mut back)?;
        assert!(back == words, "{frame:?}");
    }
    Ok(())
}

#[test]
fn padded_rows_and_a_padded_height_are_skipped() -> Result<()> {
    let stream = &gpu();
    let bytes = Vec::from_iter(0..48_u8);
    let padded = Strided::new(&bytes, Pitch::Bytes(8)).with_slice_pitch(Pitch::Bytes(32));
    let frame = VideoFrame::<Nv12>::from_slice(stream, [3, 3], &padded, SPACE)?;
    assert_eq!(frame.luma().to_vec(stream)?, [0, 1, 2, 8, 9, 10, 16, 17, 18]);
    assert_eq!(frame.chroma().to_vec(stream)?, [[32, 33], [34, 35], [40, 41], [42, 43]]);
    let (_, [cb, cr]) = VideoFrame::<I420>::from_slice(stream, [3, 3], &padded, SPACE)?.into_planes();
    assert_eq!([cb.to_vec(stream)?, cr.to_vec(stream)?], [[32, 33, 36, 37], [40, 41, 44, 45]]);
    Ok(())
}

#[test]
fn an_aligned_slice_is_used_where_it_is_and_a_misaligned_one_comes_back_with_the_fix() -> Result<()> {
    let stream = &gpu();
    let wrap = |extent @ [width, height]: [usize; 2]| {
        let slice = stream.clone_htod(&distinct::<u8>(width * height * 3 / 2, 0)).unwrap();
        (
            address_of(&slice),
            VideoFrame::<Nv12>::from_device_slice(slice, extent, Pitch::Texels(width), SPACE),
        )
    };
    let (address, frame) = wrap([1280, 720]);
    let mut frame = frame?;
    assert_eq!(
        [frame.luma().cu_device_ptr(), frame.chroma().cu_device_ptr()],
        [address, address + 1280 * 720]
    );
    frame.planes_mut().1.fill(stream, [1, 2])?;
    let slice = frame.into_device_slice::<u8>()?;
    assert_eq!(stream.clone_dtoh(&slice.slice(1280 * 720..1280 * 720 + 4))?, [1, 2, 1, 2]);

    for (extent, expected) in [
        ([720, 576], FrameError::MisalignedPitch { plane: "luma", value: 720, alignment: 32 }),
        ([1440, 1080], FrameError::MisalignedPlane { plane: "chroma", offset: 256, alignment: 512 }),
        ([1080, 1920], FrameError::MisalignedPitch { plane: "luma", value: 1080, alignment: 32 }),
    ] {
        let refusal = wrap(extent).1.unwrap_err();
        assert!(refusal.error == expected.into() && refusal.to_string().contains("`VideoFrame::from_slice`"));
        assert_eq!(VideoFrame::<Nv12>::from_slice(stream, extent, &refusal.storage, SPACE)?.extent(), extent);
    }
    Ok(())
}

#[test]
fn one_plane_cannot_take_the_slice_from_another() -> Result<()> {
    let stream = &gpu();
    let frame = VideoFrame::<Nv12>::from_device_slice(
        stream.clone_htod(&[9_u8; 768])?,
        [32, 16],
        Pitch::Bytes(32),
        SPACE,
    )?;
    let (luma, chroma) = frame.into_planes();
    let luma = luma.into_device_slice::<u8>().unwrap_err().storage;
    assert_eq!(chroma.to_vec(stream)?, [[9; 2]; 128]);
    drop(chroma);
    assert_eq!(luma.into_device_slice::<u8>()?.len(), 768);
    Ok(())
}

#[test]
fn the_owner_follows_the_last_use_of_any_plane_and_a_refusal_gives_it_back() -> Result<()> {
    let rig = Rig::untracked()?;
    let (decoder, slow) = (rig.lane()?, rig.lane()?);
    let surface = decoder.stream.alloc_zeros::<u8>(1024)?;
    let (address, (owner, returns)) = (address_of(&surface), lease(surface));
    #[allow(clippy::result_large_err, reason = "it is the call's own result")]
    let wrap = |chroma, owner| {
        let planes = [address, chroma].map(|address| (address, Pitch::Bytes(32)));
        // SAFETY: the owner has the memory, and `written_on` orders the decoder's work.
        unsafe { VideoFrame::<Nv12>::from_raw(&rig.ctx, [3, 1], planes, SPACE, owner) }
    };
    let refusal = wrap(address + 32, owner).unwrap_err();
    assert_eq!(
        refusal.error,
        FrameError::MisalignedPlane { plane: "chroma", offset: 32, alignment: 512 }.into()
    );
    let refusal = wrap(0, refusal.storage).unwrap_err();
    assert!(returns.now().is_none());

    let mut frame = wrap(address + 512, refusal.storage)?;
    let mut copy = slow.stream.alloc_zeros::<[u8; 2]>(2)?;
    rig.hold(&decoder)?;
    let chroma_address = address + 512;
    launch!(decoder.stream, rig.kernels.store_function(), &chroma_address, &0x0403_0201)?;
    frame.written_on(&decoder.stream)?;
    let (luma, chroma) = frame.into_planes();
    assert_eq!(chroma.to_vec(&slow.stream)?, [[1, 2], [3, 4]]);
    drop(luma);
    assert!(returns.now().is_none());
    rig.hold(&slow)?;
    chroma.copy_to(&slow.stream, &mut copy)?;
    drop(chroma);
    decoder.stream.memset_zeros(&mut returns.wait())?;
    assert_eq!(slow.stream.clone_dtoh(&copy)?, [[1, 2], [3, 4]]);
    Ok(())
}

#[test]
fn data_and_planes_that_do_not_fit_are_refused() -> Result<()> {
    let stream = &gpu();
    assert_eq!(
        VideoFrame::<P010>::from_slice(stream, [4, 2], &vec![0_u8; 12], SPACE).unwrap_err().to_string(),
        "the data has 12 bytes, but a packed P010 frame of [4, 2] takes exactly 24; for padded rows, use `Strided`"
    );
    let short =
        VideoFrame::<Nv12>::from_slice(stream, [4, 2], &Strided::new(&[0_u8; 19], Pitch::Bytes(8)), SPACE);
    assert_eq!(short.unwrap_err(), Error::OutsideAllocation { value: 20, limit: 19 });
    let empty = VideoFrame::<I420>::from_slice(stream, [4, 0], &Vec::<u8>::new(), SPACE);
    assert!(matches!(empty, Err(Error::EmptyExtent { .. })));

    let (luma, chroma) = (CudaArray::zeros(stream, [5, 3])?, CudaArray::zeros(stream, [2, 1])?);
    let refusal = ArrayFrame::<Nv12>::from_planes(luma, chroma, SPACE).unwrap_err();
    assert_eq!(
        refusal.error,
        FrameError::ChromaExtent { found: [2, 1], expected: [3, 2], extent: [5, 3] }.into()
    );
    let elsewhere = CudaArray::zeros(&second_context().default_stream(), [3, 2])?;
    let refusal = ArrayFrame::<Nv12>::from_planes(refusal.storage.0, elsewhere, SPACE).unwrap_err();
    assert_eq!(refusal.error, FrameError::MixedContexts.into());

    let mut frame =
        ArrayFrame::<Nv12>::from_planes(refusal.storage.0, CudaArray::zeros(stream, [3, 2])?, SPACE)?;
    frame.copy_from(stream, &[7_u8; 27])?;
    assert_eq!(frame.chroma().to_vec(stream)?, [[7; 2]; 6]);
    *frame.planes_mut().1 = CudaArray::zeros(stream, [9, 9])?;
    assert!(matches!(
        frame.copy_from(stream, &[7_u8; 27]),
        Err(Error::Frame(FrameError::ChromaExtent { .. }))
    ));
    Ok(())
}
