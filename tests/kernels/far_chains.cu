// Slots and levels at any index. `kernels!` declares Chain.

extern "C" __global__ void width_at(texref::Table<Chain> chains, long long slot, long long level, int* out) {
    *out = chains[slot].width(level);
}
