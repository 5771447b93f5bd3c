// sRGB texels, decoded and stored again. `kernels!` declares Photo and Canvas.

TEXREF_REFERENCE(Canvas, canvas);

extern "C" __global__ void copy(Photo src, Canvas dst) {
#ifdef PLAIN_WRITE
    dst.write(blockIdx.x, src.fetch(blockIdx.x));
#else
    dst.write_srgb(blockIdx.x, src.fetch(blockIdx.x));
#endif
}

extern "C" __global__ void encode(const Photo::Value* light) { canvas.write_srgb(blockIdx.x, light[blockIdx.x]); }
