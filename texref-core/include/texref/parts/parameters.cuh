// The types of a kernel's parameters.

namespace texref {

// A texture object, as a kernel parameter. A reference converts to it, so one device function serves both.
template <class Texel, Shape Form, unsigned Options = 0> struct Texture : detail::Sampler<Texel, Form, Options> {
    template <class Name> using Reference = detail::TextureGlobal<Texture, 1, 0, Name>;

    Texture() = default;
    template <class Name> TEXREF_FN Texture(detail::Named<Name>) { this->template describe<false>(Name::handle()); }
    template <class Name> TEXREF_FN Texture(Reference<Name>) : Texture(detail::Named<Name>()) {}
};

// A surface object, as a kernel parameter. A reference converts to it.
template <class Texel, Shape Form, Boundary Edge = Trap> struct Surface : detail::Accessor<Texel, Form, Edge> {
    template <class Name> using Reference = detail::SurfaceGlobal<Surface, 1, 0, Name>;

    Surface() = default;
    template <class Name> TEXREF_FN Surface(detail::Named<Name>) { this->template describe<true>(Name::handle()); }
    template <class Name> TEXREF_FN Surface(Reference<Name>) : Surface(detail::Named<Name>()) {}
};

// A TextureTable, as a kernel parameter. `Ty` is a Texture alias, and each thread may index another slot.
template <class Ty> class Table {
    const Ty* slots_;
    int size_;

public:
    // The number of slots, the free ones included.
    TEXREF_FN int size() const { return size_; }

    // Whether the slot has a texture.
    template <class Index> TEXREF_FN bool contains(Index index) const {
        const int slot = detail::narrow(index);
        return unsigned(slot) < unsigned(size_) && slots_[slot].handle() != 0;
    }

    // A slot that is free or past the end traps, where its bytes would be taken for a handle.
    template <class Index> TEXREF_FN Ty operator[](Index index) const {
        if (!contains(index)) __trap();
        return slots_[detail::narrow(index)];
    }
};

// Pitched memory, as a kernel parameter: `Pitched<const float>` for `&CudaPitched<f32>`, and `Pitched<float>` for
// `&mut`. Like a pointer, it checks no index.
template <class Texel> class Pitched {
    Texel* first_;
    int width_, height_;
    long long pitch_;

public:
    TEXREF_FN int width() const { return width_; }
    TEXREF_FN int height() const { return height_; }

    // The bytes from one row to the next.
    TEXREF_FN long long pitch() const { return pitch_; }

    // Row `y`, so that a texel is `image[y][x]`.
    TEXREF_FN Texel* operator[](int y) const { return (Texel*)((char*)first_ + y * pitch_); }
};

}  // namespace texref
