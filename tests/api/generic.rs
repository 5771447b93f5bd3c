//! Code that is generic over its texels, with no bounds but the public ones.

use std::sync::Arc;

use test_support::probe::{self, Fetch, Probe, at};
use test_support::{distinct, gpu};
use texref::Result;
use texref::descriptor::ShapeKind;
use texref::prelude::*;

const POINT: [f32; 2] = [1.25, 0.75];

fn crop<T: Texel>(stream: &Arc<CudaStream>, texels: &[T]) -> Result<Vec<T>> {
    let mut array = CudaArray::<T, D2, LoadStore>::from_slice(stream, [3, 2], texels)?;
    let _ = surface!(<T, D2>).set_array(&mut array).object(stream)?;
    let owned = texture!(<T, D2>).owned(array)?;
    owned.region([1, 1], [2, 1])?.to_vec(stream)
}

fn blend_on_cpu<T: Filterable>(texels: &[T]) -> Result<T::Floats> {
    Ok(texture!(<T, D2>).set_filter_mode(Linear).set_read_mode(AsFloat).host(texels, [3, 2])?.sample(POINT))
}

fn blend_on_gpu<T: Filterable>(stream: &Arc<CudaStream>, texels: &[T]) -> Result<T::Floats> {
    let array = CudaArray::<T, D2>::from_slice(stream, [3, 2], texels)?;
    let texture = texture!(<T, D2>).set_filter_mode(Linear).set_read_mode(AsFloat).owned(array)?;
    let probe = Probe::texture(stream.context(), ShapeKind::D2, Fetch::Plain);
    let words = probe::run(stream, &probe.by_object, &texture.object(stream)?, &[at(&POINT)]);
    Ok(bytemuck::cast_slice(&words)[0])
}

#[test]
fn one_function_blends_any_filterable_texel_on_the_cpu() -> Result<()> {
    assert_eq!(blend_on_cpu(&[0.0_f32, 4.0, 0.0, 8.0, 12.0, 0.0])?, 5.0);
    assert_eq!(blend_on_cpu(&[f16::from_f32(1.5); 6])?, 1.5);
    assert_eq!(blend_on_cpu(&[[255_u8, 0, 255, 0]; 6])?, [1.0, 0.0, 1.0, 0.0]);
    assert_eq!(blend_on_cpu(&[[i16::MIN, i16::MAX]; 6])?, [-1.0, 1.0]);
    Ok(())
}

#[test]
#[ignore = "needs a GPU"]
fn one_function_serves_every_texel() -> Result<()> {
    fn any<T: Texel>(stream: &Arc<CudaStream>) -> Result<()> {
        let texels = distinct::<T>(6, 0);
        assert_eq!(crop(stream, &texels)?, texels[4..]);
        Ok(())
    }
    fn filterable<T: Filterable>(stream: &Arc<CudaStream>) -> Result<()> {
        let texels = distinct::<T>(6, 0);
        assert_eq!(blend_on_gpu(stream, &texels)?, blend_on_cpu(&texels)?, "{}", T::FORMAT);
        any::<T>(stream)
    }
    macro_rules! each {
        ($check:ident: $($scalar:ty),*) => { [$($check::<$scalar>, $check::<[$scalar; 2]>, $check::<[$scalar; 4]>),*] };
    }
    let stream = &gpu();
    each!(any: u32, i32).into_iter().try_for_each(|check| check(stream))?;
    each!(filterable: u8, i8, u16, i16, f16, f32).into_iter().try_for_each(|check| check(stream))
}
