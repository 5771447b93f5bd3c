// Kernels whose types are written out, with the options OPTIONS.

using namespace texref;
using Taken = Texture<uchar4, D2, OPTIONS>;

TEXREF_REFERENCE(Taken, global);

extern "C" __global__ void by_object(Taken it, float4* out) { *out = it.sample(0, 0); }
extern "C" __global__ void by_table(Table<Taken> all, float4* out) { *out = all[0].sample(0, 0); }
extern "C" __global__ void by_reference(float4* out) { *out = global.sample(0, 0); }
