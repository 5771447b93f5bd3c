// Surface accesses whose geometry and width are values, so that one kernel serves every array.

#define DEVICE __device__ __forceinline__

using u32 = unsigned;
using u64 = unsigned long long;

// In the order of `ShapeKind`. Cubes are layers of images.
enum Geometry : u32 { D1, D2, D3, D1Layered, D2Layered };

// The widest access, in bytes.
constexpr u32 CHUNK = 16;

// Up to `CHUNK` bytes, from the low end of the first word.
struct Words {
    u32 at[4];
};

template <class T> DEVICE T read_as(u64 surface, u32 geometry, int x, int y, int z) {
    if (geometry == D2) return surf2Dread<T>(surface, x, y, cudaBoundaryModeZero);
    if (geometry == D3) return surf3Dread<T>(surface, x, y, z, cudaBoundaryModeZero);
    if (geometry == D2Layered) return surf2DLayeredread<T>(surface, x, y, z, cudaBoundaryModeZero);
    if (geometry == D1) return surf1Dread<T>(surface, x, cudaBoundaryModeZero);
    return surf1DLayeredread<T>(surface, x, z, cudaBoundaryModeZero);
}

template <class T> DEVICE void write_as(T value, u64 surface, u32 geometry, int x, int y, int z) {
    if (geometry == D2) surf2Dwrite(value, surface, x, y, cudaBoundaryModeZero);
    else if (geometry == D3) surf3Dwrite(value, surface, x, y, z, cudaBoundaryModeZero);
    else if (geometry == D2Layered) surf2DLayeredwrite(value, surface, x, y, z, cudaBoundaryModeZero);
    else if (geometry == D1) surf1Dwrite(value, surface, x, cudaBoundaryModeZero);
    else surf1DLayeredwrite(value, surface, x, z, cudaBoundaryModeZero);
}

// Runs a statement with `T` as the type of that many bytes: 1, 2, 4, 8 or 16.
#define WITH_TYPE_OF(BYTES, ...)                                     \
    if (BYTES == 16) { using T = uint4; __VA_ARGS__; }               \
    else if (BYTES == 4) { using T = u32; __VA_ARGS__; }             \
    else if (BYTES == 8) { using T = uint2; __VA_ARGS__; }           \
    else if (BYTES == 2) { using T = unsigned short; __VA_ARGS__; }  \
    else { using T = unsigned char; __VA_ARGS__; }

DEVICE Words to_words(u32 value) { return {{value, 0, 0, 0}}; }
DEVICE Words to_words(uint2 value) { return {{value.x, value.y, 0, 0}}; }
DEVICE Words to_words(uint4 value) { return {{value.x, value.y, value.z, value.w}}; }

template <class T> DEVICE T from_words(Words words, T) { return T(words.at[0]); }
DEVICE uint2 from_words(Words words, uint2) { return {words.at[0], words.at[1]}; }
DEVICE uint4 from_words(Words words, uint4) { return {words.at[0], words.at[1], words.at[2], words.at[3]}; }

// `x` is in bytes, and a multiple of `bytes`.
DEVICE Words read_surface(u64 surface, u32 geometry, u32 x, u32 y, u32 z, u32 bytes) {
    WITH_TYPE_OF(bytes, return to_words(read_as<T>(surface, geometry, x, y, z)))
}

DEVICE void write_surface(Words words, u64 surface, u32 geometry, u32 x, u32 y, u32 z, u32 bytes) {
    WITH_TYPE_OF(bytes, write_as(from_words(words, T{}), surface, geometry, x, y, z))
}
