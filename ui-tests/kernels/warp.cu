// The kernels that the cases of `kernels!` get wrong.

texture<float, 2> table;

extern "C" __global__ void shade(cudaTextureObject_t src, cudaSurfaceObject_t dst, float x) {
    surf2Dwrite(tex2D<float>(src, x, x), dst, 0, 0);
}

extern "C" __global__ void look_up(float* out) { *out = tex2D(table, 1, 2); }

__global__ void mangled() {}

extern "C" __global__ void repeat(unsigned count) {}
