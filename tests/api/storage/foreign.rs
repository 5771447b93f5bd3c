//! Memory that other code made, as textures read it.

use std::fs::File;
use std::os::fd::FromRawFd;
use std::{mem, ptr};

use test_support::probe::{self, Fetch, Probe, at, floats, index};
use test_support::raw_memory::{RawArray, address_of};
use test_support::{distinct, gpu, read_both};
use texref::cudarc::driver::sys::CUarray_format::*;
use texref::cudarc::driver::sys::{self, CUdeviceptr};
use texref::descriptor::ShapeKind;
use texref::prelude::*;
use texref::storage::{CudaLinear, ForeignError};
use texref::{Error, Result};

#[test]
#[ignore = "needs a GPU"]
fn each_normalized_and_srgb_format_reads_as_texrefs_own_array_does() -> Result<()> {
    let stream = &gpu();
    let (ctx, probe) = (stream.context(), Probe::texture(stream.context(), ShapeKind::D2, Fetch::Plain));
    let queries =
        Vec::from_iter((0..200).map(|i| at(&[i as f32 * 0.053 - 1.5, (i % 23) as f32 * 0.41 - 0.7])));
    macro_rules! check {
        ($($format:ident, $channels:literal: $texel:ty, $read:expr;)*) => {$({
            let mut texels = vec![<$texel as bytemuck::Zeroable>::zeroed(); Format::of::<$texel>().elements([8, 8, 1]).iter().product()];
            fastrand::Rng::with_seed(1).fill(bytemuck::cast_slice_mut(&mut texels));
            let (own, raw) = (CudaArray::<$texel, D2>::from_slice(stream, [8, 8], &texels)?, RawArray::new(ctx, ($format, $channels), [8, 8], 0)?);
            // SAFETY: the array is its own owner, and is written before it is read.
            let mut foreign = unsafe { CudaArray::<$texel, D2>::from_raw_with_owner(ctx, raw.0, raw) }?;
            foreign.copy_from(stream, &own)?;
            assert!(foreign.to_vec(stream)? == texels);
            let texture = texture!(<$texel, D2>).set_read_mode($read).set_filter_mode(Linear).set_address_mode(UnnormalizedBorder);
            let read = |array| read_both!(stream, probe, texture.set_array(array), &queries);
            assert!(read(&foreign) == read(&own), "{:?} as {:?}", $format, $read);
        })*};
    }
    check! {
        CU_AD_FORMAT_UNORM_INT8X1, 1: u8, NormalizedFloat;
        CU_AD_FORMAT_UNORM_INT8X2, 2: [u8; 2], NormalizedFloat;
        CU_AD_FORMAT_UNORM_INT8X4, 4: [u8; 4], NormalizedFloat;
        CU_AD_FORMAT_UNORM_INT16X1, 1: u16, NormalizedFloat;
        CU_AD_FORMAT_UNORM_INT16X2, 2: [u16; 2], NormalizedFloat;
        CU_AD_FORMAT_UNORM_INT16X4, 4: [u16; 4], NormalizedFloat;
        CU_AD_FORMAT_SNORM_INT8X1, 1: i8, NormalizedFloat;
        CU_AD_FORMAT_SNORM_INT8X2, 2: [i8; 2], NormalizedFloat;
        CU_AD_FORMAT_SNORM_INT8X4, 4: [i8; 4], NormalizedFloat;
        CU_AD_FORMAT_SNORM_INT16X1, 1: i16, NormalizedFloat;
        CU_AD_FORMAT_SNORM_INT16X2, 2: [i16; 2], NormalizedFloat;
        CU_AD_FORMAT_SNORM_INT16X4, 4: [i16; 4], NormalizedFloat;
        CU_AD_FORMAT_BC1_UNORM_SRGB, 4: Bc1, Srgb;
        CU_AD_FORMAT_BC2_UNORM_SRGB, 4: Bc2, Srgb;
        CU_AD_FORMAT_BC3_UNORM_SRGB, 4: Bc3, Srgb;
        CU_AD_FORMAT_BC7_UNORM_SRGB, 4: Bc7, Srgb;
        CU_AD_FORMAT_UNORM_INT8X4, 4: [u8; 4], Srgb;
        CU_AD_FORMAT_UNORM_INT8X1, 1: u8, Srgb;
    }
    Ok(())
}

