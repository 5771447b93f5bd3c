// Kernels over padded rows, which are committed as PTX. Block (x, y) handles that texel.

#include <texref/texref.cuh>

extern "C" __global__ void widen(texref::Pitched<const unsigned char> from, texref::Pitched<int> to) {
    const int x = blockIdx.x, y = blockIdx.y;
    if (x < from.width() && y < from.height()) to[y][x] = from[y][x] + 1000;
}

// The same, as it is written for cudaMallocPitch.
extern "C" __global__ void widen_by_hand(const unsigned char* from, size_t from_pitch, int* to, size_t to_pitch) {
    ((int*)((char*)to + blockIdx.y * to_pitch))[blockIdx.x] = from[blockIdx.y * from_pitch + blockIdx.x] + 1000;
}

extern "C" __global__ void measure(texref::Pitched<const unsigned char> image, long long* out) {
    out[0] = image.width(), out[1] = image.height(), out[2] = image.pitch();
}
