// Copies a box of texels between surfaces, linear memory at any alignment, packed RGB, a constant, and scalars
// whose axes are in any order.

#include "surface.cuh"

// The kinds of side that follow the surfaces' geometries.
enum : u32 { Linear = D2Layered + 1, Rgb, Constant, Scattered };

// These two mirror the structs in copy.rs.
struct Side {
    u64 handle;  // A surface, or the address of the box.
    u64 row_pitch, slice_pitch;
    u32 origin[3];  // In a surface, with x in bytes.
    u32 kind;
};

struct Job {
    Side from, to;
    Words constant;  // A chunk of the constant. From RGB, its first word is the alpha.
    // A row is single texels up to a boundary of the surface, then whole chunks, then single texels again.
    u32 head, chunks, threads_in_row;
    u32 height, depth, texel_bytes;
    // From scattered scalars. These two, and that side's pitches, wrap around to stand for negative strides.
    u64 texel_stride, channel_stride, scalar_bytes;
};
static_assert(sizeof(Job) == 144);

// Unaligned bytes are moved as the aligned words that lie wholly inside them, and the rest one by one.
DEVICE Words read_linear(u64 address, u32 bytes) {
    if (bytes == CHUNK && address % CHUNK == 0) return to_words(*(const uint4*)address);
    const u32 first = address % 4, end = first + bytes;
    const auto start = (const unsigned char*)(address - first);
    u32 aligned[5] = {};
#pragma unroll
    for (u32 word = 0; word < 5; word++) {
        if (4 * word >= first && 4 * word + 4 <= end) {
            aligned[word] = ((const u32*)start)[word];
        } else if (4 * word < end) {
#pragma unroll
            for (u32 byte = 4 * word; byte < 4 * word + 4; byte++) {
                if (byte >= first && byte < end) aligned[word] |= u32(start[byte]) << byte % 4 * 8;
            }
        }
    }
    Words words;
#pragma unroll
    for (u32 word = 0; word < 4; word++) words.at[word] = __funnelshift_r(aligned[word], aligned[word + 1], 8 * first);
    return words;
}

// Two chunks of one warp share the word that they meet in, and the later one writes all of it.
struct Seams {
    bool has_previous, has_next;
    u32 previous_word;
};

DEVICE void write_linear(Words words, u64 address, u32 bytes, Seams seams) {
    if (bytes == CHUNK && address % CHUNK == 0) {
        *(uint4*)address = from_words(words, uint4{});
        return;
    }
    const u32 skew = address % 4, first = seams.has_previous ? 0 : skew, end = seams.has_next ? bytes : skew + bytes;
    const auto start = (unsigned char*)(address - skew);
#pragma unroll
    for (u32 word = 0; word < 5; word++) {
        const u32 low = word ? words.at[word - 1] : seams.previous_word;
        const u32 aligned = __funnelshift_l(low, word < 4 ? words.at[word] : 0, 8 * skew);
        if (4 * word >= first && 4 * word + 4 <= end) {
            ((u32*)start)[word] = aligned;
        } else if (4 * word < end) {
#pragma unroll
            for (u32 byte = 4 * word; byte < 4 * word + 4; byte++) {
                if (byte >= first && byte < end) start[byte] = aligned >> byte % 4 * 8;
            }
        }
    }
}

// Twelve bytes of RGB as a chunk of RGBA.
DEVICE Words widen(Words rgb, u32 alpha, u32 texel_bytes) {
    const u32 a = rgb.at[0], b = rgb.at[1], c = rgb.at[2];
    if (texel_bytes == 16) return {{a, b, c, alpha}};
    if (texel_bytes == 8) {
        return {{a, __byte_perm(b, alpha, 0x5410), __byte_perm(b, c, 0x5432), __byte_perm(c, alpha, 0x5432)}};
    }
    return {{__byte_perm(a, alpha, 0x4210), __byte_perm(__byte_perm(a, b, 0x0543), alpha, 0x4210),
             __byte_perm(__byte_perm(b, c, 0x0432), alpha, 0x4210), __byte_perm(c, alpha, 0x4321)}};
}

