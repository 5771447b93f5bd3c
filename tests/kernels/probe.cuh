// Passes COUNT indices, of a type that is chosen at run time, to a function.

// The indices, and the C++ type in which to pass them: `int`, `unsigned`, `long long` or `unsigned long long`.
struct Probe {
    long long at[4], type;
};

template <class Index, class Access> __device__ void with_indices_as(const Probe& probe, Access access) {
    const Index x = probe.at[0], y = probe.at[1], z = probe.at[2], w = probe.at[3];
    if constexpr (COUNT == 1) access(x);
    else if constexpr (COUNT == 2) access(x, y);
    else if constexpr (COUNT == 3) access(x, y, z);
    else access(x, y, z, w);
}

template <class Access> __device__ void with_indices(const Probe& probe, Access access) {
    if (probe.type == 0) with_indices_as<int>(probe, access);
    if (probe.type == 1) with_indices_as<unsigned>(probe, access);
    if (probe.type == 2) with_indices_as<long long>(probe, access);
    if (probe.type == 3) with_indices_as<unsigned long long>(probe, access);
}
