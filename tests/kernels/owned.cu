#include <texref/texref.cuh>

using Material = texref::Texture<float, texref::D2, texref::Normalized | texref::Mipmapped>;
using Row = texref::Texture<float, texref::D1>;
using Grey = texref::Texture<unsigned char, texref::D2, texref::Linear | texref::NormalizedFloat>;
using Target = texref::Surface<float, texref::D1>;

static_assert(sizeof(texref::Table<Material>) == 16 && sizeof(Material) == 32, "the host passes these sizes");

__device__ static int thread_after(long long delay) {
    for (const long long start = clock64(); clock64() - start < delay;) {}
    return blockIdx.x * blockDim.x + threadIdx.x;
}

// Each thread of a warp reads another texture: its first and last level, its width and its level count.
extern "C" __global__ void survey(texref::Table<Material> materials, float4* out, long long delay) {
    const int slot = thread_after(delay);
    if (slot >= materials.size()) return;
    const Material material = materials[slot];
    out[slot] = make_float4(material.sample_level(0.5f, 0.5f, 0), material.sample_level(0.5f, 0.5f, material.levels() - 1),
                            material.width(), material.levels());
}

extern "C" __global__ void copy_row(Row from, Target to, long long delay) {
    const int x = thread_after(delay);
    if (x < to.width()) to.write(x, from.sample(x + 1.0f));
}

// The view of NVIDIA's bicubic references, 512 pixels square, through three filters.
extern "C" __global__ void zoom(Grey grey, float3* out) {
    const int pixel = thread_after(0);
    const float u = pixel % 512 / 8.0f + 214.625f, v = pixel / 512 / 8.0f + 123;
    out[pixel] = make_float3(grey.sample(u, v), grey.sample_cubic(u, v), grey.sample_catmull_rom(u, v));
}