DEVICE Words narrow(Words rgba, u32 texel_bytes) {
    const u32 a = rgba.at[0], b = rgba.at[1], c = rgba.at[2], d = rgba.at[3];
    if (texel_bytes == 16) return rgba;
    if (texel_bytes == 8) return {{a, __byte_perm(b, c, 0x5410), __byte_perm(c, d, 0x5432), 0}};
    return {{__byte_perm(a, b, 0x4210), __byte_perm(b, c, 0x5421), __byte_perm(c, d, 0x6542), 0}};
}

// Bytes of texels as bytes of this side.
DEVICE u32 scaled(const Side& side, u32 bytes) { return side.kind == Rgb ? bytes / 4 * 3 : bytes; }

DEVICE u64 address_of(const Side& side, u32 x, u32 y, u32 z) {
    return side.handle + z * side.slice_pitch + y * side.row_pitch + scaled(side, x);
}

// It goes byte by byte, which is still many times as fast as the upload before it.
DEVICE Words read_scattered(const Job& job, u32 x, u32 y, u32 z, u32 bytes) {
    const u64 row = address_of(job.from, 0, y, z);
    const u32 texel_shift = __ffs(job.texel_bytes) - 1, scalar_shift = __ffs(job.scalar_bytes) - 1;
    u64 low = 0, high = 0;
#pragma unroll 1
    for (u32 offset = x + bytes; offset-- > x;) {
        const u32 in_texel = offset & (job.texel_bytes - 1), in_scalar = offset & (job.scalar_bytes - 1);
        const u64 scalar = row + (offset >> texel_shift) * job.texel_stride + (in_texel >> scalar_shift) * job.channel_stride;
        high = high << 8 | low >> 56;
        low = low << 8 | *(const unsigned char*)(scalar + in_scalar);
    }
    return {{u32(low), u32(low >> 32), u32(high), u32(high >> 32)}};
}

extern "C" __global__ void texref_copy(const Job job) {
    const u32 index = blockIdx.x * blockDim.x + threadIdx.x;
    const u32 y = blockIdx.y * blockDim.y + threadIdx.y, z = blockIdx.z * blockDim.z + threadIdx.z;
    const bool is_inside = index < job.threads_in_row && y < job.height && z < job.depth;
    const u32 lanes_inside = __ballot_sync(~0u, is_inside);
    if (!is_inside) return;

    // The chunks' threads come first, so that their warps are aligned and do not diverge.
    u32 x = job.head * job.texel_bytes + index * CHUNK, bytes = CHUNK;
    if (index >= job.chunks) {
        const u32 texel = index - job.chunks;
        x = texel * job.texel_bytes + (texel < job.head ? 0 : job.chunks * CHUNK);
        bytes = job.texel_bytes;
    }

    const Side &from = job.from, &to = job.to;
    Words words = job.constant;
    if (from.kind < Linear) {
        words = read_surface(from.handle, from.kind, from.origin[0] + x, from.origin[1] + y, from.origin[2] + z, bytes);
    } else if (from.kind == Scattered) {
        words = read_scattered(job, x, y, z, bytes);
    } else if (from.kind != Constant) {
        words = read_linear(address_of(from, x, y, z), scaled(from, bytes));
        if (from.kind == Rgb) words = widen(words, job.constant.at[0], job.texel_bytes);
    }
    if (to.kind < Linear) {
        write_surface(words, to.handle, to.kind, to.origin[0] + x, to.origin[1] + y, to.origin[2] + z, bytes);
    } else {
        if (to.kind == Rgb) words = narrow(words, job.texel_bytes);
        const u32 last_lane = min(blockDim.x, warpSize) - 1, lane = threadIdx.x & last_lane;
        const Seams seams = {index < job.chunks && lane > 0, index + 1 < job.chunks && lane < last_lane,
                             __shfl_up_sync(lanes_inside, to.kind == Rgb ? words.at[2] : words.at[3], 1)};
        write_linear(words, address_of(to, x, y, z), scaled(to, bytes), seams);
    }
}
