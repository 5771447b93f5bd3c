//! Arrays that other code made.

use test_support::gpu;
use test_support::raw_memory::RawArray;
use texref::cudarc::driver::sys;
use texref::cudarc::driver::sys::CUarray_format::*;
use texref::prelude::*;
use texref::{Error, Result};

use crate::rig::*;

type Layers = CudaArray<i32, D2Layered>;

/// Three layers, each full of its number plus `first`.
fn layers(side: usize, first: i32) -> Vec<i32> {
    (first..first + 3).flat_map(|value| vec![value; side * side]).collect()
}

fn read_layers(rig: &Rig, lane: &mut Lane, from: &impl texref::launch::Input<Stack>) -> Result<Vec<i32>> {
    let read = |layer| {
        typed!(rig.kernels, read_layer(&lane.stream, from, layer, &mut lane.out)).and_then(|()| lane.result())
    };
    (0..3).map(read).collect()
}

#[test]
fn a_texture_over_a_level_of_a_layered_chain_reads_each_layer_as_it_is_now() -> Result<()> {
    let rig = Rig::new()?;
    let mut lane = rig.lane()?;
    let mut chain = CudaMipmappedArray::<i32, D2Layered>::zeros(&lane.stream, [16, 16, 3], 3)?;
    for (level, side) in [16, 8, 4].into_iter().enumerate() {
        // SAFETY: the chain outlives it, and all work on both is on one stream.
        let adopted = unsafe { Layers::from_raw(&rig.ctx, chain.level(level)?.cu_array()) }?;
        for first in [side as i32, -7] {
            chain.level_mut(level)?.copy_from(&lane.stream, &layers(side, first))?;
            assert_eq!(read_layers(&rig, &mut lane, &adopted)?, layers(1, first), "level {level}");
        }
        assert!(Stack::owned(adopted).unwrap_err().to_string().contains("one level of a layered"));
    }
    Ok(())
}

#[test]
fn a_plain_layered_array_is_read_where_it_is() -> Result<()> {
    let rig = Rig::new()?;
    let mut lane = rig.lane()?;
    let mut owner = Layers::zeros(&lane.stream, [16, 16, 3])?;
    // SAFETY: the owner outlives it, and all work on both is on one stream.
    let adopted = Stack::owned(unsafe { Layers::from_raw(&rig.ctx, owner.cu_array()) }?)?;
    assert_eq!(
        adopted.object(&lane.stream)?.resource()?,
        texref::descriptor::Resource::Array(owner.cu_array())
    );
    owner.copy_from(&lane.stream, &layers(16, 4))?;
    assert_eq!(read_layers(&rig, &mut lane, &adopted)?, layers(1, 4));
    Ok(())
}

#[test]
fn in_every_shape_and_format_a_level_is_told_from_a_plain_array() -> Result<()> {
    let rig = Rig::new()?;
    let stream = &rig.lane()?.stream;
    macro_rules! check {
        ($($texel:ty, $shape:ty, $extent:expr;)*) => {$(
            let plain = CudaArray::<$texel, $shape>::zeros(stream, $extent)?;
            let chain = CudaMipmappedArray::<$texel, $shape>::zeros(stream, $extent, Levels::Full)?;
            let (first, last) = (chain.level(0)?, chain.level(chain.level_count() - 1)?);
            let can_be_owned = [plain.cu_array(), first.cu_array(), last.cu_array()].map(|array| {
                // SAFETY: the owners outlive it, and nothing reads it.
                let adopted = unsafe { CudaArray::<$texel, $shape>::from_raw(&rig.ctx, array) };
                texture!(<$texel, $shape>).owned(adopted.unwrap()).is_ok()
            });
            // The driver allows no view of a compressed array, and a view is what tells.
            let is_told = !stringify!($texel).starts_with("Bc");
            assert_eq!(can_be_owned, [is_told, false, false], "{plain:?}");
        )*};
    }
    check! {
        u8, D1Layered, [9, 2];
        [f16; 4], D2Layered, [9, 5, 3];
        f32, Cube, [8];
        [u16; 2], CubeLayered, [5, 2];
        Bc1, D2Layered, [10, 6, 2];
        Bc7, Cube, [8];
    }
    Ok(())
}

#[test]
fn the_copy_of_a_level_is_ordered_as_the_level_is() -> Result<()> {
    let rig = Rig::new()?;
    let (mut slow, mut quick) = (rig.lane()?, rig.lane()?);
    let mut chain = CudaMipmappedArray::<i32, D2Layered>::zeros(&slow.stream, [2, 2, 3], 2)?;
    for first in [10, 20] {
        chain.level_mut(1)?.copy_from(&quick.stream, &layers(1, first))?;
        // The slow stream makes the copy, and reads it long after.
        rig.hold(&slow)?;
        typed!(rig.kernels, read_layer(&slow.stream, chain.level(1)?, 0, &mut slow.out))?;
        rig.hold(&slow)?;
        typed!(rig.kernels, read_layer(&slow.stream, chain.level(1)?, 2, &mut slow.out))?;
        assert_eq!(read_layers(&rig, &mut quick, &chain.level(1)?)?, layers(1, first));
        chain.level_mut(1)?.fill(&quick.stream, 0)?;
        assert_eq!(read_layers(&rig, &mut quick, &chain.level(1)?)?, [0; 3]);
        assert_eq!(slow.result()?, first + 2);
    }
    Ok(())
}

