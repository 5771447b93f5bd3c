//! Which types cross threads.

use cudarc::driver::CudaSlice;
use static_assertions::{assert_impl_all, assert_not_impl_any};

use crate::*;

assert_impl_all!(CudaArray<f32, D2>: Send, Sync);
assert_impl_all!(CudaMipmappedArray<f32, D2>: Send, Sync);
assert_impl_all!(CudaPitched<f32>: Send, Sync);
assert_impl_all!(CudaLinear<f32>: Send, Sync);
assert_impl_all!(video::VideoFrame<video::Nv12>: Send, Sync);
assert_impl_all!(video::ArrayFrame<video::I420>: Send, Sync);
assert_impl_all!(MipLevel<f32, D2>: Send, Sync);
assert_impl_all!(RegionMut<'_, f32>: Send, Sync);
assert_impl_all!(TextureRef: Send, Sync);
assert_impl_all!(SurfaceRef: Send, Sync);
assert_impl_all!(HostTexture<'_, f32, D2>: Send, Sync);
assert_impl_all!(TextureBuilder<f32, Buffer, &CudaSlice<f32>>: Send, Sync, Copy);
assert_impl_all!(OwnedTexture<CudaArray<f32, D2>, f32, D2>: Send, Sync);
assert_impl_all!(PinnedBuffer<f32>: Send, Sync);
assert_impl_all!(Transfer<f32>: Send, Sync);
assert_impl_all!(Error: Send, Sync);

// A view was ordered for one stream, and the per-thread stream is another one on another thread.
assert_not_impl_any!(TextureObject<'_, f32, D2>: Send, Sync);
assert_not_impl_any!(SurfaceObject<'_, f32, D2>: Send, Sync, Clone);
assert_not_impl_any!(TextureBinding<'_>: Send, Sync);
assert_not_impl_any!(SurfaceBinding<'_>: Send, Sync, Clone);
assert_not_impl_any!(PitchedPointer<'_, f32>: Send, Sync, Clone);
assert_not_impl_any!(TableView<'_, ()>: Send, Sync);

#[expect(dead_code, reason = "it only has to compile")]
fn a_table_crosses_threads<D: Texture>(table: TextureTable<D, CudaArray<f32, D2>>) -> impl Send + Sync {
    table
}
