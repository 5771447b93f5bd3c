//! One kernel body, through references and through objects.

use test_support::{blocks, distinct, gpu};
use texref::prelude::*;

texture! {
    Photo<[u8; 4], D2> {
        coords: Normalized,
        address_mode: (Wrap, Clamp),
        filter_mode: Linear,
        read_mode: NormalizedFloat,
    }
}
surface! { Canvas<[u8; 4], D2>; }
kernels! {
    Warp from "tests/kernels/warp.cu" {
        fn rotate(src: &Photo, dst: &mut Canvas, angle: f32);
        fn rotate_references(#[reference] photo: &Photo, #[reference] canvas: &mut Canvas, angle: f32);
    }
}

#[test]
#[ignore = "needs NVRTC"]
fn nvrtc_accepts_it() {
    assert!(Warp::compile(&[]).unwrap().contains(".texref photo"));
}

#[test]
#[ignore = "needs a GPU"]
fn references_and_objects_give_the_same_picture() -> texref::Result<()> {
    let (stream, extent, config) = (gpu(), [37, 23], blocks([37, 23, 1]));
    let pixels = distinct::<[u8; 4]>(37 * 23, 0);
    let input = CudaArray::<_, D2>::from_slice(&stream, extent, &pixels)?;
    let mut output = CudaArray::<_, D2, LoadStore>::zeros(&stream, extent)?;
    // Machine code, PTX that the driver compiles, and a debug build.
    for options in [&[][..], &["-arch=compute_75"], &["-G"]] {
        let warp = Warp::load_with(stream.context(), options)?;
        // SAFETY: here and below, the kernel checks its bounds.
        unsafe { warp.rotate(&stream, config, &input, &mut output, 0.0) }?;
        assert_eq!(output.to_vec(&stream)?, pixels);

        // SAFETY: as above.
        unsafe { warp.rotate(&stream, config, &input, &mut output, 0.5) }?;
        let by_object = output.to_vec(&stream)?;
        assert_ne!(by_object, pixels);
        output.fill(&stream, [0; 4])?;
        // SAFETY: as above.
        unsafe { warp.rotate_references(&stream, config, &input, &mut output, 0.5) }?;
        assert_eq!(output.to_vec(&stream)?, by_object);
    }
    Ok(())
}

#[test]
fn aliases_name_the_device_types() -> texref::Result<()> {
    let options = "texref::Normalized | texref::Linear | texref::NormalizedFloat";
    assert_eq!(
        Photo::cuda_alias("P")?,
        format!("using P = texref::Texture<uchar4, texref::D2, {options}>;\n")
    );
    assert_eq!(Photo::builder().cuda_alias("P")?, Photo::cuda_alias("P")?);
    assert_eq!(Canvas::builder().cuda_alias("C")?, Canvas::cuda_alias("C")?);
    let halves = surface!(<[f16; 2], D3>).set_boundary(Zero).cuda_alias("H")?;
    assert_eq!(halves, "using H = texref::Surface<texref::f16x2, texref::D3, texref::Zero>;\n");
    assert_eq!(
        texture!(<i8, Buffer>).cuda_alias("B")?,
        "using B = texref::Texture<signed char, texref::Buffer, 0>;\n"
    );
    for name in ["", "a = int; using b", "a\n#error", "1a"] {
        assert_eq!(Photo::cuda_alias(name), Err(texref::Error::InvalidName { name: name.into() }));
    }
    Ok(())
}
