// A frame's colour at each of a list of positions, for each format.

#include <texref/texref.cuh>

template <class Texel> using Plane = texref::Texture<Texel, texref::D2, texref::Linear | texref::NormalizedFloat>;
using Bytes = Plane<unsigned char>;

template <class... Planes>
__device__ void convert(texref::FrameColor color, const float2* positions, float4* colors, int count, Planes... planes) {
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < count) colors[i] = color.rgb(planes..., positions[i].x, positions[i].y);
}

extern "C" __global__ void nv12(Bytes luma, Plane<uchar2> chroma, texref::FrameColor color, const float2* positions,
                                float4* colors, int count) {
    convert(color, positions, colors, count, luma, chroma);
}

extern "C" __global__ void p010(Plane<unsigned short> luma, Plane<ushort2> chroma, texref::FrameColor color,
                                const float2* positions, float4* colors, int count) {
    convert(color, positions, colors, count, luma, chroma);
}

extern "C" __global__ void i420(Bytes luma, Bytes cb, Bytes cr, texref::FrameColor color, const float2* positions,
                                float4* colors, int count) {
    convert(color, positions, colors, count, luma, cb, cr);
}
