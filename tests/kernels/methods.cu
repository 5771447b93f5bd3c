// Calls each sampling method of texref.cuh that the CPU twin has. A query is coordinates or a level, then a layer.
#include <texref/texref.cuh>
using namespace texref;

using Photo = Texture<uchar4, D2, Normalized | Linear | Srgb | Gather>;
using Volume = Texture<float, D3>;
using Signals = Texture<f16x2, D1Layered, Linear>;
using Terrain = Texture<short, D2Layered, Normalized | Linear | NormalizedFloat | Mipmapped>;
using Relief = Texture<float, D2, Normalized | Mipmapped | Gather>;
using Sky = Texture<float2, CubeLayered, Normalized | Linear | Mipmapped>;

#define KERNEL(NAME, TEXTURE, VALUE, ...)                                                      \
    extern "C" __global__ void NAME(TEXTURE t, const float4* queries, VALUE* values) {         \
        const unsigned i = blockIdx.x * blockDim.x + threadIdx.x;                              \
        const float x = queries[i].x, y = queries[i].y, z = queries[i].z;                      \
        const int layer = queries[i].w;                                                        \
        const VALUE results[] = {__VA_ARGS__};                                                 \
        constexpr int count = sizeof results / sizeof(VALUE);                                  \
        for (int k = 0; k < count; ++k) values[i * count + k] = results[k];                    \
    }
#define FILTERS(...) \
    t.sample(__VA_ARGS__), t.sample_exact(__VA_ARGS__), t.sample_cubic(__VA_ARGS__), t.sample_catmull_rom(__VA_ARGS__)

KERNEL(photo, Photo, float4, FILTERS(x, y), t.gather<2>(x, y))
KERNEL(volume, Volume, float, FILTERS(x, y, z), t.fetch(int(x), int(y), int(z)))
KERNEL(signals, Signals, float2, FILTERS(x, layer), t.fetch(int(x), layer))
KERNEL(terrain, Terrain, float, FILTERS(x, y, layer), t.sample_level(x, y, layer, z),
       t.sample_grad(x, y, layer, float2{z / 8, x / 16}, float2{y / 32, z / 64}))
KERNEL(relief, Relief, float4, t.gather(x, y))
KERNEL(sky, Sky, float2, t.sample_grad(x, y, z, layer, float3{y / 4, z / 8, x / 8}, float3{z / 16, x / 32, y / 4}))

// The value, and the gradient along the first and the last axis.
#define PARTS(CALL, LAST) t.CALL.value, t.CALL.gradient[0], t.CALL.gradient[LAST]
#define GRADIENTS(LAST, ...)                                                                             \
    PARTS(sample_with_gradient(__VA_ARGS__), LAST), PARTS(sample_exact_with_gradient(__VA_ARGS__), LAST), \
        PARTS(sample_cubic_with_gradient(__VA_ARGS__), LAST)

KERNEL(photo_gradients, Photo, float4, GRADIENTS(1, x, y))
KERNEL(volume_gradients, Volume, float, GRADIENTS(2, x, y, z))
KERNEL(signals_gradients, Signals, float2, GRADIENTS(0, x, layer))
