// Kernels for the tests and the benchmark.

#include <texref/texref.cuh>

using Counters = texref::Surface<unsigned, texref::D2>;
using Canvas = texref::Surface<uchar4, texref::D2>;
using Picture = texref::Texture<uchar4, texref::D2, texref::Normalized | texref::Mipmapped>;

__device__ unsigned long long nanoseconds() {
    unsigned long long now;
    asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(now));
    return now;
}

extern "C" __global__ void hold(unsigned milliseconds) {
    for (const auto start = nanoseconds(); nanoseconds() - start < milliseconds * 1000000ull;) {}
}

// Counts the texels that do not show `turn`, and makes each show the next. turns.wgsl does the same.
extern "C" __global__ void take_turn(Counters image, unsigned turn, unsigned* stale) {
    const int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x >= image.width() || y >= image.height()) return;
    const unsigned step = 2 * (y * image.width() + x) + 1;
    if (image.read(x, y) != turn * step) atomicAdd(stale, 1);
    image.write(x, y, (turn + 1) * step);
}

extern "C" __global__ void paint(Canvas canvas, unsigned frame) {
    const int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x < canvas.width() && y < canvas.height()) canvas.write(x, y, make_uchar4(x, y, frame, 255));
}

// Samples one level at each of its texels' centres.
extern "C" __global__ void read_level(Picture picture, float level, Canvas out) {
    const int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x >= out.width() || y >= out.height()) return;
    out.write(x, y, picture.sample_level((x + 0.5f) / out.width(), (y + 0.5f) / out.height(), level));
}