#[test]
#[ignore = "needs a GPU"]
fn a_normalized_array_has_borders_and_is_written_as_a_surface() -> Result<()> {
    let stream = &gpu();
    let ctx = stream.context();
    let raw =
        RawArray::new(ctx, (CU_AD_FORMAT_UNORM_INT8X4, 4), [1024, 512], sys::CUDA_ARRAY3D_SURFACE_LDST)?;
    // SAFETY: the array is its own owner, and is written before it is read.
    let mut array = unsafe { CudaArray::<[u8; 4], D2, LoadStore>::from_raw_with_owner(ctx, raw.0, raw) }?;
    // A copy on the device is a kernel's writes to a surface.
    let texels = distinct::<[u8; 4]>(1024 * 512, 0);
    array.copy_from(stream, &stream.clone_htod(&texels)?)?;
    assert!(array.to_vec(stream)? == texels);
    let texture = texture!(<[u8; 4], D2>).set_read_mode(NormalizedFloat).set_address_mode(UnnormalizedBorder);
    let texture = texture.set_border_color([0.2_f32, 0.4, 0.6, 1.0]).set_array(&array);
    let probe = Probe::texture(ctx, ShapeKind::D2, Fetch::Plain);
    let refusal = texture.bind(stream, &mut probe.texture_ref()).unwrap_err();
    assert_eq!(refusal, ForeignError::ReferenceBorder { name: "UNORM_INT8X4".into() }.into());
    let outside = probe::run(stream, &probe.by_object, &texture.object(stream)?, &[at(&[-3.0, 0.5])]);
    assert_eq!(outside[0].map(f32::from_bits), [0.2, 0.4, 0.6, 1.0]);
    Ok(())
}

#[test]
#[ignore = "needs a GPU"]
fn linear_storage_is_read_from_its_first_texel_at_any_alignment() -> Result<()> {
    let stream = &gpu();
    let (ctx, probe) = (stream.context(), Probe::texture(stream.context(), ShapeKind::Buffer, Fetch::Plain));
    let tensor = std::sync::Arc::new(stream.clone_htod(&Vec::from_iter(0..=255_u8))?);
    // SAFETY: the tensor is the owner, and all work is on its stream.
    let part = |start: u64| unsafe {
        CudaLinear::<u8>::from_raw(ctx, address_of(&tensor) + start, 100, tensor.clone())
    };
    let (aligned, shifted, texture) =
        (part(0)?, part(51)?, texture!(<u8, Buffer>).set_read_mode(NormalizedFloat));
    assert_eq!(
        floats(read_both!(stream, probe, texture.set_address(&aligned), [index(51), index(100)])),
        [0.2, 0.0]
    );

    let misaligned = Error::MisalignedBuffer { offset: 51, alignment: 512 };
    assert_eq!(texture.set_address(&shifted).object(stream).unwrap_err(), misaligned);
    let (object, offset) = texture.set_address(&shifted).object_with_offset(stream)?;
    assert_eq!(floats(probe::run(stream, &probe.by_object, &object, &[index(offset)])), [0.2]);
    assert_eq!(texture.owned(shifted).unwrap_err(), misaligned);
    Ok(())
}

const PAGE: usize = 2 << 20;

/// Pages that lie side by side in a reserved range, as a framework's growing allocator has them.
struct Pages(CUdeviceptr, Vec<u64>);

impl Pages {
    fn new(ctx: &CudaContext, count: usize) -> Result<Self> {
        ctx.bind_to_thread()?;
        // SAFETY: both are made of numbers, and of enums with a variant 0. That makes the location device 0.
        let (mut kind, mut access): (sys::CUmemAllocationProp, sys::CUmemAccessDesc) =
            unsafe { mem::zeroed() };
        kind.type_ = sys::CUmemAllocationType::CU_MEM_ALLOCATION_TYPE_PINNED;
        kind.requestedHandleTypes = sys::CUmemAllocationHandleType::CU_MEM_HANDLE_TYPE_POSIX_FILE_DESCRIPTOR;
        kind.location.type_ = sys::CUmemLocationType::CU_MEM_LOCATION_TYPE_DEVICE;
        (access.location, access.flags) =
            (kind.location, sys::CUmemAccess_flags::CU_MEM_ACCESS_FLAGS_PROT_READWRITE);
        let (mut start, mut handles) = (0, vec![0; count]);
        // SAFETY: the out-pointer is valid.
        unsafe { sys::cuMemAddressReserve(&mut start, count * PAGE, 0, 0, 0) }.result()?;
        for (page, handle) in handles.iter_mut().enumerate() {
            // SAFETY: both pointers are valid.
            unsafe { sys::cuMemCreate(handle, PAGE, &kind, 0) }.result()?;
            // SAFETY: that part of the range is reserved, and not yet mapped.
            unsafe { sys::cuMemMap(start + (page * PAGE) as u64, PAGE, 0, *handle, 0) }.result()?;
        }
        // SAFETY: the range is mapped.
        unsafe { sys::cuMemSetAccess(start, count * PAGE, &access, 1) }.result()?;
        Ok(Self(start, handles))
    }
}

