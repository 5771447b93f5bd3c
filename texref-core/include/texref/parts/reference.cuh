// A module's references.

namespace texref::detail {

template <class Name> struct Named {};

// A module's reference. Device code cannot reach one through `this`, so its methods are static: each asks `Name` for
// the handle and calls the object's method.
template <class Declared, class Name> struct Global {
    TEXREF_FN static Declared object() { return Declared(Named<Name>()); }
    TEXREF_FN static unsigned long long handle() { return Name::handle(); }
    template <int Index = 0> TEXREF_FN static auto gather(float x, float y) {
        return object().template gather<Index>(x, y);
    }
#define TEXREF_FORWARD(METHOD) \
    template <class... Args> TEXREF_FN static auto METHOD(Args... a) { return object().METHOD(a...); }
    TEXREF_FORWARD(width) TEXREF_FORWARD(height) TEXREF_FORWARD(depth) TEXREF_FORWARD(layers) TEXREF_FORWARD(levels)
    TEXREF_FORWARD(sample) TEXREF_FORWARD(sample_level) TEXREF_FORWARD(sample_grad) TEXREF_FORWARD(fetch)
    TEXREF_FORWARD(sample_exact) TEXREF_FORWARD(sample_cubic) TEXREF_FORWARD(sample_catmull_rom)
    TEXREF_FORWARD(sample_with_gradient) TEXREF_FORWARD(sample_exact_with_gradient)
    TEXREF_FORWARD(sample_cubic_with_gradient)
    TEXREF_FORWARD(read) TEXREF_FORWARD(write) TEXREF_FORWARD(write_normalized) TEXREF_FORWARD(write_srgb)
#undef TEXREF_FORWARD
};

// The compiler crashes unless these are shaped like CUDA 11's `texture<T, dim, mode>`: not empty, with integers as the
// second and third arguments. Only host code ever used those.
template <class Declared, int, int, class Name>
struct __device_builtin_texture_type__ TextureGlobal : Global<Declared, Name> { int opaque; };
template <class Declared, int, int, class Name>
struct __device_builtin_surface_type__ SurfaceGlobal : Global<Declared, Name> { int opaque; };

}  // namespace texref::detail

// Declares the module's reference `name`, outside any namespace, with the methods of a Texture or Surface alias.
// Only inline PTX names it, so nvcc would drop it without `used`. The toolkit has no macro for that, and this is the
// spelling that every host compiler parses.
#define TEXREF_REFERENCE(Alias, name)                                   \
    struct texref_name_of_##name {                                      \
        __device__ __forceinline__ static unsigned long long handle() { \
            unsigned long long handle;                                  \
            asm("mov.u64 %0, " #name ";" : "=l"(handle));               \
            return handle;                                              \
        }                                                               \
    };                                                                  \
    [[gnu::used]] Alias::Reference<texref_name_of_##name> name
