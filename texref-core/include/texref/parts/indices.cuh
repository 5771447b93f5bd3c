// Integer indices. However far outside one is, it must not wrap around to a texel inside.

namespace texref::detail {

// Every index counts as signed, so that `threadIdx.x - 1` is -1.
template <class Index> using as_signed = pick<(sizeof(Index) > sizeof(int)), long long, int>;

// The nearest int.
template <class Index> TEXREF_FN int narrow(Index index) {
    const as_signed<Index> wide = index;
    if constexpr (sizeof wide == sizeof(int)) return wide;
    else return ::min(::max(wide, -0x80000000LL), 0x7fffffffLL);
}

// The nearest of 0..last.
TEXREF_FN int clamped(int index, int last) { return ::min(::max(index, 0), last); }

// In one instruction, `outside` for an index that is past it or negative.
TEXREF_FN int capped(int index, int outside) { return ::min(unsigned(index), unsigned(outside)); }

// Past the end of any array. The hardware reads only 16 bits of a surface's layer, and x must fit an int in bytes.
enum { far_texel = 0xfffff, far_layer = 0x7fff };

// An index that every address mode maps as it does `index`, but whose centre a normalized float can name: it is on the
// same side of the texture, and at the same place in a mirrored pair.
template <class Index> TEXREF_FN int nearby(Index index, int texels) {
    const as_signed<Index> wide = index;
    if (-far_texel <= wide && wide <= far_texel) return wide;
    const int period = 2 * texels;
    return wide % period + (wide < 0 ? -period : period);
}

}  // namespace texref::detail
