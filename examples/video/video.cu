#include <texref/texref.cuh>

using Luma = texref::Texture<unsigned char, texref::D2, texref::Linear | texref::NormalizedFloat>;
using Chroma = texref::Texture<uchar2, texref::D2, texref::Linear | texref::NormalizedFloat>;

// Scales a frame to that width and height, and writes it as planes of red, green and blue.
extern "C" __global__ void to_tensor(Luma luma, Chroma chroma, texref::FrameColor color, int width, int height,
                                     texref::f16* planes) {
    const int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x >= width || y >= height) return;

    const float4 rgb = color.rgb(luma, chroma, (x + 0.5f) * luma.width() / width, (y + 0.5f) * luma.height() / height);
    const int pixel = y * width + x, plane = width * height;
    planes[pixel] = rgb.x;
    planes[plane + pixel] = rgb.y;
    planes[2 * plane + pixel] = rgb.z;
}
