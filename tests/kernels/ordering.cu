// Kernels for the tests of ordering, threads and faults, which are committed as PTX.

#include <texref/texref.cuh>

using Cell = texref::Texture<int, texref::D2>;
using Chain = texref::Texture<int, texref::D2, texref::Normalized | texref::Mipmapped>;
using Numbers = texref::Texture<int, texref::Buffer>;
using Stack = texref::Texture<int, texref::D2Layered>;
using Target = texref::Surface<int, texref::D2>;

TEXREF_REFERENCE(Cell, cell);
TEXREF_REFERENCE(Target, target);

__device__ unsigned long long nanoseconds() {
    unsigned long long now;
    asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(now));
    return now;
}

// Holds its stream back, so that work on another overtakes it unless something orders the two.
extern "C" __global__ void hold(unsigned milliseconds) {
    for (const auto start = nanoseconds(); nanoseconds() - start < milliseconds * 1000000ull;) {}
}

extern "C" __global__ void fault() { __trap(); }

extern "C" __global__ void store(int* out, int value) { *out = value; }

extern "C" __global__ void read_object(Cell from, int* out) { *out = from.sample(0.5f, 0.5f); }
extern "C" __global__ void read_reference(int* out) { *out = cell.sample(0.5f, 0.5f); }
extern "C" __global__ void read_chain(Chain from, int* out) { *out = from.sample_level(0.5f, 0.5f, 0.0f); }
extern "C" __global__ void read_buffer(Numbers from, int* out) { *out = from.fetch(0); }

extern "C" __global__ void write_object(Target to, int value) { to.write(0, 0, value); }
extern "C" __global__ void write_reference(int value) { target.write(0, 0, value); }

// Counts the launches that read `expected` in the first texel of `counts`, and the others in the second.
__device__ void count(Cell from, Target counts, int expected) {
    const int x = from.sample(0.5f, 0.5f) != expected;
    counts.write(x, 0, counts.read(x, 0) + 1);
}
extern "C" __global__ void count_objects(Cell from, Target counts, int expected) { count(from, counts, expected); }
extern "C" __global__ void count_references(int expected) { count(cell, target, expected); }

extern "C" __global__ void read_layer(Stack from, int layer, int* out) { *out = from.sample(0.5f, 0.5f, layer); }
extern "C" __global__ void read_table(texref::Table<Cell> from, int* out) { *out = from[0].sample(0.5f, 0.5f); }

extern "C" __global__ void read_pitched(texref::Pitched<const int> from, int* out) { *out = from[0][0]; }
extern "C" __global__ void write_pitched(texref::Pitched<int> to, int value) { to[0][0] = value; }
