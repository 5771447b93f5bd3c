//! Each shape, texel size and boundary, as an object and as a reference.

use std::mem;
use std::sync::Arc;

use test_support::{blocks, distinct, gpu, in_own_process};
use texref::cudarc::driver::CudaViewMut;
use texref::prelude::*;
use texref::{ArrayShape, Result};

use super::{Index, Probe, assert_none_wrong, inside, place, probes};

type Array<T, S> = CudaArray<T, S, LoadStore>;
type Swap<'a, T, S> = &'a dyn Fn(&mut Array<T, S>, Probe, &mut CudaViewMut<'_, T>) -> Result<()>;

/// The probes at which `swap` reads or writes another texel than `texel_of` gives.
fn wrong_swaps<T: Texel, S: ArrayShape>(
    stream: &Arc<CudaStream>,
    array: &mut Array<T, S>,
    probes: &[Probe],
    texel_of: impl Fn(&Probe) -> Option<usize>,
    swap: Swap<'_, T, S>,
) -> Result<Vec<Probe>> {
    let mut texels = distinct::<T>(array.to_vec(stream)?.len() + 1, 0);
    let written = texels.pop().unwrap();
    let (count, before) = (texels.len(), stream.clone_htod(&texels)?);
    let mut pairs = stream.clone_htod(&vec![written; 2 * probes.len()])?;
    let mut after = stream.alloc_zeros::<T>(count * probes.len())?;
    for (number, &probe) in probes.iter().enumerate() {
        array.copy_from(stream, &before)?;
        swap(array, probe, &mut pairs.slice_mut(2 * number..))?;
        array.copy_to(stream, &mut after.slice_mut(count * number..count * (number + 1)))?;
    }
    let (pairs, after) = (stream.clone_dtoh(&pairs)?, stream.clone_dtoh(&after)?);
    let found = probes.iter().zip(pairs.chunks(2)).zip(after.chunks(count));
    let wrong = found.filter(|&((probe, pair), after)| {
        let mut expected = texels.clone();
        let read = texel_of(probe).map_or(T::zeroed(), |place| mem::replace(&mut expected[place], written));
        pair[1] != read || after != expected
    });
    Ok(wrong.map(|((&probe, _), _)| probe).collect())
}

/// Tests a shape with each texel. `$lengths` are those of the axes that a kernel indexes.
macro_rules! shape {
    ($module:ident: $shape:ident, $extent:expr, $lengths:expr) => {
        mod $module {
            use super::*;

            const LENGTHS: &[i64] = &$lengths;
            shape!(@ one_byte: u8, $shape, $extent);
            shape!(@ two_bytes: u16, $shape, $extent);
            shape!(@ four_bytes: f32, $shape, $extent);
            shape!(@ eight_bytes: [i16; 4], $shape, $extent);
            shape!(@ sixteen_bytes: [u32; 4], $shape, $extent);
        }
    };
    (@ $module:ident: $texel:ty, $shape:ident, $extent:expr) => {
        pub(super) mod $module {
            use super::*;

            surface! {
                pub Zeroed<$texel, $shape> { boundary: Zero }
                pub Clamped<$texel, $shape> { boundary: Clamp }
                pub Trapping<$texel, $shape>;
            }
            kernels! {
                pub(in crate::kernels::far) Far from "tests/kernels/far_surfaces.cu" {
                    fn zero_object(it: &mut Zeroed, probe: Probe, texels: &mut [$texel]);
                    fn zero_reference(#[reference] zeroed: &mut Zeroed, probe: Probe, texels: &mut [$texel]);
                    fn clamp_object(it: &mut Clamped, probe: Probe, texels: &mut [$texel]);
                    fn clamp_reference(#[reference] clamped: &mut Clamped, probe: Probe, texels: &mut [$texel]);
                    fn trap_object(it: &mut Trapping, probe: Probe, texels: &mut [$texel]);
                    fn trap_reference(#[reference] trapping: &mut Trapping, probe: Probe, texels: &mut [$texel]);
                }
            }

            #[test]
            #[ignore = "needs NVRTC"]
            fn nvrtc_accepts_it() {
                let ptx = Far::compile(&[&format!("-DCOUNT={}", LENGTHS.len())]).unwrap();
                assert!(ptx.contains(".surfref trapping"));
            }

            #[test]
            #[ignore = "needs a GPU"]
            fn the_boundary_holds_at_any_index() -> Result<()> {
                let stream = &gpu();
                let far = Far::load_with(stream.context(), &[&format!("-DCOUNT={}", LENGTHS.len())])?;
                let mut array = Array::<$texel, $shape>::zeros(stream, $extent)?;
                let zero = |probe: &Probe| place(probe, LENGTHS, |_, index, length| inside(index, length));
                let clamp = |probe: &Probe| place(probe, LENGTHS, |_, index, length| Some(index.clamp(0, length - 1)));
                let all = probes(LENGTHS);
                let within: Vec<_> = all.iter().copied().filter(|probe| zero(probe).is_some()).collect();
                let mut wrong = Vec::new();
                macro_rules! try_out {
                    ($kernel:ident, $probes:expr, $texel_of:expr) => {
                        let found = wrong_swaps(stream, &mut array, $probes, $texel_of, &|array, probe, pair| {
                            // SAFETY: `pair` has two texels, and the boundary covers each probe.
                            unsafe { far.$kernel(stream, blocks([1; 3]), array, probe, pair) }
                        })?;
                        wrong.extend(found.into_iter().map(|probe| (stringify!($kernel), probe)));
                    };
                }
                try_out!(zero_object, &all, zero);
                try_out!(zero_reference, &all, zero);
                try_out!(clamp_object, &all, clamp);
                try_out!(clamp_reference, &all, clamp);
                try_out!(trap_object, &within, zero);
                try_out!(trap_reference, &within, zero);
                assert_none_wrong(&wrong);
                Ok(())
            }
        }
    };
}

shape!(d1: D1, [5], [5]);
shape!(d2: D2, [5, 3], [5, 3]);
shape!(d3: D3, [5, 3, 4], [5, 3, 4]);
shape!(d1_layered: D1Layered, [5, 3], [5, 3]);
shape!(d2_layered: D2Layered, [5, 3, 4], [5, 3, 4]);
shape!(cube: Cube, [3], [3, 3, 6]);
shape!(cube_layered: CubeLayered, [3, 4], [3, 3, 6, 4]);

/// A trap ends its process's use of the GPU, so each has a test and a process of its own.
macro_rules! traps {
    ($($test:ident: $shape:ident $extent:tt, $module:ident::$kernel:ident, $ty:ident $at:tt;)*) => {$(
        #[test]
        #[ignore = "needs a GPU"]
        fn $test() {
            in_own_process(|| {
                let (stream, given) = (&gpu(), $at);
                let count = format!("-DCOUNT={}", given.len());
                let far = $module::four_bytes::Far::load_with(stream.context(), &[&count])?;
                let (mut array, mut pair) = (Array::<f32, $shape>::zeros(stream, $extent)?, stream.alloc_zeros(2)?);
                let at = std::array::from_fn(|axis| given.get(axis).copied().unwrap_or(0));
                // SAFETY: `pair` has two texels, and the access traps.
                unsafe { far.$kernel(stream, blocks([1; 3]), &mut array, Probe { at, ty: Index::$ty }, &mut pair) }?;
                assert!(stream.synchronize().is_err(), "the access did not trap");
                Ok(())
            });
        }
    )*};
}
traps! {
    an_x_whose_bytes_overflow_traps: D2 [5, 3], d2::trap_object, Int [1 << 30, 0];
    the_least_x_traps: D1 [5], d1::trap_reference, Int [-1 << 31];
    a_y_past_32_bits_traps: D2 [5, 3], d2::trap_reference, Long [0, 1 << 32];
    a_z_past_16_bits_traps: D3 [5, 3, 4], d3::trap_object, Int [0, 0, 1 << 16];
    a_row_past_16_bits_traps: D1Layered [5, 3], d1_layered::trap_reference, Int [0, 1 << 16];
    a_layer_past_16_bits_traps: D2Layered [5, 3, 4], d2_layered::trap_object, Int [0, 0, 1 << 16];
    a_face_past_16_bits_traps: Cube [3], cube::trap_object, Int [0, 0, 1 << 16];
    a_seventh_face_traps: CubeLayered [3, 4], cube_layered::trap_object, Int [0, 0, 6, 0];
    a_cube_whose_faces_pass_16_bits_traps: CubeLayered [3, 4], cube_layered::trap_reference, Int [0, 0, 0, 10923];
}
