//! cudarc's slices as textures, and pitched memory as a pointer.

use test_support::probe::{self, Fetch, Probe, at, floats, index};
use test_support::{distinct, gpu, read_both};
use texref::Error;
use texref::descriptor::ShapeKind;
use texref::prelude::*;

#[test]
#[ignore = "needs a GPU"]
fn a_misaligned_buffer_is_refused_unless_its_offset_is_taken() -> texref::Result<()> {
    let stream = &gpu();
    let probe = Probe::texture(stream.context(), ShapeKind::Buffer, Fetch::Plain);
    let slice = stream.clone_htod(&(0..16).collect::<Vec<u32>>())?;
    let (view, mut reference) = (slice.slice(2..10), probe.texture_ref());
    let builder = texture!(<u32, Buffer>).set_address(&view);
    let refusal = Error::MisalignedBuffer { offset: 2, alignment: 512 };
    assert_eq!(builder.object(stream).unwrap_err(), refusal);
    assert_eq!(builder.bind(stream, &mut reference).unwrap_err(), refusal);

    let ends = |offset| [index(offset), index(offset + 7), index(offset + 8)];
    let first_words = |results: Vec<[u32; 4]>| results.iter().map(|words| words[0]).collect::<Vec<_>>();
    let (object, offset) = builder.object_with_offset(stream)?;
    assert_eq!(first_words(probe::run(stream, &probe.by_object, &object, &ends(offset))), [2, 9, 0]);
    let (bound, offset) = builder.bind_with_offset(stream, &mut reference)?;
    assert_eq!(first_words(probe::run(stream, &probe.by_reference, &bound, &ends(offset))), [2, 9, 0]);
    Ok(())
}

#[test]
#[ignore = "needs a GPU"]
fn scalars_regroup_into_texels() -> texref::Result<()> {
    let stream = &gpu();
    let probe = Probe::texture(stream.context(), ShapeKind::Buffer, Fetch::Plain);
    let doubles = stream.clone_htod(&[1.5_f64, -0.1])?;
    let pairs = doubles.as_texels::<[i32; 2]>()?;
    let [low, high, ..] =
        read_both!(stream, probe, texture!(<[i32; 2], Buffer>).set_address(&pairs), [index(1)])[0];
    assert_eq!(f64::from_bits(u64::from(high) << 32 | u64::from(low)), -0.1);

    let mut bytes = stream.clone_htod(&(1..=8).collect::<Vec<u8>>())?;
    let pixels = bytes.as_texels::<[u8; 4]>()?;
    assert_eq!(
        read_both!(stream, probe, texture!(<[u8; 4], Buffer>).set_address(&pixels), [index(1)]),
        [[5, 6, 7, 8]]
    );

    let partial = |edge| Error::PartialTexel { edge, offset: 2, format: <[u8; 4]>::FORMAT };
    assert_eq!(bytes.slice(..6).as_texels::<[u8; 4]>().unwrap_err(), partial("ends"));
    let shifted = bytes.slice(2..6);
    let shifted = shifted.as_texels::<[u8; 4]>()?;
    let refused = texture!(<[u8; 4], Buffer>).set_address(&shifted).object_with_offset(stream).unwrap_err();
    assert_eq!(refused, partial("starts"));

    CudaArray::<[u8; 4], D1>::from_slice(stream, [2], &[[9; 4], [7; 4]])?
        .copy_to(stream, &mut bytes.as_texels_mut()?)?;
    assert_eq!(stream.clone_dtoh(&bytes)?, [9, 9, 9, 9, 7, 7, 7, 7]);
    Ok(())
}

#[test]
#[ignore = "needs a GPU"]
fn a_packed_image_641_wide_is_refused_and_one_call_mends_it() -> texref::Result<()> {
    let stream = &gpu();
    let probe = Probe::texture(stream.context(), ShapeKind::D2, Fetch::Plain);
    let texels = distinct::<f32>(641 * 3, 0);
    let (slice, builder) = (stream.clone_htod(&texels)?, texture!(<f32, D2>));
    let packed = slice.as_pitched([641, 3], Pitch::Texels(641))?;
    let refused = builder.set_address_2d(&packed).object(stream).unwrap_err();
    assert_eq!(refused, Error::MisalignedPitch { value: 2564, alignment: 32 });
    let shifted = slice.slice(64..);
    let refused =
        builder.set_address_2d(&shifted.as_pitched([8, 2], Pitch::Bytes(32))?).object(stream).unwrap_err();
    assert_eq!(refused, Error::MisalignedBase { offset: 256, alignment: 512 });
    let too_tall = slice.as_pitched([641, 4], Pitch::Texels(641)).unwrap_err();
    assert_eq!(too_tall, Error::OutsideAllocation { value: 641 * 16, limit: 641 * 12 });

    let image = CudaPitched::from_slice(stream, [641, 3], &packed)?;
    let last = floats(read_both!(stream, probe, builder.set_address_2d(&image), [at(&[640.5, 2.5])]));
    assert_eq!(last, [texels[641 * 3 - 1]]);
    Ok(())
}

#[test]
#[ignore = "needs a GPU"]
fn a_kernel_writes_pitched_memory_through_its_pointer() -> texref::Result<()> {
    const MARK_ROWS: &str = ".version 7.0\n.target sm_70\n.address_size 64
        .visible .entry mark(.param .u64 rows, .param .u64 pitch) {
            .reg .b32 %y; .reg .b64 %row, %pitch, %wide;
            mov.u32 %y, %tid.x; cvt.u64.u32 %wide, %y; ld.param.u64 %row, [rows]; ld.param.u64 %pitch, [pitch];
            mad.lo.u64 %row, %wide, %pitch, %row; add.u32 %y, %y, 1; st.global.u32 [%row+4], %y; ret;
        }";
    let stream = &gpu();
    let mark = stream.context().load_module(MARK_ROWS.into())?.load_function("mark")?;
    let mut image = CudaPitched::<u32>::zeros(stream, [2, 3])?;
    let mut rows = image.pointer_mut(stream)?;
    let (pitch, cfg) =
        (rows.pitch(), LaunchConfig { grid_dim: (1, 1, 1), block_dim: (3, 1, 1), shared_mem_bytes: 0 });
    // SAFETY: the kernel writes the second texel of each of the three rows.
    unsafe { stream.launch_builder(&mark).arg(&mut rows).arg(&pitch).launch(cfg) }?;
    assert_eq!(image.to_vec(&gpu())?, [0, 1, 0, 2, 0, 3]);
    Ok(())
}
