#include <texref/texref.cuh>

using Canvas = texref::Surface<uchar4, texref::D2>;

// Draws a tile of rings, whose edges match.
extern "C" __global__ void draw(Canvas canvas) {
    const int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x >= canvas.width() || y >= canvas.height()) return;

    const float u = (x + 0.5f) / canvas.width() - 0.5f, v = (y + 0.5f) / canvas.height() - 0.5f;
    const float radius = sqrtf(u * u + v * v), ring = int(radius * 16) % 2;
    canvas.write_srgb(x, y, make_float4(0.02f + 0.9f * ring, 0.05f + ring * radius, 0.2f - 0.17f * ring, 1));
}
