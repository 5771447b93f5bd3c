//! Objects: their getters, and how storage keeps them.

use test_support::probe::Probe;
use test_support::{gpu, on_new_thread, second_context};
use texref::cudarc::driver::{DevicePtr, sys};
use texref::descriptor::{Resource, ShapeKind};
use texref::prelude::*;
use texref::{CoordMode, ReadMode, Result};

use crate::references::Everything;

texture! { Plain<f32, D2>; }

#[test]
fn a_kept_view_needs_no_current_context() -> Result<()> {
    let stream = &gpu();
    let array = &CudaArray::<f32, D2>::zeros(stream, [4, 4])?;
    let handle = move || Plain::object(stream, array).map(|view| view.cu_tex_object());
    let first = on_new_thread(handle)?;
    let _current = second_context();
    assert_eq!(handle()?, first);
    Ok(())
}

#[test]
fn a_texture_object_reads_back_its_memory_and_sampler() -> Result<()> {
    let stream = &gpu();
    let chain = CudaMipmappedArray::<[u8; 4], D3>::zeros(stream, [8, 8, 8], Levels::Full)?;
    let object = Everything::object(stream, &chain)?;
    assert_eq!(object.resource()?, Resource::MipmappedArray(chain.cu_mipmapped_array()));
    let state = object.sampler()?;
    assert_eq!(state.address, [AddressMode::Wrap, AddressMode::Border, AddressMode::Mirror]);
    assert_eq!(
        (state.filter, state.mipmap_filter, state.max_anisotropy),
        (FilterMode::Linear, FilterMode::Linear, 8)
    );
    assert_eq!(
        (state.flags.coords(), state.flags.read_mode(u8::FORMAT)),
        (CoordMode::Normalized, ReadMode::Srgb)
    );
    assert_eq!((state.level_bias, state.level_clamp), (-0.5, [1.0, 2.5]));
    assert_eq!(state.border_color.map(f32::from_bits), [0.25, 0.5, 0.75, 1.0]);

    let (array, image) =
        (CudaArray::<f32, D2>::zeros(stream, [3, 2])?, CudaPitched::<f32>::zeros(stream, [3, 2])?);
    assert_eq!(Plain::object(stream, &array)?.resource()?, Resource::Array(array.cu_array()));
    let (address, format, pitch) = (image.cu_device_ptr(), f32::FORMAT, image.pitch());
    assert_eq!(
        Plain::object(stream, &image)?.resource()?,
        Resource::Pitched { address, format, extent: [3, 2], pitch }
    );
    let slice = stream.alloc_zeros::<f32>(5)?;
    let object = texture!(<f32, Buffer>).set_address(&slice).object(stream)?;
    assert_eq!(
        object.resource()?,
        Resource::Linear { address: slice.device_ptr(stream).0, format, bytes: 20 }
    );
    Ok(())
}

#[test]
fn surfaces_read_back_their_array() -> Result<()> {
    let stream = &gpu();
    let mut array = CudaArray::<f32, D2, LoadStore>::zeros(stream, [3, 2])?;
    let (handle, mut reference) =
        (array.cu_array(), Probe::surface(stream.context(), ShapeKind::D2, 4).surface_ref());
    assert_eq!(reference.array()?, None);
    assert_eq!(
        surface!(<f32, D2>).set_array(&mut array).bind(stream, &mut reference)?.array()?,
        Some(handle)
    );
    assert_eq!(
        surface!(<f32, D2>).set_array(&mut array).object(stream)?.resource()?,
        Resource::Array(handle)
    );
    Ok(())
}

#[test]
fn storage_keeps_its_objects_and_none_outlasts_its_memory() -> Result<()> {
    let stream = &gpu();
    let mut array = CudaArray::<f32, D2, LoadStore>::zeros(stream, [3, 2])?;
    let mut handles = || -> Result<_> {
        let texture = Plain::object(stream, &array)?.cu_tex_object();
        Ok((texture, surface!(<f32, D2>).set_array(&mut array).object(stream)?.cu_surf_object()))
    };
    let (texture, surface) = handles()?;
    assert_eq!(handles()?, (texture, surface));
    let are_alive = || {
        let mut desc = std::mem::MaybeUninit::uninit();
        // SAFETY: the driver looks each handle up, and refuses one that it does not know.
        let texture = unsafe { sys::cuTexObjectGetResourceDesc(desc.as_mut_ptr(), texture) };
        // SAFETY: as above.
        let surface = unsafe { sys::cuSurfObjectGetResourceDesc(desc.as_mut_ptr(), surface) };
        (texture.result().is_ok(), surface.result().is_ok())
    };
    assert_eq!(are_alive(), (true, true));
    stream.synchronize()?;
    drop(array);
    assert_eq!(are_alive(), (false, true), "the surface stays with the memory, in the pool");
    texref::release_caches(stream.context())?;
    assert_eq!(are_alive(), (false, false));
    Ok(())
}
