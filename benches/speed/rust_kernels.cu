// Three kernels of examples/kernels, as one would write them in CUDA C++.
#include <texref/texref.cuh>

constexpr unsigned filtered = texref::Normalized | texref::Linear;
using Photo = texref::Texture<uchar4, texref::D2, filtered | texref::NormalizedFloat>;
using Density = texref::Texture<unsigned short, texref::D3, filtered | texref::NormalizedFloat>;
using Transfer = texref::Texture<float4, texref::D1, filtered>;
using Views = texref::Texture<float, texref::D2Layered, texref::Linear>;
using Canvas = texref::Surface<uchar4, texref::D2>;
using Voxels = texref::Surface<float, texref::D3>;

struct Turn {
    float3 u, v;
};

struct Camera {
    float3 corner, right, down, step, light;
};

extern "C" __global__ void rotate(Photo photo, Turn turn, Canvas canvas) {
    const int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x >= canvas.width() || y >= canvas.height()) return;

    const auto along = [&](float3 row) { return fmaf(x, row.x, fmaf(y, row.y, row.z)); };
    canvas.write_normalized(x, y, photo.sample(along(turn.u), along(turn.v)));
}

extern "C" __global__ void render(Density density, Transfer transfer, Camera camera, int steps, Canvas canvas) {
    const int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x >= canvas.width() || y >= canvas.height()) return;

    float3 color = {};
    float clear = 1;
    for (int i = 0; i < steps; ++i) {
        const auto along = [&](float float3::*axis) {
            return fmaf(i, camera.step.*axis, fmaf(y, camera.down.*axis, fmaf(x, camera.right.*axis, camera.corner.*axis)));
        };
        const float3 p = {along(&float3::x), along(&float3::y), along(&float3::z)};
        const float here = density.sample(p.x, p.y, p.z);
        const float4 matter = transfer.sample(here);
        if (matter.w == 0) continue;
        const float lit = density.sample(p.x + camera.light.x, p.y + camera.light.y, p.z + camera.light.z);
        const float weight = clear * matter.w * __saturatef(0.55f + 9 * (here - lit));
        color = {color.x + weight * matter.x, color.y + weight * matter.y, color.z + weight * matter.z};
        clear *= 1 - matter.w;
    }
    canvas.write_normalized(x, y, make_float4(color.x, color.y, color.z, 1));
}

// The grid covers the volume exactly.
extern "C" __global__ void back_project(Views views, float source, float pixel, Voxels volume) {
    const int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
    const int z = blockIdx.z * blockDim.z + threadIdx.z;
    const auto centre = [&](int index) { return (index + 0.5f) * 2 / volume.width() - 1; };
    const float3 p = {centre(x), centre(y), centre(z)};
    float sum = 0;
    for (int view = 0; view < views.layers(); ++view) {
        float sine, cosine;
        sincospif(2.0f * view / views.layers(), &sine, &cosine);
        const float zoom = source / (source - p.x * cosine - p.y * sine);
        const float u = zoom * (p.y * cosine - p.x * sine) / pixel, v = zoom * p.z / pixel;
        sum += zoom * zoom * views.sample(u + views.width() / 2.0f, v + views.height() / 2.0f, view);
    }
    volume.write(x, y, z, volume.read(x, y, z) + sum * 3.14159265f / views.layers());
}