#[test]
fn a_sparse_array_is_refused() -> Result<()> {
    let rig = Rig::new()?;
    let array =
        RawArray::new(&rig.ctx, (CU_AD_FORMAT_SIGNED_INT32, 1), [512, 512], sys::CUDA_ARRAY3D_SPARSE)?;
    // SAFETY: the array is of that context, and is destroyed only later.
    let refusal: Option<Error> = unsafe { CudaArray::<i32, D2>::from_raw(&rig.ctx, array.0) }.err();
    assert!(refusal.is_some_and(|error| error.to_string().starts_with("the array is sparse")));
    Ok(())
}

#[test]
fn a_format_that_decides_how_it_is_read_refuses_a_texture_that_says_otherwise() -> Result<()> {
    let stream = &gpu();
    let ctx = stream.context();
    let (fractions, light) = (
        RawArray::new(ctx, (CU_AD_FORMAT_UNORM_INT8X4, 4), [1, 1], 0)?,
        RawArray::new(ctx, (CU_AD_FORMAT_BC1_UNORM_SRGB, 4), [4, 4], 0)?,
    );
    // SAFETY: the array outlives it, and is written before it is read.
    let mut array = unsafe { CudaArray::<[u8; 4], D2>::from_raw(ctx, fractions.0) }?;
    array.fill(stream, [1, 2, 3, 4])?;
    assert_eq!(CudaArray::<_, D2>::from_slice(stream, [1, 1], &array)?.to_vec(stream)?, [[1, 2, 3, 4]]);
    let plain = texture!(<[u8; 4], D2>);
    assert!(plain.set_read_mode(NormalizedFloat).set_array(&array).object(stream).is_ok());
    let message = "the array's format is UNORM_INT8X4, which is always read as `NormalizedFloat`, but the texture has \
                   `read_mode: Element`; declare `NormalizedFloat`, or copy the texels with `CudaArray::from_slice`";
    assert_eq!(plain.set_array(&array).object(stream).unwrap_err().to_string(), message);
    let bordered = plain.set_read_mode(NormalizedFloat).set_address_mode(UnnormalizedBorder);
    let mut reference = TextureRef::create(ctx)?;
    assert!(bordered.set_array(&array).bind(stream, &mut reference).is_ok());
    let refusal = bordered.set_border_color([1.0_f32; 4]).set_array(&array).bind(stream, &mut reference);
    assert!(refusal.unwrap_err().to_string().contains("could read its border colour as 0"));
    assert_eq!(plain.owned(array).unwrap_err().to_string(), message);

    // SAFETY: the array outlives it, and is never read.
    let blocks = unsafe { CudaArray::<Bc1, D2>::from_raw(ctx, light.0) }?;
    assert!(texture!(<Bc1, D2>).set_read_mode(Srgb).set_array(&blocks).object(stream).is_ok());
    let refusal = texture!(<Bc1, D2>).set_array(&blocks).object(stream).unwrap_err();
    assert!(refusal.to_string().contains("BC1_UNORM_SRGB, which is always read as `Srgb`"));
    // SAFETY: as above.
    let any = unsafe { CudaArray::<Dyn<[f32; 4]>, D2>::from_raw(ctx, light.0) }?;
    assert_eq!(Some(any.format()), Format::of::<Bc1>().srgb());
    assert!(texture!(<Dyn<[f32; 4]>, D2>).owned(any).is_ok());
    // SAFETY: as above.
    let narrow = unsafe { CudaArray::<Dyn<f32>, D2>::from_raw(ctx, light.0) };
    assert!(matches!(narrow, Err(Error::DynMismatch { .. })));
    Ok(())
}

#[test]
fn a_format_that_no_texel_stands_for_is_named() -> Result<()> {
    let stream = gpu();
    let video = RawArray::new(
        stream.context(),
        (CU_AD_FORMAT_NV12, 3),
        [64, 64],
        sys::CUDA_ARRAY3D_VIDEO_ENCODE_DECODE,
    )?;
    // SAFETY: it is refused.
    let refusal = unsafe { CudaArray::<u8, D2>::from_raw(stream.context(), video.0) }.unwrap_err();
    assert!(refusal.to_string().starts_with("the array's format is NV12, which no texel type stands for"));
    Ok(())
}

#[test]
fn a_foreign_array_must_be_what_its_type_says() -> Result<()> {
    let stream = &gpu();
    let owner = CudaArray::<u16, D2>::from_slice(stream, [2, 1], &[7, 8])?;
    macro_rules! adopt {
        ($($parameter:ty),*) => {
            // SAFETY: `owner` outlives the result, and is idle.
            unsafe { CudaArray::<$($parameter),*>::from_raw(stream.context(), owner.cu_array()) }
        };
    }
    assert!(matches!(adopt!(i16, D2), Err(Error::ForeignArray { property: "texel type", .. })));
    assert!(matches!(adopt!(u16, D1), Err(Error::ForeignArray { property: "shape", .. })));
    assert!(matches!(adopt!(u16, D2, Gather), Err(Error::ForeignArray { property: "usage", .. })));
    assert_eq!(adopt!(u16, D2)?.to_vec(stream)?, [7, 8]);
    assert_eq!(owner.to_vec(stream)?, [7, 8]);
    Ok(())
}
