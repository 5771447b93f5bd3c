#include <texref/texref.cuh>

// A kernel sees a compressed texture as the texels that it decodes to, so this one serves BC1, BC2, BC3 and BC7.
using Albedo =
    texref::Texture<uchar4, texref::D2, texref::Normalized | texref::Linear | texref::Srgb | texref::Mipmapped>;
using Canvas = texref::Surface<uchar4, texref::D2>;

// Draws a square of level 0 texel for texel, and beside it a floor whose far end reads the small levels.
extern "C" __global__ void show(Albedo albedo, Canvas canvas) {
    const int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x >= canvas.width() || y >= canvas.height()) return;

    const int square = canvas.height();
    float4 light;
    if (x < square) {
        light = albedo.sample((x + 0.5f) / albedo.width(), (y + 0.5f) / albedo.height());
    } else {
        const float right = x + 0.5f - (square + canvas.width()) / 2.0f, depth = 1 / (y + 8.0f);
        const float u = right * depth, v = -square * depth;
        light = albedo.sample_grad(u, v, make_float2(depth, 0), make_float2(-u * depth, -v * depth));
    }
    canvas.write_srgb(x, y, make_float4(light.x, light.y, light.z, 1));
}
