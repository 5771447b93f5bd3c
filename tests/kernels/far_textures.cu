// A fetch at any indices for each block. `kernels!` declares Source, and on a cube the one index is the layer.

#include "probe.cuh"

__device__ void fetch(Source it, const Probe* probes, Source::Value* out) {
#ifdef CUBE
    with_indices(probes[blockIdx.x], [&](auto layer) { out[blockIdx.x] = it.sample(0.0f, 1.0f, 0.0f, layer); });
#else
    with_indices(probes[blockIdx.x], [&](auto... at) { out[blockIdx.x] = it.fetch(at...); });
#endif
}

TEXREF_REFERENCE(Source, source);

extern "C" __global__ void by_object(Source it, const Probe* probes, Source::Value* out) { fetch(it, probes, out); }
extern "C" __global__ void by_reference(const Probe* probes, Source::Value* out) { fetch(source, probes, out); }
