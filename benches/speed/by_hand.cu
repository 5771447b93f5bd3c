// The kernels that the baselines launch.

#include <texref/legacy.cuh>

texture<float, cudaTextureType2D> image;

extern "C" __global__ void read_object(cudaTextureObject_t from, float* out) { *out = tex2D<float>(from, 0.5f, 0.5f); }

extern "C" __global__ void add_objects(cudaTextureObject_t a, cudaTextureObject_t b, float* out) {
    *out = tex2D<float>(a, 0.5f, 0.5f) + tex2D<float>(b, 0.5f, 0.5f);
}

extern "C" __global__ void hold(unsigned microseconds) {
    const auto nanoseconds = [] {
        unsigned long long now;
        asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(now));
        return now;
    };
    for (const auto start = nanoseconds(); nanoseconds() - start < microseconds * 1000ull;) {}
}

extern "C" __global__ void read_reference(float* out) { *out = tex2D(image, 0.5f, 0.5f); }

// One mip level, by one blended fetch of the level above for each texel.
extern "C" __global__ void halve(cudaTextureObject_t above, cudaSurfaceObject_t level, int width, int height) {
    const int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x >= width || y >= height) return;
    const float4 mean = tex2D<float4>(above, 2 * x + 1, 2 * y + 1);
    const auto byte = [](float unit) { return __float2uint_rn(255 * unit); };
    surf2Dwrite(make_uchar4(byte(mean.x), byte(mean.y), byte(mean.z), byte(mean.w)), level, 4 * x, y);
}
