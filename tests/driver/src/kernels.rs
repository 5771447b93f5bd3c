//! What texref's copy kernel and the kernels of tests/kernels/ordering.cu do to memory.

use std::ffi::c_void;

use cudarc::driver::sys::CUresourcetype;

use crate::copies::Rows;
use crate::device::{Device, Handle, Result};
use crate::memory::{GARBAGE, Memory};
use crate::streams::Task;

/// A launch's pointers to its parameters.
#[derive(Clone, Copy)]
#[repr(transparent)]
pub struct Parameters(*const *const c_void);

impl Parameters {
    fn get<T: Copy>(self, index: usize) -> T {
        // SAFETY: the launch has a pointer for each of the kernel's parameters.
        let parameter = unsafe { self.0.wrapping_add(index).read() };
        // SAFETY: the parameter starts with a `T`.
        unsafe { parameter.cast::<T>().read_unaligned() }
    }
}

/// A reference's state is taken at the launch, and an object is looked up as the kernel runs.
#[derive(Clone, Copy)]
enum Sampled {
    Object(Handle),
    Reference(CUresourcetype, Handle),
}

impl Sampled {
    /// The address of the first texel of that layer, unless the driver would misread it.
    fn texel(self, memory: &Memory, layer: usize) -> Option<usize> {
        let (kind, first, bias) = match self {
            Self::Object(handle) => {
                let object = memory.object(handle).expect("an object was destroyed under a kernel");
                (object.resource.resType, object.first(), object.sampler.mipmapLevelBias)
            }
            Self::Reference(kind, first) => (kind, first, 0.0),
        };
        match kind {
            CUresourcetype::CU_RESOURCE_TYPE_ARRAY => {
                let array = memory.array(first);
                (layer == 0 || array.levels < 2).then(|| Rows::in_array(array, [0, 0, layer]).start)
            }
            CUresourcetype::CU_RESOURCE_TYPE_MIPMAPPED_ARRAY => {
                let levels = &memory.chains[&first];
                let level = (bias.round() as usize).min(levels.len() - 1);
                Some(memory.array(levels[level]).address)
            }
            _ => Some(first),
        }
    }

    fn read(self, memory: &mut Memory, layer: usize) -> i32 {
        self.texel(memory, layer).map_or(i32::from_ne_bytes([GARBAGE; 4]), |address| load(memory, address))
    }

    fn start(self, memory: &Memory) -> usize {
        self.texel(memory, 0).expect("the first layer is read right")
    }
}

fn load(memory: &mut Memory, address: usize) -> i32 {
    i32::from_ne_bytes(memory.bytes(address, 4).try_into().unwrap())
}

fn store(memory: &mut Memory, address: usize, value: i32) {
    memory.bytes(address, 4).copy_from_slice(&value.to_ne_bytes());
}

impl Device {
    pub fn launch(&mut self, function: Handle, stream: Handle, parameters: Parameters) -> Result {
        let (module, name) = self.origin(function);
        let object = |index| Sampled::Object(parameters.get(index));
        let mut reference = |name| {
            let handle = self.symbol(module, name);
            let bound = self.memory.textures[&handle];
            Sampled::Reference(bound.resource.resType, bound.first())
        };
        type Kernel = Box<dyn Fn(&mut Memory) + Send + Sync>;
        let read = |from: Sampled, layer: usize, out: usize| -> Kernel {
            Box::new(move |memory| {
                let value = from.read(memory, layer);
                store(memory, out, value);
            })
        };
        let write = |to: Sampled, value: i32| -> Kernel {
            Box::new(move |memory| store(memory, to.start(memory), value))
        };
        let count = |from: Sampled, counts: Sampled, expected: i32| -> Kernel {
            Box::new(move |memory| {
                let counter = counts.start(memory) + 4 * usize::from(from.read(memory, 0) != expected);
                let count = load(memory, counter);
                store(memory, counter, count + 1);
            })
        };
        let kernel: Kernel = match name.as_str() {
            "hold" => return self.submit(stream, Task::Hold, None).map(drop),
            "store" => {
                let (out, value) = (parameters.get(0), parameters.get(1));
                Box::new(move |memory| store(memory, out, value))
            }
            "read_object" | "read_chain" | "read_buffer" => read(object(0), 0, parameters.get(1)),
            "read_reference" => read(reference("cell"), 0, parameters.get(0)),
            "read_layer" => read(object(0), parameters.get::<i32>(1) as usize, parameters.get(2)),
            "read_table" => {
                let (directory, out): (usize, usize) = (parameters.get(0), parameters.get(1));
                Box::new(move |memory| {
                    let handle = usize::from_ne_bytes(memory.bytes(directory, 8).try_into().unwrap());
                    read(Sampled::Object(handle), 0, out)(memory);
                })
            }
            "write_object" => write(object(0), parameters.get(1)),
            "write_reference" => write(reference("target"), parameters.get(0)),
            "count_objects" => count(object(0), object(1), parameters.get(2)),
            "count_references" => count(reference("cell"), reference("target"), parameters.get(0)),
            "texref_copy" => {
                let job: CopyJob = parameters.get(0);
                Box::new(move |memory| job.run(memory))
            }
            name => panic!("the kernel `{name}` runs only on a GPU"),
        };
        self.queue(stream, kernel)
    }
}

// These two mirror the structs of texref's copy.cu.

#[derive(Clone, Copy)]
#[repr(C)]
struct CopySide {
    handle: Handle,
    pitches: [usize; 2],
    origin: [u32; 3],
    kind: u32,
}

#[derive(Clone, Copy)]
#[repr(C)]
struct CopyJob {
    from: CopySide,
    to: CopySide,
    constant: [u8; 16],
    _head: u32,
    chunks: u32,
    threads_in_row: u32,
    height: u32,
    depth: u32,
    texel_bytes: u32,
}

const LINEAR: u32 = 5;
const RGB: u32 = 6;
const CONSTANT: u32 = 7;

impl CopyJob {
    fn run(self, memory: &mut Memory) {
        let [chunks, threads, height, depth, texel] =
            [self.chunks, self.threads_in_row, self.height, self.depth, self.texel_bytes]
                .map(|count| count as usize);
        let (width, pixel) = (threads - chunks + 16 * chunks / texel, texel / 4 * 3);
        let [from, to] = [self.from, self.to].map(|side| match side.kind {
            LINEAR.. => Rows { start: side.handle, pitches: side.pitches },
            _ => {
                let surface = memory.object(side.handle).expect("a surface was destroyed under a kernel");
                Rows::in_array(memory.array(surface.first()), side.origin.map(|index| index as usize))
            }
        });
        for (from, to) in from.addresses(height, depth).zip(to.addresses(height, depth)) {
            let mut row = match self.from.kind {
                CONSTANT => self.constant[..texel].repeat(width),
                RGB => {
                    let pixels = memory.bytes(from, width * pixel).chunks(pixel);
                    pixels.flat_map(|rgb| [rgb, &self.constant[..texel / 4]]).flatten().copied().collect()
                }
                _ => memory.bytes(from, width * texel).to_vec(),
            };
            if self.to.kind == RGB {
                row = row.chunks(texel).flat_map(|rgba| &rgba[..pixel]).copied().collect();
            }
            memory.bytes(to, row.len()).copy_from_slice(&row);
        }
    }
}
