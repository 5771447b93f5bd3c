//! What a view costs, alone and beside a launch.

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;
use std::hint::black_box;

use texref::prelude::*;

use crate::bench::{Bench, Result, Row};
use crate::raw::{self, Object};

texture! { Image<f32, D2> { filter_mode: Linear } }
surface! { Target<f32, D2>; }

const CALLS: u32 = 200;
const ONE_BLOCK: LaunchConfig =
    LaunchConfig { grid_dim: (1, 1, 1), block_dim: (16, 16, 1), shared_mem_bytes: 0 };

thread_local! {
    static ALLOCATIONS: Cell<usize> = const { Cell::new(0) };
}

struct Counting;

#[global_allocator]
static ALLOCATOR: Counting = Counting;

// SAFETY: it passes each call on to the system's allocator.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        ALLOCATIONS.set(ALLOCATIONS.get() + 1);
        // SAFETY: the caller keeps the same contract.
        unsafe { System.alloc(layout) }
    }

    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        ALLOCATIONS.set(ALLOCATIONS.get() + 1);
        // SAFETY: as above.
        unsafe { System.alloc_zeroed(layout) }
    }

    unsafe fn dealloc(&self, start: *mut u8, layout: Layout) {
        // SAFETY: as above.
        unsafe { System.dealloc(start, layout) }
    }
}

pub fn rows(bench: &mut Bench) -> Result {
    alone(bench)?;
    with_launch(bench)
}

fn alone(bench: &mut Bench) -> Result {
    let rows @ [texture, surface] = &["texture", "surface"].map(|kind| {
        Row::new(format!("{kind} view"), "create and destroy an object").target(10.0).calls(CALLS)
    });
    if !bench.wants_any(rows) {
        return Ok(());
    }
    let stream = bench.stream();
    let mut array = CudaArray::<f32, D2, LoadStore>::zeros(&stream, [8, 8])?;
    let handle = array.cu_array();
    let read = |array: &CudaArray<_, _, _>| {
        Image::object(&stream, array).map(|view| black_box(view.cu_tex_object()))
    };
    let write = |array: &mut CudaArray<_, _, _>| {
        Target::object(&stream, array).map(|view| black_box(view.cu_surf_object()))
    };
    // SAFETY: here and below, the array outlives the object.
    bench.compare(texture, || unsafe { Object::texture(handle) }, || read(&array))?;
    // SAFETY: as above.
    bench.compare(surface, || unsafe { Object::surface(handle) }, || write(&mut array))?;

    let before = ALLOCATIONS.get();
    (0..CALLS).try_for_each(|_| read(&array).and(write(&mut array)).map(drop))?;
    if ALLOCATIONS.get() != before {
        bench.fail("making a view again allocated on the heap");
    }
    Ok(())
}

fn with_launch(bench: &mut Bench) -> Result {
    let rows @ [by_object, by_reference] = &["view and launch", "bind unchanged and launch"]
        .map(|work| Row::new(work, "bare `cuLaunchKernel`").target(1.0 / 1.1).calls(CALLS));
    if !bench.wants_any(rows) {
        return Ok(());
    }
    let stream = bench.stream();
    let (array, outputs) =
        (CudaArray::<f32, D2>::from_slice(&stream, [1, 1], &[7.0])?, stream.alloc_zeros::<f32>(3)?);
    let [bare_out, object_out, reference_out] = [0, 4, 8].map(|offset| raw::address(&outputs) + offset);

    // SAFETY: the array outlives the object.
    let (kernel, kept) =
        (raw::kernel(&stream, "read_object")?, unsafe { Object::texture(array.cu_array()) }?);
    // SAFETY: here and below, those are the kernel's parameters, and views are of this stream.
    let bare = || unsafe { raw::launch(&stream, &kernel, (1, 1), [kept.handle(), bare_out]) };
    bench.compare(by_object, bare, || -> texref::Result<_> {
        let view = Image::object(&stream, &array)?;
        // SAFETY: as above.
        Ok(unsafe { stream.launch_builder(&kernel).arg(&view).arg(&object_out).launch(ONE_BLOCK) }?)
    })?;

    let kernel = raw::kernel(&stream, "read_reference")?;
    let mut reference = TextureRef::from_function(&kernel, "image")?;
    drop(Image::bind(&stream, &array, &mut reference)?);
    // SAFETY: as above, and the reference stays bound to the array.
    let bare = || unsafe { raw::launch(&stream, &kernel, (1, 1), [bare_out]) };
    bench.compare(by_reference, bare, || -> texref::Result<_> {
        let bound = Image::bind(&stream, &array, &mut reference)?;
        // SAFETY: as above.
        Ok(unsafe { stream.launch_builder(&kernel).arg(&bound).arg(&reference_out).launch(ONE_BLOCK) }?)
    })?;
    bench.check(by_reference, stream.clone_dtoh(&outputs)? == [7.0; 3]);
    Ok(())
}