impl Drop for Pages {
    fn drop(&mut self) {
        for (page, &handle) in self.1.iter().enumerate() {
            // SAFETY: this is the only owner, and no work uses the pages.
            unsafe { sys::cuMemUnmap(self.0 + (page * PAGE) as u64, PAGE) };
            // SAFETY: as above.
            unsafe { sys::cuMemRelease(handle) };
        }
        // SAFETY: as above.
        unsafe { sys::cuMemAddressFree(self.0, self.1.len() * PAGE) };
    }
}

#[test]
#[ignore = "needs a GPU"]
fn rows_may_span_the_pages_of_a_reserved_range_but_not_leave_it() -> Result<()> {
    let stream = &gpu();
    let (ctx, pages, pitch) = (stream.context(), Pages::new(stream.context(), 2)?, Pitch::Texels(1024));
    // SAFETY: it is refused.
    let refusal =
        unsafe { CudaPitched::<f32>::from_raw(ctx, pages.0, [1024, 1025], pitch, pages) }.unwrap_err();
    assert_eq!(
        refusal.error,
        ForeignError::PastAllocation { value: 2 * PAGE + 4096, limit: 2 * PAGE }.into()
    );
    // SAFETY: the pages are their own owner, and are written before they are read.
    let mut image = unsafe {
        CudaPitched::<f32>::from_raw(ctx, refusal.storage.0, [1024, 1024], pitch, refusal.storage)
    }?;
    image.copy_from(stream, &Vec::from_iter((0..1 << 20).map(|i| i as f32)))?;
    let (probe, texture) =
        (Probe::texture(ctx, ShapeKind::D2, Fetch::Plain), texture!(<f32, D2>).set_address_2d(&image));
    assert_eq!(
        floats(read_both!(stream, probe, texture, [at(&[3.5, 0.5]), at(&[1023.5, 1023.5])])),
        [3.0, 1048575.0]
    );
    Ok(())
}

#[test]
#[ignore = "needs a GPU"]
fn a_mapped_buffer_is_a_copys_source_and_a_texture_of_wider_texels() -> Result<()> {
    let stream = &gpu();
    let (ctx, pages, mut descriptor) = (stream.context(), Pages::new(stream.context(), 1)?, -1);
    let texels = distinct::<u16>(PAGE / 2, 0);
    // SAFETY: the pages outlive it, and nothing else uses them meanwhile.
    unsafe { CudaLinear::<u16>::from_raw(ctx, pages.0, PAGE / 2, ()) }?.copy_from(stream, &texels)?;
    let kind = sys::CUmemAllocationHandleType::CU_MEM_HANDLE_TYPE_POSIX_FILE_DESCRIPTOR;
    // SAFETY: that kind of handle is an `int`.
    unsafe { sys::cuMemExportToShareableHandle(ptr::from_mut(&mut descriptor).cast(), pages.1[0], kind, 0) }
        .result()?;
    // SAFETY: the descriptor is new.
    let file = unsafe { File::from_raw_fd(descriptor) };
    // SAFETY: it is one page.
    let mapped = unsafe { ctx.import_external_memory(file, PAGE as u64) }?.map_all()?;

    let words = mapped.as_texels::<u16>()?;
    assert!(CudaArray::<u16, D2>::from_slice(stream, [1024, 1024], &words)?.to_vec(stream)? == texels);
    let rows = words.as_pitched([1024, 1024], Pitch::Texels(1024))?;
    let (probe, texture) =
        (Probe::texture(ctx, ShapeKind::D2, Fetch::Plain), texture!(<u16, D2>).set_address_2d(&rows));
    assert_eq!(read_both!(stream, probe, texture, [at(&[7.5, 2.5])])[0][0], u32::from(texels[2055]));
    let (probe, texture) =
        (Probe::texture(ctx, ShapeKind::Buffer, Fetch::Plain), texture!(<u8, Buffer>).set_address(&mapped));
    assert_eq!(read_both!(stream, probe, texture, [index(18)])[0][0], u32::from(texels[9] as u8));

    kernels! { Rows from "tests/kernels/pitched.ptx" { fn widen_by_hand(from: &[u8], from_pitch: usize, to: &mut [i32], to_pitch: usize); } }
    let mut widened = stream.alloc_zeros::<i32>(4)?;
    // SAFETY: both slices have a row of four.
    unsafe {
        Rows::load(ctx)?.widen_by_hand(stream, test_support::blocks([4, 1, 1]), &mapped, 4, &mut widened, 16)
    }?;
    assert_eq!(stream.clone_dtoh(&widened)?[2], i32::from(texels[1] as u8) + 1000);
    Ok(())
}
