// The colours of a video frame.

namespace texref {

// What `frame.color()` gives, as a kernel parameter. Each operation is rounded by itself, as on the CPU.
class FrameColor {
    float chroma_shift_[2], black_, grey_chroma_, luma_gain_, cr_to_red_, cb_to_green_, cr_to_green_, cb_to_blue_;

    TEXREF_FN static float plus(float sum, float value, float gain) { return __fadd_rn(sum, __fmul_rn(value, gain)); }

    template <int Channels, class Texel, Shape Form, unsigned Options>
    TEXREF_FN static auto read(const Texture<Texel, Form, Options>& plane, float2 at) {
        using Stored = typename detail::Layout<Texel>::Channel;
        constexpr bool is_unsigned = detail::same<Stored, unsigned char> || detail::same<Stored, unsigned short>;
        constexpr bool scaled = is_unsigned && (Options & NormalizedFloat), placed = Form == D2 && !(Options & Normalized);
        constexpr bool fits = detail::Layout<Texel>::channels == Channels;
        static_assert(scaled, "a plane holds 8- or 16-bit unsigned samples: declare them with read_mode: NormalizedFloat");
        static_assert(placed, "a plane is sampled in texels: declare it as D2, without coords: Normalized");
        static_assert(fits, "pass the luma, then one plane of Cb and Cr in pairs, or a plane of each");
        static_assert(!scaled || !placed || !fits || (Options & Linear),
                      "a plane is blended, since chroma lies between pixels: declare it with filter_mode: Linear");
        if constexpr (scaled && placed && fits) return detail::vector<float, Channels>(plane.sample(at.x, at.y));
        else return detail::vector<float, Channels>{};
    }

public:
    // Where to sample the chroma for a position in the luma plane. The centre of pixel `i` is at `i + 0.5f`.
    TEXREF_FN float2 chroma_position(float x, float y) const {
        return {plus(chroma_shift_[0], x, 0.5f), plus(chroma_shift_[1], y, 0.5f)};
    }

    // Red, green and blue in 0..1 for samples of Y and of Cb and Cr, with an alpha of 1.
    TEXREF_FN Unit<float4> to_rgb(float luma, float2 chroma) const {
        const float grey = __fmul_rn(__fsub_rn(luma, black_), luma_gain_);
        const float cb = __fsub_rn(chroma.x, grey_chroma_), cr = __fsub_rn(chroma.y, grey_chroma_);
        return {{__saturatef(plus(grey, cr, cr_to_red_)), __saturatef(plus(plus(grey, cb, cb_to_green_), cr, cr_to_green_)),
                 __saturatef(plus(grey, cb, cb_to_blue_)), 1.0f}};
    }

    // The colour at a position in the luma plane, for NV12 and P010.
    template <class Luma, class Chroma> TEXREF_FN Unit<float4> rgb(const Luma& luma, const Chroma& chroma, float x, float y) const {
        return to_rgb(read<1>(luma, {x, y}), read<2>(chroma, chroma_position(x, y)));
    }

    // Likewise for I420.
    template <class Luma, class Cb, class Cr>
    TEXREF_FN Unit<float4> rgb(const Luma& luma, const Cb& cb, const Cr& cr, float x, float y) const {
        const float2 at = chroma_position(x, y);
        return to_rgb(read<1>(luma, {x, y}), {read<1>(cb, at), read<1>(cr, at)});
    }
};

}  // namespace texref

#undef TEXREF_FN
