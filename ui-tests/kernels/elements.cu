// Kernels over whatever type TAKEN is.

struct Particle { float x, y, z; int kind; };
struct Half { unsigned short bits; };
struct Opaque;
struct Wrapped { float* pointer; };

extern "C" __global__ void plain(TAKEN it) {}

namespace effects {
__global__ void renamed(int count, float* __restrict__ out) {}
}

__global__ void overloaded(int* out) {}
__global__ void overloaded(float* out) {}
