#include <texref/texref.cuh>

using Grey = texref::Texture<unsigned char, texref::D2, texref::Linear | texref::NormalizedFloat>;

// The view of NVIDIA's bicubic references, 512 pixels square, through three filters.
extern "C" __global__ void zoom(Grey grey, float3* out) {
    const int pixel = blockIdx.x * blockDim.x + threadIdx.x;
    const float u = pixel % 512 / 8.0f + 214.625f, v = pixel / 512 / 8.0f + 123;
    out[pixel] = make_float3(grey.sample(u, v), grey.sample_cubic(u, v), grey.sample_catmull_rom(u, v));
}
