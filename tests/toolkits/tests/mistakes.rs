//! A method that a declaration does not allow stops the compiler with words, and a pointer to the user's line.

use crate::compilers::{CUDA_11, CUDA_13};

const TEXTURE: &str = "Texture<float, D2>";
const SURFACE: &str = "Surface<ushort2, D2>";
const BYTES: &str = "Surface<uchar4, D2>";
const PLANE: &str = "Texture<unsigned char, D2, NormalizedFloat | Linear>";

/// The type of `t`, the mistake, and the message.
const MISTAKES: &[(&str, &str, &str)] = &[
    (TEXTURE, "t.sample(x, x, x)", "the coordinates of a D2 texture are (x, y)"),
    (TEXTURE, "t.fetch(i)", "the coordinates of a D2 texture are (x, y)"),
    (TEXTURE, "t.fetch(x, x)", "fetch takes integer indices"),
    (TEXTURE, "t.sample_level(x, x, x)", "sample_level needs mipmaps"),
    (TEXTURE, "t.sample_grad(x, x, float2{}, float2{})", "sample_grad needs mipmaps"),
    (TEXTURE, "t.gather(x, x)", "gather needs a D2 texture declared with gather"),
    (TEXTURE, "t.width(1)", "this has one level"),
    ("Texture<float, D2, Mipmapped>", "t.width(x)", "the level of an extent is an integer"),
    (TEXTURE, "t.depth()", "only D3 has a depth"),
    (TEXTURE, "t.layers()", "only D1Layered, D2Layered and CubeLayered have layers"),
    (TEXTURE, "t.write(i, i, x)", "a texture is read-only"),
    ("Texture<float, D1>", "t.height()", "a one-dimensional shape has no height"),
    ("Texture<float, Buffer>", "t.sample(x, x)", "a Buffer is read by integer index"),
    ("Texture<float, Buffer>", "t.fetch(i, i)", "a Buffer is read by one index"),
    ("Texture<float, D2Layered>", "t.sample(i, x, x)", "the layer is an integer, after the coordinates"),
    (
        "Texture<float, D2, Mipmapped>",
        "t.sample_grad(x, x, x, x)",
        "a gradient has one float for each coordinate",
    ),
    ("Texture<float2, D2, Gather>", "t.gather<2>(x, x)", "the texel does not have this channel"),
    ("Texture<float, Cube>", "t.sample_cubic(x, x, x)", "this filter does not cross the faces of a cube"),
    ("Texture<float, Cube>", "t.fetch(i, i, i)", "a cube is read by direction"),
    ("Texture<float, D1, Normalized | Linear>", "t.fetch(i)", "fetch would blend in a neighbour"),
    ("Texture<int, D1>", "t.sample_exact(x)", "this filter needs a texture that reads floats"),
    (TEXTURE, "Texture<int, D1, Linear>{}", "Linear needs a texture that reads floats"),
    (SURFACE, "t.write(i, i, 0.5f)", "this surface stores integers: use write_normalized"),
    (SURFACE, "t.write(i, i, float2{x, x})", "this surface stores integers: use write_normalized"),
    (SURFACE, "t.write(i, i, uchar4{})", "does not have the surface's texel type"),
    (SURFACE, "t.write_normalized(i, i, x)", "write_normalized takes one float for each channel"),
    (SURFACE, "t.write_srgb(i, i, float2{x, x})", "write_srgb needs unsigned 8-bit texels"),
    (BYTES, "t.write_srgb(i, i, x)", "write_srgb takes one float for each channel"),
    (BYTES, "t.write(i, i, Texture<uchar4, D2, Srgb>().sample(x, x))", "use write_srgb for the light"),
    (TEXTURE, "Texture<short, D1, Srgb>{}", "Srgb decodes only unsigned 8-bit texels"),
    (TEXTURE, "Texture<uchar4, D1, Srgb | NormalizedFloat>{}", "two read modes: give one"),
    (PLANE, "FrameColor().rgb(t, Texture<uchar2, D2, NormalizedFloat>(), x, x)", "with filter_mode: Linear"),
    (PLANE, "FrameColor().rgb(t, t, x, x)", "pass the luma, then one plane of Cb and Cr in pairs"),
    (PLANE, "FrameColor().rgb(Texture<unsigned char, D2>(), t, t, x, x)", "with read_mode: NormalizedFloat"),
    (
        PLANE,
        "FrameColor().rgb(t, Texture<uchar2, D2, NormalizedFloat | Normalized>(), x, x)",
        "a plane is sampled in texels",
    ),
    (SURFACE, "t.read(x, x)", "a surface takes integer indices, in texels"),
    (SURFACE, "t.write(i, ushort2{})", "the indices of a D2 surface are (x, y)"),
    (SURFACE, "t.sample(x, x)", "a surface has no sampler"),
    (
        "Surface<float, D2>",
        "t.write_normalized(i, i, x)",
        "write_normalized needs 8- or 16-bit integer texels",
    ),
];

#[test]
#[ignore = "needs the toolkits"]
fn each_mistake_gets_one_readable_error() {
    for &(ty, mistake, message) in MISTAKES {
        let source = format!(
            "#include <texref/texref.cuh>\nusing namespace texref;\n\
             __global__ void kernel({ty} t, float x, int i) {{\n{mistake};\n}}"
        );
        for compiler in [CUDA_11, CUDA_13] {
            let log = compiler.try_compile("user.cu", &source, &["-std=c++17"]).expect_err(mistake);
            let at_users_line = log.contains("user.cu(4)") || log.contains("at line 4 of user.cu");
            assert!(log.contains(message) && at_users_line, "{mistake} under {compiler:?}:\n{log}");
            assert!(log.contains("\n1 error detected"), "{mistake} under {compiler:?}:\n{log}");
        }
    }
}
