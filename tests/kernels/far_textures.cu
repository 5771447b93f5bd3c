// A fetch at any indices for each block. `kernels!` declares Source, and on a cube the one index is the layer.

#include "probe.cuh"

struct Fetch {
    Source it;
    Source::Value* out;

    template <class... Index> __device__ void operator()(Index... at) const {
#ifdef CUBE
        *out = it.sample(0.0f, 1.0f, 0.0f, at...);
#else
        *out = it.fetch(at...);
#endif
    }
};

__device__ void fetch(Source it, const Probe* probes, Source::Value* out) {
    with_indices(probes[blockIdx.x], Fetch{it, out + blockIdx.x});
}

TEXREF_REFERENCE(Source, source);

extern "C" __global__ void by_object(Source it, const Probe* probes, Source::Value* out) { fetch(it, probes, out); }
extern "C" __global__ void by_reference(const Probe* probes, Source::Value* out) { fetch(source, probes, out); }
