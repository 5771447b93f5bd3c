//! Generic functions that a user would write, with only the bounds that the crate's front page lists.

use std::sync::Arc;

use texref::markers::NoMipmaps;
use texref::prelude::*;
use texref::{ArrayShape, Block, ReadMode, Result, Shape, StorageFor, ValueOf};

#[test]
fn a_filterable_texel_takes_a_border_of_its_floats() -> Result<()> {
    fn edge<T: Filterable>(texel: T, outside: T::Floats) -> Result<T::Floats> {
        let line = texture!(<T, D1>).set_filter_mode(Linear).set_read_mode(AsFloat);
        let line = line.set_address_mode(UnnormalizedBorder).set_border_color(outside);
        Ok(line.host(&[texel], [1])?.sample([0.0]))
    }
    assert_eq!(edge(f16::ONE, 4.0)?, 2.5);
    assert_eq!(edge([1.0_f32, 2.0], [3.0, 6.0])?, [2.0, 4.0]);
    assert!(matches!(edge(0_u8, 255.0), Err(texref::Error::BorderOutOfRange { .. })));
    Ok(())
}

#[test]
fn any_texel_takes_a_border_of_its_elements() -> Result<()> {
    fn outside<T: Texel>(texel: T, color: T::Element) -> Result<T::Element> {
        let line = texture!(<T, D1>).set_address_mode(UnnormalizedBorder).set_border_color(color);
        Ok(line.host(&[texel], [1])?.fetch([-1]))
    }
    assert_eq!(outside([0_i8; 2], [-7, 7])?, [-7, 7]);
    assert_eq!(outside(0_u32, u32::MAX)?, u32::MAX);
    assert_eq!(outside(f16::ZERO, 0.5)?, 0.5);
    Ok(())
}

#[test]
fn a_filterable_texel_has_the_better_filters_and_gather() -> Result<()> {
    fn read<T: Filterable>(texels: &[T]) -> Result<(T::Floats, [f32; 4])> {
        let twin = texture!(<T, D2>).set_read_mode(AsFloat).set_gather().host(texels, [2, 2])?;
        Ok((twin.sample_exact([1.0; 2]), twin.gather::<0>([1.0; 2])))
    }
    assert_eq!(read(&[0_u8, 0, 255, 0])?, (0.25, [1.0, 0.0, 0.0, 0.0]));
    assert_eq!(read(&[[1.0_f32, 8.0]; 4])?, ([1.0, 8.0], [1.0; 4]));
    Ok(())
}

#[test]
fn any_array_shape_takes_every_sampler_option() -> Result<()> {
    fn modes<T: Filterable, S: ArrayShape>(texels: &[T], extent: S::Extent) -> Result<[AddressMode; 3]> {
        let tiled = texture!(<T, S>).set_coords(Normalized).set_address_mode(Wrap).set_max_anisotropy(2);
        let twin = tiled.set_filter_mode(Linear).set_read_mode(AsFloat).host(texels, extent)?;
        Ok(twin.descriptor().sampler.address)
    }
    assert_eq!(modes::<u8, D3>(&[0], [1; 3])?, [AddressMode::Wrap; 3]);
    assert_eq!(modes::<f32, D1>(&[0.0], [1])?, [AddressMode::Wrap, AddressMode::Clamp, AddressMode::Clamp]);
    Ok(())
}

#[test]
fn any_declaration_can_have_an_option_changed() -> Result<()> {
    fn nearest<D: Texture<Texel = f32, Shape = D1, Mipmaps = NoMipmaps>>(x: f32) -> Result<ValueOf<D>> {
        Ok(D::builder().set_filter_mode(Point).host(&[1.0, 2.0], [2])?.sample([x]))
    }
    texture! { Ramp<f32, D1> { filter_mode: Linear } }
    assert_eq!(nearest::<Ramp>(1.25)?, 2.0);
    Ok(())
}

#[test]
fn a_declared_read_mode_applies_to_a_format_that_is_set_later() -> Result<()> {
    texture! {
        Smooth<f32, D1> { read_mode: AsFloat }
        Packed<Bc4, D2>;
    }
    assert_eq!(Smooth::builder().set_format::<u8>().host(&[255], [1])?.fetch([0]), 1.0);
    assert_eq!(Packed::builder().set_format::<u8>().host(&[200], [1, 1])?.fetch([0, 0]), 200);
    assert_eq!(Packed::builder().descriptor().sampler.read, ReadMode::NormalizedFloat);
    Ok(())
}

#[expect(dead_code, reason = "they need a GPU to run, and only have to compile")]
mod on_a_gpu {
    use super::*;

    fn blocks<B: Block>(stream: &Arc<CudaStream>, blocks: &[B], outside: B::Element) -> Result<()> {
        let array = CudaArray::<B, D2>::from_slice(stream, [4, 4], blocks)?;
        let bordered = texture!(<B, D2>).set_address_mode(UnnormalizedBorder).set_border_color(outside);
        bordered.set_filter_mode(Linear).owned(array).map(drop)
    }

    fn mipmaps<T: Filterable, S: ArrayShape>(stream: &Arc<CudaStream>, extent: S::Extent) -> Result<()> {
        let mut chain = CudaMipmappedArray::<T, S>::zeros(stream, extent, Levels::Full)?;
        chain.generate_mipmaps(stream)?;
        let levels = texture!(<T, S>).set_coords(Normalized).set_mipmap_filter_mode(Linear);
        levels.set_read_mode(AsFloat).set_mipmapped_array(&chain).object(stream).map(drop)
    }

    fn host_array<T: Texel>(stream: &Arc<CudaStream>, texel: T) -> Result<CudaArray<T, D1>> {
        CudaArray::from_slice(stream, [2], &[texel; 2])
    }

    fn handle<D: Texture>(stream: &Arc<CudaStream>, storage: &impl StorageFor<D>) -> Result<u64> {
        Ok(D::object(stream, storage)?.cu_tex_object())
    }

    fn canvas<D: Surface>(stream: &Arc<CudaStream>, extent: <D::Shape as Shape>::Extent) -> Result<()> {
        let mut array = CudaArray::<D::Texel, D::Shape, LoadStore>::zeros(stream, extent)?;
        D::object(stream, &mut array).map(drop)
    }
}
