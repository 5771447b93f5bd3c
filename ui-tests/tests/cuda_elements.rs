//! What a `.cu` file's pointers and values may be, for the element types of a signature.

use texref::Error;
use texref::cudarc::driver::DeviceRepr;
use texref::prelude::*;

#[derive(Clone, Copy)]
#[repr(C)]
struct Particle([f32; 3], i32);
// SAFETY: it is `repr(C)`, and made of numbers.
unsafe impl DeviceRepr for Particle {}

type Real = f32;
type Compile = fn(&[&str]) -> texref::Result<String>;

/// The type as written, and what compiles a kernel against it.
macro_rules! given {
    ($($ty:tt)*) => {{
        kernels! { Elements from "kernels/elements.cu" { fn plain(it: $($ty)*); } }
        (stringify!($($ty)*), Elements::compile as Compile)
    }};
}

fn refusal(outcome: texref::Result<String>) -> Option<String> {
    match outcome {
        Ok(_) => None,
        Err(Error::KernelMismatch { message }) => Some(message),
        Err(error) => panic!("{error}"),
    }
}

#[test]
#[ignore = "needs NVRTC"]
fn nvrtc_refuses_another_element() {
    let pairs = [
        (given!(&mut [f16]), "float*"),
        (given!(&[[f16; 2]]), "const float*"),
        (given!(&[f32]), "Half*"),
        (given!(&[Real]), "volatile int*"),
        (given!(&[u32]), "float*"),
        (given!(&[f64]), "float*"),
        (given!(&[[f32; 2]]), "double*"),
        (given!(&[u8]), "int*"),
        (given!(&[i64]), "int*"),
        (given!(&[f32]), "unsigned char*"),
        (given!(&mut [f32]), "float4*"),
        (given!(&[[f32; 3]]), "float4*"),
        (given!(&[[f32; 4]]), "float3*"),
        (given!(&[f32]), "Particle*"),
        (given!(&[Particle]), "Wrapped*"),
        (given!(&[f32]), "long long"),
        (given!([i32; 2]), "float2"),
        (given!([f32; 2]), "double"),
        (given!([f16; 2]), "float"),
        (given!(&mut CudaPitched<f16>), "texref::Pitched<float>"),
        (given!(&mut CudaPitched<[f32; 4]>), "texref::Pitched<float>"),
        (given!(&CudaPitched<i32>), "texref::Pitched<const float>"),
        (given!(&CudaPitched<f32>), "texref::Pitched<float>"),
    ];
    let accepted = pairs.into_iter().filter_map(|((given, compile), taken)| {
        let message = refusal(compile(&[&format!("-DTAKEN={taken}")]));
        let names_both = |text: &String| text.contains(given) && text.contains(&format!("takes `{taken}`"));
        (!message.as_ref().is_some_and(names_both)).then_some((given, taken, message))
    });
    assert_eq!(accepted.collect::<Vec<_>>(), []);
}

#[test]
#[ignore = "needs NVRTC"]
fn nvrtc_accepts_the_same_bytes_under_another_name() {
    let pairs = [
        (given!(&mut [Real]), "float*"),
        (given!(&[f32]), "const float* __restrict__"),
        (given!(&[u32]), "int*"),
        (given!(&[usize]), "size_t*"),
        (given!(&[u8]), "bool*"),
        (given!(&[[u8; 4]]), "unsigned*"),
        (given!(&[[f32; 3]]), "float3*"),
        (given!(&[[f32; 4]]), "float*"),
        (given!(&[[f64; 4]]), "double*"),
        (given!(&[f16]), "Half*"),
        (given!(&[[f16; 4]]), "Half*"),
        (given!(&[f16]), "unsigned short*"),
        (given!(&[[f16; 2]]), "unsigned*"),
        (given!(&[Particle]), "Particle*"),
        (given!(&[Particle]), "float4*"),
        (given!(&[Particle]), "float*"),
        (given!(&[u64]), "float**"),
        (given!(&[f32]), "const void*"),
        (given!(&[f32]), "char*"),
        (given!(&[f32]), "Opaque*"),
        (given!(&[f32]), "Wrapped"),
        (given!(u64), "float*"),
        (given!(f16), "unsigned short"),
        (given!([f32; 2]), "float2"),
        (given!(Particle), "Particle"),
        (given!(&CudaPitched<[u8; 4]>), "texref::Pitched<const uchar4>"),
        (given!(&mut CudaPitched<f16>), "texref::Pitched<Half>"),
    ];
    for ((given, compile), taken) in pairs {
        assert_eq!(refusal(compile(&[&format!("-DTAKEN={taken}")])), None, "{given} for {taken}");
    }
}

#[test]
#[ignore = "needs NVRTC"]
fn nvrtc_compares_under_a_cpp_name_and_an_older_standard() {
    kernels! {
        Renamed from "kernels/elements.cu" {
            #[link_name = "_Z10overloadedPf"] fn overloaded(out: &mut [f32]);
            #[link_name = "_ZN7effects7renamedEiPf"] fn renamed(count: i32, out: &mut [f16]);
        }
        Overloaded from "kernels/elements.cu" {
            #[link_name = "_Z10overloadedPf"] fn overloaded(out: &mut [f32]);
        }
    }
    let expected = "`out: &mut [f16]` of kernel `_ZN7effects7renamedEiPf` does not fit the kernel, which takes \
                    `float*` (kernels/elements.cu); give both sides one element type, or take `void*` and \
                    cast it";
    for standard in ["-std=c++11", "-std=c++17"] {
        assert_eq!(refusal(Renamed::compile(&["-DTAKEN=int", standard])).as_deref(), Some(expected));
        assert_eq!(refusal(Overloaded::compile(&["-DTAKEN=int", standard])), None);
    }
}
