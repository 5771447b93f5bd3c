// Makes several mip levels in one launch. Each block filters its tile of the first from the level above, and the
// later ones from shared memory. Where an extent is odd, neighbouring tiles overlap and write the same values.

#include "surface.cuh"

// The host writes a value over each of these zeros before it loads the PTX, and the driver's compiler drops the
// branches that are left dead. So one small module serves every format as well as a template would.
#define SETTING(NAME)                                      \
    DEVICE u32 NAME() {                                    \
        u32 value;                                         \
        asm("mov.u32 %0, 0; // set " #NAME : "=r"(value)); \
        return value;                                      \
    }
SETTING(geometry)
SETTING(rank)
SETTING(scalar)
SETTING(texel_shift)
SETTING(srgb)
// Without the code for odd extents, the kernel needs so few registers that twice as many threads run at once.
SETTING(all_even)

DEVICE u32 texel_bytes() { return 1 << texel_shift(); }
DEVICE u32 texel_at(u32 byte) { return byte >> texel_shift(); }

// In the order of `ScalarKind`.
enum Scalar : u32 { U8, I8, U16, I16, U32, I32, F16, F32 };

// These mirror mipmaps.rs. A thread makes one texel, or the group of texels that one chunk of a row shrinks to.
constexpr u32 MAX_THREADS = 1024, MAX_LEVELS = 8, GROUP = CHUNK / 2;

struct Divisor {
    u32 value, reciprocal;  // 2^31 over the value, rounded up.

    DEVICE u32 quotient(u32 of) const { return __umulhi(2 * of, reciprocal); }
};

// The groups of a tile, or its single texels.
struct Items {
    Divisor in_row;
    u32 count;
};

struct Level {
    u64 surface;
    u32 size[3];
    u32 step[3];  // From one block's tile to the next.
    Divisor tile_height;
    u32 tile_width;
    u32 grouped_width;  // The level's texels before this column are made in groups.
    Items groups, singles;
    u32 shared_offset, shared_pitch;
    u32 threads;  // How many have work at this level or a later one, in whole warps.
    u32 is_even;
};

struct Pass {
    Level levels[MAX_LEVELS + 1];  // The first is only read.
    u64 count;
};
static_assert(sizeof(Pass) == 800);

extern __shared__ uint4 tiles[];
__shared__ float linear_light[256];

// An integer's bits, taken as a float, are a denormal of that many steps. Weighted by this as well, the sum is the
// mean in steps of 2^-23, and adding 1 leaves it in the low bits, rounded half to even. No conversion is needed.
DEVICE float weight_scale() { return scalar() <= I16 && !srgb() ? 0x1p126f : 1.0f; }

// Flipping the sign bits orders signed integers as unsigned ones.
DEVICE u32 sign_bits() { return scalar() == I8 ? 0x80808080 : scalar() == I16 ? 0x80008000 : 0; }

// The texture unit does not decode the last of two or four channels. A word holds whole texels.
DEVICE bool is_alpha(u32 lane) { return lane == 3 ? texel_bytes() > 1 : lane == 1 && texel_bytes() == 2; }

// The weighted sums of the scalars in one word.
struct Sum {
    u32 least_scalar;  // The first kind of scalar that can be in this word, which keeps the PTX short.
    float lanes[4] = {-0.0f, -0.0f, -0.0f, -0.0f};
    float least = __uint_as_float(0x7f800000), greatest = -least;  // Among the taps of an f32.

    DEVICE bool has_bytes() const { return least_scalar <= I8 && scalar() <= I8; }
    DEVICE bool has_shorts() const { return least_scalar <= I16 && scalar() <= I16; }
    DEVICE bool has_halves() const { return least_scalar <= F16 && scalar() == F16; }

    // If `Sloped`, each later texel of the word weighs `slope` more.
    template <bool Sloped> DEVICE void add(u32 word, float weight, float slope) {
        float values[4] = {__uint_as_float(word)};
        least = fminf(least, values[0]), greatest = fmaxf(greatest, values[0]);
        word ^= sign_bits();
        if (has_bytes()) {
#pragma unroll
            for (u32 lane = 0; lane < 4; lane++) values[lane] = __uint_as_float(__byte_perm(word, 0, 0x4440 + lane));
            if (srgb()) {
#pragma unroll
                for (u32 lane = 0; lane < 4; lane++) {
                    const u32 byte = __float_as_uint(values[lane]);
                    values[lane] = is_alpha(lane) ? float(byte) : linear_light[byte];
                }
            }
        } else if (has_shorts()) {
            values[0] = __uint_as_float(word & 0xffff), values[1] = __uint_as_float(word >> 16);
        } else if (has_halves()) {
            asm("{ .reg .b16 a, b; mov.b32 {a, b}, %2; cvt.f32.f16 %0, a; cvt.f32.f16 %1, b; }"
                : "=f"(values[0]), "=f"(values[1])
                : "r"(word));
        }
#pragma unroll
        for (u32 lane = 0; lane < 4; lane++) {
            const u32 texel = Sloped ? texel_at(lane * (has_bytes() ? 1 : 2)) : 0;
            lanes[lane] = fmaf(values[lane], texel ? fmaf(texel, slope, weight) : weight, lanes[lane]);
        }
    }

    DEVICE u32 rounded(u32 lane) const {
        const float sum = lanes[lane];
        if (!srgb()) return __float_as_uint(sum + 1.0f);
        const float encoded = sum <= 0.0031308f ? 12.92f * sum : 1.055f * __powf(sum, 1 / 2.4f) - 0.055f;
        return __float_as_uint((is_alpha(lane) ? sum : 255 * encoded) + 0x1p23f);
    }

    // Rounding can carry a sum past its taps, which would change a constant image or overflow. Narrower scalars
    // round that error away. A NaN stays one.
    DEVICE float within_taps() const {
        return lanes[0] < least ? least : lanes[0] > greatest ? greatest : lanes[0];
    }

    DEVICE u32 word() const {
        u32 word = __float_as_uint(within_taps());
        if (has_bytes()) {
            const u32 low = __byte_perm(rounded(0), rounded(1), 0x40), high = __byte_perm(rounded(2), rounded(3), 0x40);
            word = __byte_perm(low, high, 0x5410);
        } else if (has_shorts()) {
            word = __byte_perm(rounded(0), rounded(1), 0x5410);
        } else if (has_halves()) {
            asm("{ .reg .b16 a, b; cvt.rn.f16.f32 a, %1; cvt.rn.f16.f32 b, %2; mov.b32 %0, {a, b}; }"
                : "=r"(word)
                : "f"(lanes[0]), "f"(lanes[1]));
        }
        return word ^ sign_bits();
    }
};

// Gives the mean that a `Sum` of bytes with equal weights would, in half the instructions.
struct ByteSum {
    u32 pairs[2] = {};  // The even bytes and the odd ones, in 16 bits each.

    DEVICE void add(u32 word) {
        word ^= sign_bits();
        pairs[0] += word & 0x00ff00ff, pairs[1] += __byte_perm(word, 0, 0x4341);
    }

    DEVICE u32 word() const {
        const auto rounded = [](u32 pair) {
            return pair + ((1 << rank() - 1) - 1) * 0x10001 + (pair >> rank() & 0x10001) << 8 - rank();
        };
        return __byte_perm(rounded(pairs[0]), rounded(pairs[1]), 0x7351) ^ sign_bits();
    }
};

// The texels of the level above that one texel covers along an axis, each weighted by how much of it is covered.
struct Taps {
    u32 count;
    float first, second, third;
    float slope;  // For each later texel, the first weighs this much less, and the third this much more.
};

template <bool Even> DEVICE Taps taps_of(u32 axis, u32 index, u32 above) {
    if ((axis > 0 && axis >= rank()) || (!Even && !all_even() && above == 1)) return {1, 1, 0, 0, 0};
    if (Even || all_even() || above % 2 == 0) return {2, 0.5f, 0.5f, 0, 0};
    const float unit = __fdividef(1, above);
    return {3, (above / 2 - index) * unit, above / 2 * unit, (index + 1) * unit, unit};
}

// The taps of one row.
struct Row {
    Words first, second, third;
};

// `read_row(y, z)` gives a row, counted from the first that is covered.
template <bool Grouped, bool Even, class ReadRow>
DEVICE Words filter(Taps along_x, Taps along_y, Taps along_z, ReadRow read_row) {
    constexpr u32 WORDS = Grouped ? GROUP / 4 : 4;
    const bool adds_bytes = Even && scalar() <= I8 && !srgb();
    Sum sums[4] = {{U8}, {Grouped ? U8 : U16}, {F32}, {F32}};
    ByteSum byte_sums[2];
    const auto add = [&](const Words& words, float weight, float slope) {
#pragma unroll
        for (u32 word = 0; word < WORDS; word++) {
            const u32 texel = Grouped && !Even ? texel_at(4 * word) : 0;
            const float own_weight = texel ? fmaf(texel, slope, weight) : weight;
            sums[word].add<Grouped && !Even>(words.at[word], own_weight, slope);
            if (word < 2) byte_sums[word].add(words.at[word]);
        }
    };
    const auto add_row = [&](const Row& row, float weight) {
        add(row.first, weight * along_x.first, weight * -along_x.slope);
        if (along_x.count > 1) add(row.second, weight * along_x.second, 0);
        if (along_x.count > 2) add(row.third, weight * along_x.third, weight * along_x.slope);
    };
#pragma unroll 1
    for (u32 z = 0;; z++) {
        const float weight = weight_scale() * (z == 0 ? along_z.first : z == 1 ? along_z.second : along_z.third);
        // Every row is asked for before any is used, so that their loads overlap.
        Row first = read_row(0, z), second, third;
        if (along_y.count > 1) second = read_row(1, z);
        if (along_y.count > 2) third = read_row(2, z);
        add_row(first, weight * along_y.first);
        if (along_y.count > 1) add_row(second, weight * along_y.second);
        if (along_y.count > 2) add_row(third, weight * along_y.third);
        if (rank() < 3 || z + 1 == along_z.count) break;
    }
    if (adds_bytes) return {{byte_sums[0].word(), byte_sums[1].word()}};
    return {{sums[0].word(), sums[1].word(), sums[2].word(), sums[3].word()}};
}

// The taps of a group: the even texels of a chunk, the odd ones, and the later even ones with the `next` texel.
DEVICE Row deinterleave(Words chunk, Words next) {
    const u32 a = chunk.at[0], b = chunk.at[1], c = chunk.at[2], d = chunk.at[3];
    if (texel_bytes() == 8) return {{{a, b}}, {{c, d}}, next};
    if (texel_bytes() == 4) return {{{a, c}}, {{b, d}}, {{c, next.at[0]}}};
    const u32 even = texel_bytes() == 2 ? 0x5410 : 0x6420, odd = texel_bytes() == 2 ? 0x7632 : 0x7531;
    const u32 later = 0x3210 + 0x1111 * texel_bytes(), low = __byte_perm(a, b, even), high = __byte_perm(c, d, even);
    return {{{low, high}},
            {{__byte_perm(a, b, odd), __byte_perm(c, d, odd)}},
            {{__byte_perm(low, high, later), __byte_perm(high, next.at[0], later)}}};
}

// Makes the groups or the single texels of this block's tile of `level`, in its surface and in shared memory. `Even`
// promises two taps on each axis.
template <bool FromSurface, bool Grouped, bool Even> DEVICE void make(const Level& above, const Level& level) {
    const Items& items = Grouped ? level.groups : level.singles;
    const u32 bytes = Grouped ? GROUP : texel_bytes(), left = blockIdx.x * level.step[0];
    const u32 skipped = Grouped ? 0 : max(left, level.grouped_width) - left;
    const u32 end = Grouped ? level.grouped_width : min(level.size[0], left + level.tile_width);
    if (left + skipped >= end) return;
#pragma unroll 1
    for (u32 index = threadIdx.x; index < items.count; index += blockDim.x) {
        const u32 line = items.in_row.quotient(index), tile_z = rank() == 3 ? level.tile_height.quotient(line) : 0;
        const u32 tile_x = skipped + texel_at(bytes) * (index - line * items.in_row.value);
        const u32 tile_y = line - tile_z * level.tile_height.value;
        const u32 x = left + tile_x, y = blockIdx.y * level.step[1] + tile_y;
        const u32 z = rank() == 3 ? blockIdx.z * level.step[2] + tile_z : blockIdx.z;
        if (x >= end || y >= level.size[1] || (rank() == 3 && z >= level.size[2])) continue;

        const Taps along_x = taps_of<Even>(0, x, above.size[0]), along_y = taps_of<Even>(1, y, above.size[1]);
        const Taps along_z = taps_of<Even>(2, z, above.size[2]);
        const auto read_row = [&](u32 row, u32 slice) -> Row {
            // `offset` counts from the first tap.
            const auto read = [&](u32 offset, bool is_chunk) {
                if (FromSurface) {
                    const u32 above_x = 2 * x * texel_bytes() + offset, above_z = rank() == 3 ? 2 * z + slice : z;
                    if (is_chunk) return read_chunk_once(above.surface, geometry(), above_x, 2 * y + row, above_z);
                    return read_surface(above.surface, geometry(), above_x, 2 * y + row, above_z, texel_bytes());
                }
                const u32 above_slice = rank() == 3 ? 2 * tile_z + slice : 0;
                const u32 above_line = above_slice * above.tile_height.value + 2 * tile_y + row;
                const u32 start = above.shared_offset + above_line * above.shared_pitch + 2 * tile_x * texel_bytes();
                const u32 width = is_chunk ? CHUNK : texel_bytes();
                WITH_TYPE_OF(width, return to_words(*(const T*)((char*)tiles + start + offset)))
            };
            Words second = {}, third = {};
            const Words first = read(0, Grouped);
            if (!Grouped && along_x.count > 1) second = read(bytes, false);
            if (along_x.count > 2) third = read(2 * bytes, false);
            return Grouped ? deinterleave(first, third) : Row{first, second, third};
        };
        const Words words = filter<Grouped, Even>(along_x, along_y, along_z, read_row);
        write_surface(words, level.surface, geometry(), x * texel_bytes(), y, z, bytes);
        char* const texel = (char*)tiles + (level.shared_offset + line * level.shared_pitch + tile_x * texel_bytes());
        WITH_TYPE_OF(bytes, *(T*)texel = from_words(words, T{}))
    }
}

extern "C" __global__ void __launch_bounds__(MAX_THREADS) texref_mipmaps(const Pass pass) {
    if (srgb()) {
#pragma unroll 1
        for (u32 byte = threadIdx.x; byte < 256; byte += blockDim.x) {
            const float encoded = byte / 255.0f;
            linear_light[byte] = encoded <= 0.04045f ? encoded / 12.92f : __powf((encoded + 0.055f) / 1.055f, 2.4f);
        }
        __syncthreads();
    }
    const bool has_groups = texel_bytes() <= GROUP;
    if (has_groups && (all_even() || pass.levels[0].is_even)) make<true, true, true>(pass.levels[0], pass.levels[1]);
    else if (has_groups) make<true, true, false>(pass.levels[0], pass.levels[1]);
    make<true, false, false>(pass.levels[0], pass.levels[1]);
#pragma unroll 1
    for (u32 depth = 2; depth <= u32(pass.count); depth++) {
        const Level &above = pass.levels[depth - 1], &level = pass.levels[depth];
        __syncthreads();
        // A barrier does not wait for warps that have ended.
        if (threadIdx.x >= level.threads) return;
        if (has_groups && level.groups.count) make<false, true, true>(above, level);
        else if (all_even() || above.is_even) make<false, false, true>(above, level);
        else make<false, false, false>(above, level);
    }
}
