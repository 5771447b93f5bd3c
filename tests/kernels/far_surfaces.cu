// One access at any indices. `kernels!` declares a type for each boundary.

#include "probe.cuh"

using Texel = Zeroed::Value;

// Reads the texel into `texels[1]`, and writes `texels[0]` in its place.
template <class Surface> struct Swap {
    Surface it;
    Texel* texels;

    template <class... Index> __device__ void operator()(Index... at) const {
        texels[1] = it.read(at...);
        it.write(at..., texels[0]);
    }
};

template <class Surface> __device__ void swap(Surface it, Probe probe, Texel* texels) {
    with_indices(probe, Swap<Surface>{it, texels});
}

TEXREF_REFERENCE(Zeroed, zeroed);
TEXREF_REFERENCE(Clamped, clamped);
TEXREF_REFERENCE(Trapping, trapping);

extern "C" __global__ void zero_object(Zeroed it, Probe probe, Texel* texels) { swap(it, probe, texels); }
extern "C" __global__ void zero_reference(Probe probe, Texel* texels) { swap<Zeroed>(zeroed, probe, texels); }
extern "C" __global__ void clamp_object(Clamped it, Probe probe, Texel* texels) { swap(it, probe, texels); }
extern "C" __global__ void clamp_reference(Probe probe, Texel* texels) { swap<Clamped>(clamped, probe, texels); }
extern "C" __global__ void trap_object(Trapping it, Probe probe, Texel* texels) { swap(it, probe, texels); }
extern "C" __global__ void trap_reference(Probe probe, Texel* texels) { swap<Trapping>(trapping, probe, texels); }
