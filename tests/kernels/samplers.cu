// Kernels that rely on the declared read mode or filter, which are committed as PTX.

#include <texref/texref.cuh>
using namespace texref;

using Scaled = Texture<uchar4, D1, NormalizedFloat>;
using Photo = Texture<uchar4, D1, Srgb>;
using Nearest = Texture<float, D1, Normalized>;
using Canvas = Surface<uchar4, D1>;

extern "C" __global__ void copy_values(Scaled src, Canvas dst) { dst.write(blockIdx.x, src.fetch(blockIdx.x)); }

extern "C" __global__ void copy_light(Photo src, Canvas dst) { dst.write_srgb(blockIdx.x, src.fetch(blockIdx.x)); }

extern "C" __global__ void fetch(Nearest src, float* out) { out[blockIdx.x] = src.fetch(blockIdx.x); }

extern "C" __global__ void fetch_first(Table<Nearest> all, float* out) { out[blockIdx.x] = all[0].fetch(blockIdx.x); }
