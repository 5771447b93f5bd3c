// Compares a kernel's parameters with their declarations. It follows the user's file, and generates no code.

namespace texref::detail {

// What a kernel sees of one of texref.cuh's types, or void for any other type.
template <class Ty> struct Seen { using Type = void; };
template <class Ty> using seen = typename Seen<Ty>::Type;
template <class Texel, Shape Form, unsigned Options> struct Seen<Texture<Texel, Form, Options>> {
    using Stored = typename Layout<Texel>::Channel;
    using Channel = pick<(Options & (NormalizedFloat | Srgb)) || same<Stored, f16>, float, Stored>;
    using Type = Texture<vector<Channel, Layout<Texel>::channels>, Form, Options & Normalized>;
};
template <class Texel, Shape Form, Boundary Edge> struct Seen<Surface<Texel, Form, Edge>> {
    using Type = Surface<Texel, Form>;
};
template <class Ty> struct Seen<Table<Ty>> { using Type = Table<seen<Ty>>; };

template <class Kernel, int At, class Declared> struct Takes { enum { fits = true }; };
template <class First, class... Rest, int At, class Declared> struct Takes<void(First, Rest...), At, Declared> {
    enum {
        fits = At == 0 ? same<seen<First>, void> || same<seen<First>, seen<Declared>>
                       : bool(Takes<void(Rest...), At - 1, Declared>::fits)
    };
};

}  // namespace texref::detail
