// Compiled when it is loaded, with the alias that the table's declaration gives.

extern "C" __global__ void pick(texref::Table<Material> materials, int slot, float* out) {
    *out = materials[slot].sample(0.5f, 0.5f);
}
