//! Launches, and what the kernels of ordering.cu, owned.cu and variables.cu in tests/kernels do to memory.

use std::ffi::c_void;

use cudarc::driver::sys::{CUfilter_mode, CUresourcetype};

use crate::built_in::{CopyJob, MipPass};
use crate::copies::Rows;
use crate::device::{Device, Handle, Result};
use crate::memory::{GARBAGE, Memory, Texture};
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
                let object = live(memory, handle);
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

fn live(memory: &Memory, object: Handle) -> Texture {
    memory.object(object).expect("an object was destroyed under a kernel")
}

/// The header's `Table`.
#[derive(Clone, Copy)]
#[repr(C)]
struct Table {
    slots: usize,
    length: u32,
}

impl Table {
    fn object(self, memory: &mut Memory, slot: usize) -> Handle {
        Handle::from_ne_bytes(memory.bytes(self.slots + 32 * slot, 8).try_into().unwrap())
    }
}

/// The tests give each level one value, so its first texel stands for its centre.
fn survey(memory: &mut Memory, table: Table, out: usize) {
    for slot in 0..table.length as usize {
        let object = table.object(memory, slot);
        if object == 0 {
            continue;
        }
        let levels = &memory.chains[&live(memory, object).first()];
        let (count, last) = (levels.len(), memory.array(levels[levels.len() - 1]).address);
        let [width, count] =
            [memory.array(levels[0]).descriptor.Width, count].map(|n| (n as f32).to_bits() as i32);
        let report = [Sampled::Object(object).read(memory, 0), load(memory, last), width, count];
        (0..4).for_each(|index| store(memory, out + 16 * slot + 4 * index, report[index]));
    }
}

fn copy_row(memory: &mut Memory, from: Handle, to: Handle) {
    let (from, to) = (live(memory, from), memory.under(to));
    assert_eq!(from.sampler.filterMode, CUfilter_mode::CU_TR_FILTER_MODE_POINT, "only a GPU blends texels");
    let row = memory.bytes(memory.array(from.first()).address + 4, to.bytes()).to_vec();
    memory.bytes(to.address, to.bytes()).copy_from_slice(&row);
}

impl Device {
    pub fn launch(&mut self, function: Handle, stream: Handle, parameters: Parameters) -> Result {
        let (module, name) = self.origin(function);
        let object = |index| Sampled::Object(parameters.get(index));
        let reference = |name: &str| {
            let bound = self.references[&self.symbols[&(module, name.into())]].memory;
            bound.map(|(kind, first)| Sampled::Reference(kind, first)).expect("the reference is not bound")
        };
        let variable = |name: &str| self.modules[&module].variables[name];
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
            "fault" => {
                // The launch itself succeeds.
                self.submit(stream, Task::Hold, None)?;
                return self.submit(stream, Task::Trap, None).map(drop);
            }
            "store" | "write_pitched" => {
                let (out, value) = (parameters.get(0), parameters.get(1));
                Box::new(move |memory| store(memory, out, value))
            }
            "read_object" | "read_chain" => read(object(0), 0, parameters.get(1)),
            "read_buffer" => {
                let ([.., offset, _], from, out): ([u32; 8], _, _) =
                    (parameters.get(0), object(0), parameters.get(1));
                Box::new(move |memory| {
                    let value = load(memory, from.start(memory) + 4 * offset as usize);
                    store(memory, out, value);
                })
            }
            "read_reference" => read(reference("cell"), 0, parameters.get(0)),
            "read_pitched" => {
                let (from, out) = (parameters.get(0), parameters.get(1));
                Box::new(move |memory| {
                    let value = load(memory, from);
                    store(memory, out, value);
                })
            }
            "read_layer" => read(object(0), parameters.get::<i32>(1) as usize, parameters.get(2)),
            "read_table" => {
                let (table, out): (Table, usize) = (parameters.get(0), parameters.get(1));
                Box::new(move |memory| read(Sampled::Object(table.object(memory, 0)), 0, out)(memory))
            }
            "write_object" => write(object(0), parameters.get(1)),
            "write_reference" => write(reference("target"), parameters.get(0)),
            "count_objects" => count(object(0), object(1), parameters.get(2)),
            "count_references" => count(reference("cell"), reference("target"), parameters.get(0)),
            "read_gain" | "add_terms" => {
                let (from, count) = if name == "read_gain" {
                    (variable("gain"), 1)
                } else {
                    (variable("_ZN6tables5termsE"), 4)
                };
                let out = parameters.get(0);
                Box::new(move |memory| {
                    let sum = (0..count).map(|index| load(memory, from + 4 * index)).sum();
                    store(memory, out, sum);
                })
            }
            "count_up" => {
                let (gain, counters) = (variable("gain"), variable("counters"));
                Box::new(move |memory| {
                    for (counter, step) in [(counters, load(memory, gain)), (counters + 4, 1)] {
                        let count = load(memory, counter);
                        store(memory, counter, count + step);
                    }
                })
            }
            "texref_copy" => {
                let job: CopyJob = parameters.get(0);
                Box::new(move |memory| job.run(memory))
            }
            "texref_mipmaps" => {
                let pass: MipPass = parameters.get(0);
                Box::new(move |memory| pass.run(memory))
            }
            "survey" => {
                let (table, out) = (parameters.get(0), parameters.get(1));
                self.delay(stream, parameters.get(2))?;
                Box::new(move |memory| survey(memory, table, out))
            }
            "copy_row" => {
                let (from, to) = (parameters.get(0), parameters.get(1));
                self.delay(stream, parameters.get(2))?;
                Box::new(move |memory| copy_row(memory, from, to))
            }
            name => panic!("the kernel `{name}` runs only on a GPU"),
        };
        self.queue(stream, kernel)
    }

    fn delay(&mut self, stream: Handle, cycles: i64) -> Result {
        self.submit(stream, if cycles > 0 { Task::Hold } else { Task::Nothing }, None).map(drop)
    }
}
