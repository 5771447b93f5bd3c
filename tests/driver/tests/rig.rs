//! The kernels, and the ways in which a program can read and write one texel without waiting.

use std::sync::{Arc, mpsc};
use std::thread;

use test_support::{blocks, gpu, in_own_process};
use texref::Result;
use texref::cudarc::driver::sys;
use texref::prelude::*;

texture! {
    pub Cell<i32, D2>;
    pub Chain<i32, D2> { coords: Normalized, mipmap_filter_mode: Point }
    pub Numbers<i32, Buffer>;
    pub Stack<i32, D2Layered>;
}
surface! { pub Target<i32, D2>; }
kernels! {
    pub Kernels from "../kernels/ordering.ptx" {
        fn hold(milliseconds: u32);
        fn fault();
        fn store(out: &mut [i32], value: i32);
        fn read_object(from: &Cell, out: &mut [i32]);
        fn read_reference(#[reference] cell: &Cell, out: &mut [i32]);
        fn read_chain(from: &Chain, out: &mut [i32]);
        fn read_buffer(from: &Numbers, out: &mut [i32]);
        fn read_layer(from: &Stack, layer: i32, out: &mut [i32]);
        fn read_table(from: &TextureTable<Cell>, out: &mut [i32]);
        fn read_pitched(from: &CudaPitched<i32>, out: &mut [i32]);
        fn write_pitched(to: &mut CudaPitched<i32>, value: i32);
        fn write_object(to: &mut Target, value: i32);
        fn write_reference(#[reference] target: &mut Target, value: i32);
        fn count_objects(from: &Cell, counts: &mut Target, expected: i32);
        fn count_references(#[reference] cell: &Cell, #[reference] target: &mut Target, expected: i32);
    }
}

pub const PTX: &str = include_str!("../../kernels/ordering.ptx");
pub const ONE: LaunchConfig = blocks([1; 3]);

/// Far longer than it takes to queue what a test queues behind it.
const HOLD_MILLISECONDS: u32 = 20;

pub type Array = CudaArray<i32, D2, LoadStore>;

/// Launches by hand, through cudarc.
macro_rules! launch {
    ($stream:expr, $function:expr $(, $argument:expr)*) => {{
        let mut launch = $stream.launch_builder($function);
        $(launch.arg($argument);)*
        // SAFETY: each call passes its kernel's parameters, with views made on that stream.
        unsafe { launch.launch($crate::rig::ONE) }.map(drop).map_err(texref::Error::from)
    }};
}
pub(crate) use launch;

/// Launches through `kernels!`.
macro_rules! typed {
    ($kernels:expr, $kernel:ident($stream:expr $(, $argument:expr)*)) => {
        // SAFETY: each kernel has one thread, which touches only the first elements of its arguments.
        unsafe { $kernels.$kernel($stream, $crate::rig::ONE $(, $argument)*) }
    };
}
pub(crate) use typed;

/// What the driver has under a texture object's handle: its level bias, and its linear memory's length.
pub fn driver_object(handle: u64) -> Option<(f32, usize)> {
    // SAFETY: both are made of numbers, and of enums with a variant 0.
    let (mut sampler, mut resource) = unsafe { std::mem::zeroed() };
    // SAFETY: the driver looks the handle up, and refuses one that it does not know.
    unsafe { sys::cuTexObjectGetTextureDesc(&mut sampler, handle) }.result().ok()?;
    // SAFETY: as above.
    unsafe { sys::cuTexObjectGetResourceDesc(&mut resource, handle) }.result().ok()?;
    // SAFETY: the union is all integers.
    Some((sampler.mipmapLevelBias, unsafe { resource.res.linear }.sizeInBytes))
}

/// A stream, with an integer that only it uses.
pub struct Lane {
    pub stream: Arc<CudaStream>,
    pub out: CudaSlice<i32>,
}

impl Lane {
    pub fn new(stream: Arc<CudaStream>) -> Result<Self> {
        let out = stream.alloc_zeros(1)?;
        stream.synchronize()?;
        Ok(Self { stream, out })
    }

    /// Waits, and returns what was read.
    pub fn result(&self) -> Result<i32> {
        let values = self.stream.clone_dtoh(&self.out)?;
        self.stream.synchronize()?;
        Ok(values[0])
    }

    /// Asserts that the object is as it was, unless the lane has finished with it.
    pub fn assert_still_has(&self, handle: u64, before: Option<(f32, usize)>) {
        assert!(
            before.is_some() && (driver_object(handle) == before || self.is_idle()),
            "destroyed under a kernel"
        );
    }

    /// Whether its work is still queued, which under the sanitizer cannot be told.
    pub fn is_held(&self) -> bool {
        test_support::is_sanitized() || !self.is_idle()
    }

    pub fn is_idle(&self) -> bool {
        // SAFETY: the stream is alive.
        unsafe { sys::cuStreamQuery(self.stream.cu_stream()) }.result().is_ok()
    }
}

#[derive(Clone, Copy, Debug)]
pub enum Way {
    ForgottenObject,
    Binding,
    TypedObject,
    TypedReference,
    Copy,
}

pub const WAYS: [Way; 5] =
    [Way::ForgottenObject, Way::Binding, Way::TypedObject, Way::TypedReference, Way::Copy];

pub struct Rig {
    pub ctx: Arc<CudaContext>,
    pub kernels: Kernels,
    /// A second copy of the module, whose references are bound by hand.
    pub read_by_hand: CudaFunction,
    pub write_by_hand: CudaFunction,
}

impl Rig {
    pub fn new() -> Result<Self> {
        Self::on(gpu().context().clone())
    }

    /// With cudarc's own ordering of slices switched off, so that it cannot hide a missing wait.
    pub fn untracked() -> Result<Self> {
        let (_alive, ctx) = (gpu(), texref::context(0)?);
        // SAFETY: the tests share slices between streams only through texref.
        unsafe { ctx.disable_event_tracking() };
        Self::on(ctx)
    }

    /// For a further context of a test.
    pub fn on(ctx: Arc<CudaContext>) -> Result<Self> {
        let module = ctx.load_module(PTX.into())?;
        let (read_by_hand, write_by_hand) =
            (module.load_function("read_reference")?, module.load_function("write_reference")?);
        Ok(Self { kernels: Kernels::load(&ctx)?, read_by_hand, write_by_hand, ctx })
    }

    pub fn lane(&self) -> Result<Lane> {
        Lane::new(self.ctx.new_stream()?)
    }

    pub fn array(&self, value: i32) -> Result<Array> {
        let array = Array::from_slice(&self.ctx.default_stream(), [1, 1], &[value])?;
        self.ctx.default_stream().synchronize()?;
        Ok(array)
    }

    pub fn hold(&self, lane: &Lane) -> Result<()> {
        typed!(self.kernels, hold(&lane.stream, HOLD_MILLISECONDS))
    }

    /// Queues a read of the array into the lane's integer.
    pub fn read(&self, way: Way, Lane { stream, out }: &mut Lane, array: &Array) -> Result<()> {
        match way {
            Way::ForgottenObject => {
                let view = Cell::object(stream, array)?;
                launch!(stream, self.kernels.read_object_function(), &view, out)?;
                std::mem::forget(view);
                Ok(())
            }
            Way::Binding => {
                let mut reference = TextureRef::from_function(&self.read_by_hand, "cell")?;
                let bound = Cell::bind(stream, array, &mut reference)?;
                launch!(stream, &self.read_by_hand, &bound, out)
            }
            Way::TypedObject => typed!(self.kernels, read_object(stream, array, out)),
            Way::TypedReference => typed!(self.kernels, read_reference(stream, array, out)),
            Way::Copy => array.copy_to(stream, out),
        }
    }

    /// Queues a write of `value` to the array.
    pub fn write(
        &self,
        way: Way,
        Lane { stream, out }: &mut Lane,
        array: &mut Array,
        value: i32,
    ) -> Result<()> {
        match way {
            Way::ForgottenObject => {
                let view = Target::object(stream, array)?;
                launch!(stream, self.kernels.write_object_function(), &view, &value)?;
                #[allow(
                    clippy::forget_non_drop,
                    reason = "it must stay harmless if the view gains a `Drop`"
                )]
                std::mem::forget(view);
                Ok(())
            }
            Way::Binding => {
                let mut reference = SurfaceRef::from_function(&self.write_by_hand, "target")?;
                let bound = Target::bind(stream, array, &mut reference)?;
                launch!(stream, &self.write_by_hand, &bound, &value)
            }
            Way::TypedObject => typed!(self.kernels, write_object(stream, array, value)),
            Way::TypedReference => typed!(self.kernels, write_reference(stream, array, value)),
            Way::Copy => {
                typed!(self.kernels, store(stream, out, value))?;
                array.copy_from(stream, out)
            }
        }
    }
}

/// Returns a function that holds back any stream of the context, for a test that needs no more of a [`Rig`].
pub fn brake(context: &Arc<CudaContext>) -> Result<impl Fn(&Arc<CudaStream>) -> Result<()> + use<>> {
    let kernels = Kernels::load(context)?;
    Ok(move |stream: &Arc<CudaStream>| typed!(kernels, hold(stream, 2 * HOLD_MILLISECONDS)))
}

/// Runs `make` on another thread, then `check` here with its result, while that thread lives.
pub fn from_another_thread<T: Send>(
    make: impl FnOnce() -> Result<T> + Send,
    check: impl FnOnce(T) -> Result<()>,
) -> Result<()> {
    thread::scope(|scope| {
        let ((made, take), (_living, ended)) = (mpsc::channel(), mpsc::channel::<()>());
        scope.spawn(move || {
            let _ = made.send(make()).map(|()| ended.recv());
        });
        check(take.recv().unwrap()?)
    })
}

/// Runs `body` in a new process, in a context in which cudarc has made no stream, and so orders nothing itself.
pub fn in_single_stream_mode(body: fn(&Rig) -> Result<()>) {
    in_own_process(|| {
        let rig = Rig::on(texref::context(0)?)?;
        body(&rig)?;
        texref::release_caches(&rig.ctx)
    });
}
