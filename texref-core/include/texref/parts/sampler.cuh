// A texture's methods.

namespace texref::detail {

template <class Texel, Shape Form, unsigned Options> class Sampler : public Object<Form, (Options & Mipmapped) != 0> {
    using Stored = typename Layout<Texel>::Channel;
    enum { channels = Layout<Texel>::channels, axes = coordinates<Form> };
    enum { scaled = (Options & NormalizedFloat) != 0, decoded = (Options & Srgb) != 0 };
    using Channel = fetched_channel<Texel, Options>;
    using Plain = vector<Channel, channels>;
    using Gradient = pick<axes == 1, float, pick<axes == 2, float2, float4>>;

    static_assert(!scaled || unit<Stored> != 0, "NormalizedFloat needs 8- or 16-bit integer texels");
    static_assert(!decoded || same<Stored, unsigned char>, "Srgb decodes only unsigned 8-bit texels");
    static_assert(!decoded || !scaled, "Srgb and NormalizedFloat are two read modes: give one");
    static_assert(!(Options & Linear) || same<Channel, float>, "Linear needs a texture that reads floats");

    struct Point {
        float at[3];
        int layer;
    };

    // Checks the arguments of a sampling method, of which the last `Extra` are not coordinates.
    template <int Extra, class... Args> TEXREF_FN static Point point(Args... a) {
        constexpr bool fits = sizeof...(Args) == axes + layered<Form> + Extra;
        static_assert(Form != Buffer, "a Buffer is read by integer index: use fetch(i)");
        static_assert(fits || Form != D1, "the coordinates of a D1 texture are (x)");
        static_assert(fits || Form != D2, "the coordinates of a D2 texture are (x, y)");
        static_assert(fits || Form != D3, "the coordinates of a D3 texture are (x, y, z)");
        static_assert(fits || Form != D1Layered, "the coordinates of a D1Layered texture are (x, layer)");
        static_assert(fits || Form != D2Layered, "the coordinates of a D2Layered texture are (x, y, layer)");
        static_assert(fits || Form != Cube, "the coordinates of a Cube texture are a direction (x, y, z)");
        static_assert(fits || Form != CubeLayered, "the coordinates of a CubeLayered texture are (x, y, z, layer)");
        Point p{};
        if constexpr (fits) {
            p.at[0] = nth<0>(a...);
            if constexpr (axes > 1) p.at[1] = nth<1>(a...);
            if constexpr (axes > 2) p.at[2] = nth<2>(a...);
            if constexpr (layered<Form>) {
                static_assert(!floating<decltype(nth<axes>(a...))>, "the layer is an integer, after the coordinates");
                p.layer = narrow(nth<axes>(a...));
            }
        }
        return p;
    }

    // The hardware reads a missing alpha as 0, where graphics APIs read 1. The host looks for the comment in the PTX.
    TEXREF_FN bool lacks_alpha() const {
        if constexpr (Options & Dyn) asm volatile("// texref::Dyn");
        return (Options & Dyn) && (this->offset_ & lacks_alpha_flag);
    }

    template <class Ty> TEXREF_FN Ty with_alpha(Ty value) const {
        if constexpr ((Options & Dyn) && channels == 4) value.w = lacks_alpha() ? 1 : value.w;
        return value;
    }

#define TEXREF_READER(NAME, SUFFIX)                                                                        \
    template <class Ty = Plain, class... More> TEXREF_FN Ty NAME(Point p, More... more) const {            \
        return with_alpha(NAME##_stored<Ty>(p, more...));                                                  \
    }                                                                                                      \
    template <class Ty, class... More> TEXREF_FN Ty NAME##_stored(Point p, More... more) const {           \
        const cudaTextureObject_t h = this->handle();                                                      \
        const float x = p.at[0], y = p.at[1], z = p.at[2];                                                 \
        if constexpr (Form == D2) return tex2D##SUFFIX<Ty>(h, x, y, more...);                              \
        else if constexpr (Form == D3) return tex3D##SUFFIX<Ty>(h, x, y, z, more...);                      \
        else if constexpr (Form == D1Layered) return tex1DLayered##SUFFIX<Ty>(h, x, p.layer, more...);     \
        else if constexpr (Form == D2Layered) return tex2DLayered##SUFFIX<Ty>(h, x, y, p.layer, more...);  \
        else if constexpr (Form == Cube) return texCubemap##SUFFIX<Ty>(h, x, y, z, more...);               \
        else if constexpr (cube<Form>) return texCubemapLayered##SUFFIX<Ty>(h, x, y, z, p.layer, more...); \
        else return tex1D##SUFFIX<Ty>(h, x, more...);                                                      \
    }
    TEXREF_READER(look_up, )
    TEXREF_READER(look_up_level, Lod)
    TEXREF_READER(look_up_grad, Grad)
#undef TEXREF_READER

    template <class Given> TEXREF_FN static Gradient gradient(Given g) {
        constexpr bool fits = axes == 1 ? floating<Given> : same<Given, Gradient> || (axes == 3 && same<Given, float3>);
        static_assert(fits, "a gradient has one float for each coordinate: a float, a float2 or a float3");
        if constexpr (!fits) return {};
        else if constexpr (axes == 3) return {g.x, g.y, g.z, 0};
        else return g;
    }

    template <int Axis> TEXREF_FN float size() const { return this->extent_[Axis]; }

    template <int Axis> TEXREF_FN float from_texels(float position) const {
        if constexpr (Options & Normalized) return __fmul_rn(position, __frcp_rn(size<Axis>()));
        else return position;
    }

    template <int Axis, class Index> TEXREF_FN float centre(Index index) const {
        if constexpr (Options & Normalized) return from_texels<Axis>(nearby(index, this->extent_[Axis]) + 0.5f);
        else return narrow(index) + 0.5f;
    }

    // The last texel centre at or before a point, and the distance from it, both in texels.
    template <int Axis> TEXREF_FN float2 cell(Point p) const {
        const float texels = Options & Normalized ? __fmul_rn(p.at[Axis], size<Axis>()) : p.at[Axis];
        const float shifted = __fsub_rn(texels, 0.5f), index = floorf(shifted);
        return {__fadd_rn(index, 0.5f), __fsub_rn(shifted, index)};
    }

    // Sums the taps of `Axis`, first to last, each filtered along the axes below it. Along the axis `Derived`, they are
    // those of the derivative.
    template <class Filter, int Derived = -1, int Axis = axes - 1> TEXREF_FN Plain filter(Point p) const {
        if constexpr (Axis < 0 || same<Filter, Hardware>) {
            return look_up(p);
        } else {
            const float2 place = cell<Axis>(p);
            const auto taps = Filter::template taps<Axis == Derived>(place.x, place.y);
            Plain sum{};
#pragma unroll
            for (int i = 0; i < taps.count; ++i) {
                p.at[Axis] = from_texels<Axis>(taps.position[i]);
                const auto add = [w = taps.weight[i]](float total, float tap) { return __fmaf_rn(w, tap, total); };
                sum = map<Plain>(add, sum, filter<Filter, Derived, Axis - 1>(p));
            }
            return sum;
        }
    }

    template <class Filter, class... Args> TEXREF_FN Plain filtered(Args... a) const {
        static_assert(same<Channel, float>, "this filter needs a texture that reads floats: declare NormalizedFloat");
        static_assert(!cube<Form>, "this filter does not cross the faces of a cube: use sample");
        if constexpr (same<Channel, float> && !cube<Form>) return filter<Filter>(point<0>(a...));
        else return {};
    }

    // The filter's change along `Axis` for each unit of that coordinate, where its value is `value`.
    template <class Filter, int Axis> TEXREF_FN Plain slope(Point p, Plain value) const {
        Plain change;
        if constexpr (same<Filter, Hardware>) {
            // The value was taken at the nearest 256th of a texel. One more fetch is at the farther texel.
            const float2 place = cell<Axis>(p);
            const float step = place.y < 0.5f ? 1 : 0;
            const float scale = __frcp_rn(__fsub_rn(step, __fmul_rn(rintf(__fmul_rn(place.y, 256)), 1.0f / 256)));
            p.at[Axis] = from_texels<Axis>(__fadd_rn(place.x, step));
            const auto rise = [scale](float to, float from) { return __fmul_rn(__fsub_rn(to, from), scale); };
            change = map<Plain>(rise, look_up(p), value);
        } else {
            change = filter<Filter, Axis>(p);
        }
        if constexpr (!(Options & Normalized)) return change;
        else return map<Plain>([texels = size<Axis>()](float each) { return __fmul_rn(each, texels); }, change);
    }

    template <class Result, class Filter, class... Args> TEXREF_FN Result with_gradient(Args... a) const {
        const Plain value = filtered<Filter>(a...);
        Result result{{value}, {}};
        if constexpr (same<Channel, float> && !cube<Form>) {
            const Point p = point<0>(a...);
            result.gradient[0] = slope<Filter, 0>(p, value);
            if constexpr (axes > 1) result.gradient[1] = slope<Filter, 1>(p, value);
            if constexpr (axes > 2) result.gradient[2] = slope<Filter, 2>(p, value);
        }
        return result;
    }

public:
    using Value = pick<scaled && channels != 1, Unit<Plain>, Plain>;

    // A value, and its change for each unit of each coordinate.
    struct WithGradient {
        Value value;
        Plain gradient[axes > 0 ? axes : 1];
    };

    // sample(coordinates..., [layer])
    template <class... Args> TEXREF_FN Value sample(Args... a) const { return {look_up(point<0>(a...))}; }

    // sample_level(coordinates..., [layer], level)
    template <class... Args> TEXREF_FN Value sample_level(Args... a) const {
        static_assert(Options & Mipmapped, "sample_level needs mipmaps: declare a mipmap_filter_mode, or use sample");
        return {look_up_level(point<1>(a...), float(nth<sizeof...(Args) - 1>(a...)))};
    }

    // sample_grad(coordinates..., [layer], dPdx, dPdy)
    template <class... Args> TEXREF_FN Value sample_grad(Args... a) const {
        static_assert(Options & Mipmapped, "sample_grad needs mipmaps: declare a mipmap_filter_mode, or use sample");
        constexpr int n = sizeof...(Args);
        const Point p = point<2>(a...);
        if constexpr (n != axes + layered<Form> + 2) return {};
        else if constexpr (Form == CubeLayered && same<Plain, short>)
            // The compiler mixes up the gradients of this one fetch, but not when it gives a short1.
            return look_up_grad<short1>(p, gradient(nth<n - 2>(a...)), gradient(nth<n - 1>(a...))).x;
        else return {look_up_grad(p, gradient(nth<n - 2>(a...)), gradient(nth<n - 1>(a...)))};
    }

    // fetch(indices..., [layer]): one texel. Off a Buffer it is a sample at the texel's centre: address modes apply.
    template <class... Args> TEXREF_FN Value fetch(Args... a) const {
        static_assert(!(floating<Args> || ...), "fetch takes integer indices: use sample for coordinates");
        static_assert(!cube<Form>, "a cube is read by direction: use sample");
        static_assert(cube<Form> || !(Options & Normalized) || !(Options & Linear),
                      "fetch would blend in a neighbour under Linear with Normalized: use sample, or a Point texture");
        if constexpr (Form == Buffer) {
            static_assert(sizeof...(Args) == 1, "a Buffer is read by one index: fetch(i)");
            // Without the cap, a negative index would reach the texels between the aligned base and the slice.
            const unsigned index = capped(narrow(nth<0>(a...)), 0x7fffffff);
            return {tex1Dfetch<Plain>(this->handle(), index + this->offset_)};
        } else {
            Point p = point<0>(a...);
            if constexpr (sizeof...(Args) >= axes) {
                p.at[0] = centre<0>(nth<0>(a...));
                if constexpr (axes > 1) p.at[1] = centre<1>(nth<1>(a...));
                if constexpr (axes > 2) p.at[2] = centre<2>(nth<2>(a...));
            }
            return {look_up(p)};
        }
    }

    // One channel of the four texels that a linear sample blends: (x0, y1), (x1, y1), (x1, y0), (x0, y0).
    template <int Index = 0> TEXREF_FN vector<Channel, 4> gather(float x, float y) const {
        static_assert(Form == D2 && (Options & Gather), "gather needs a D2 texture declared with gather");
        static_assert(0 <= Index && Index < channels, "the texel does not have this channel");
        if (lacks_alpha() && Index == 3) return {1, 1, 1, 1};
        return tex2Dgather<vector<Channel, 4>>(this->handle(), x, y, Index);
    }

    // Linear interpolation with float weights, where the hardware's have 8 bits. 2 fetches an axis.
    template <class... Args> TEXREF_FN Value sample_exact(Args... a) const { return {filtered<Tent>(a...)}; }

    // The cubic B-spline, which smooths. 2 fetches an axis under a Linear filter, 4 under Point.
    template <class... Args> TEXREF_FN Value sample_cubic(Args... a) const {
        if constexpr (Options & Linear) {
            if (!this->point_filter_) return {filtered<PairedSpline>(a...)};
        }
        return {filtered<Spline>(a...)};
    }

    // The Catmull-Rom spline, which passes through the texels and may overshoot them. 4 fetches an axis.
    template <class... Args> TEXREF_FN Value sample_catmull_rom(Args... a) const {
        return {filtered<CatmullRom>(a...)};
    }

    // Under a Linear filter, sample and one more fetch an axis. Under Point, sample_exact_with_gradient.
    template <class... Args> TEXREF_FN WithGradient sample_with_gradient(Args... a) const {
        if constexpr (Options & Linear) {
            if (!this->point_filter_) return with_gradient<WithGradient, Hardware>(a...);
        }
        return sample_exact_with_gradient(a...);
    }

    // sample_exact, and its gradient from the same fetches.
    template <class... Args> TEXREF_FN WithGradient sample_exact_with_gradient(Args... a) const {
        return with_gradient<WithGradient, Tent>(a...);
    }

    // sample_cubic, and its gradient.
    template <class... Args> TEXREF_FN WithGradient sample_cubic_with_gradient(Args... a) const {
        if constexpr (Options & Linear) {
            if (!this->point_filter_) return with_gradient<WithGradient, PairedSpline>(a...);
        }
        return with_gradient<WithGradient, Spline>(a...);
    }

    template <class... Args> TEXREF_FN void write(Args...) const {
        static_assert(never<Args...>, "a texture is read-only: declare a surface to write");
    }
};

}  // namespace texref::detail
