// The filters that are made of several fetches.

namespace texref::detail {

// The taps of a filter along one axis: positions in texels, and weights. The filters round each operation by itself, so
// that no compiler option changes their results and the CPU twin can repeat them.
template <int Count> struct Taps {
    enum { count = Count };
    float position[Count], weight[Count];
};

// Texel centres around `centre`, the last centre at or before the sample.
template <class... Weights> TEXREF_FN Taps<sizeof...(Weights)> centred(float centre, Weights... weights) {
    Taps<sizeof...(Weights)> taps{{}, {weights...}};
#pragma unroll
    for (int i = 0; i < taps.count; ++i) taps.position[i] = __fadd_rn(centre, i + 1 - taps.count / 2);
    return taps;
}

// a t^3 + b t^2 + c t + d, or its derivative.
template <bool Derived> TEXREF_FN float cubic(float t, float a, float b, float c, float d) {
    if constexpr (Derived) return __fmaf_rn(__fmaf_rn(3 * a, t, 2 * b), t, c);
    else return __fmaf_rn(__fmaf_rn(__fmaf_rn(a, t, b), t, c), t, d);
}

// Each filter gives its own taps, or with `Derived` those of its derivative.
struct Tent {
    template <bool Derived> TEXREF_FN static Taps<2> taps(float centre, float t) {
        return Derived ? centred(centre, -1.0f, 1.0f) : centred(centre, __fsub_rn(1, t), t);
    }
};

struct CatmullRom {
    template <bool Derived> TEXREF_FN static Taps<4> taps(float centre, float t) {
        return centred(centre, cubic<Derived>(t, -0.5f, 1, -0.5f, 0), cubic<Derived>(t, 1.5f, -2.5f, 0, 1),
                       cubic<Derived>(t, -1.5f, 2, 0.5f, 0), cubic<Derived>(t, 0.5f, -0.5f, 0, 0));
    }
};

struct Spline {
    template <bool Derived> TEXREF_FN static Taps<4> taps(float centre, float t) {
        constexpr float sixth = 1.0f / 6;
        return centred(centre, cubic<Derived>(t, -sixth, 0.5f, -0.5f, sixth), cubic<Derived>(t, 0.5f, -1, 0, 2.0f / 3),
                       cubic<Derived>(t, -0.5f, 0.5f, 0.5f, sixth), cubic<Derived>(t, sixth, 0, 0, 0));
    }
};

// Each pair of the spline's weights has one sign, so one linear fetch between two texels stands for both.
struct PairedSpline {
    template <bool Derived> TEXREF_FN static Taps<2> taps(float centre, float t) {
        const Taps<4> four = Spline::taps<Derived>(centre, t);
        Taps<2> two;
#pragma unroll
        for (int i = 0; i < 2; ++i) {
            two.weight[i] = __fadd_rn(four.weight[2 * i], four.weight[2 * i + 1]);
            two.position[i] = __fadd_rn(four.position[2 * i], __fdiv_rn(four.weight[2 * i + 1], two.weight[i]));
        }
        return two;
    }
};

// The filter of one fetch, which the texture unit makes.
struct Hardware {};

}  // namespace texref::detail
