// Reads every field of a handle. layout.ptx is this file under the first released texref.cuh, and stands for the PTX
// that users have built: never compile it again.

#include <texref/texref.cuh>
using namespace texref;

using Chain = Texture<int, D3, Normalized | Mipmapped>;
using Numbers = Texture<int, Buffer>;
using Ramp = Texture<float, D1, Linear>;
using Photo = Texture<unsigned char, D1, Linear | NormalizedFloat>;
using Layers = Surface<int, D2Layered>;

__device__ static void describe(Chain chain, int* out) {
    out[0] = chain.width(), out[1] = chain.height(), out[2] = chain.depth(), out[3] = chain.levels();
    out[4] = chain.sample_level(0.5f, 0.5f, 0.5f, 1);
}

extern "C" __global__ void describe_chain(Chain chain, int* out) { describe(chain, out); }

extern "C" __global__ void describe_last(Table<Chain> chains, int* out) { describe(chains[chains.size() - 1], out); }

extern "C" __global__ void fetch_ends(Numbers numbers, int* out) {
    out[0] = numbers.fetch(0), out[1] = numbers.fetch(numbers.width() - 1);
}

extern "C" __global__ void smooth(Ramp ramp, float x, float* out) { *out = ramp.sample_cubic(x); }

extern "C" __global__ void decode(Photo photo, float* out) { *out = photo.fetch(1); }

extern "C" __global__ void mark_last(Layers layers) {
    layers.write(layers.width() - 1, layers.height() - 1, layers.layers() - 1, 7);
}
