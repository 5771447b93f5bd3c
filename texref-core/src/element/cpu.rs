//! Runs a kernel for each element of its outputs, on the CPU.

use multiversion::multiversion;
use texref_types::device::SharedData;

/// The elements of one output, or of a pair of such. All have the same length.
pub trait Outputs: Send + Sized {
    /// What the kernel is given for one position.
    type Element;

    fn split(self, at: usize) -> (Self, Self);
    fn each(self) -> impl Iterator<Item = Self::Element>;
}

impl<'a, T> Outputs for SharedData<&'a mut [T]> {
    type Element = &'a mut T;

    #[inline(always)]
    fn split(self, at: usize) -> (Self, Self) {
        self.split(at)
    }

    #[inline(always)]
    fn each(self) -> impl Iterator<Item = Self::Element> {
        self.into_slice().iter_mut()
    }
}

impl<A: Outputs, B: Outputs> Outputs for (A, B) {
    type Element = (A::Element, B::Element);

    #[inline(always)]
    fn split(self, at: usize) -> (Self, Self) {
        let ((a, rest_of_a), (b, rest_of_b)) = (self.0.split(at), self.1.split(at));
        ((a, b), (rest_of_a, rest_of_b))
    }

    #[inline(always)]
    fn each(self) -> impl Iterator<Item = Self::Element> {
        self.0.each().zip(self.1.each())
    }
}

/// Calls `kernel` once for each position of the extent, which the outputs have.
pub fn run_on_cpu<O: Outputs, K: Fn([u32; N], O::Element) + Sync, const N: usize>(
    extent: [u32; N],
    outputs: O,
    kernel: K,
) {
    let count = extent.iter().map(|&length| length as usize).product();
    #[cfg(feature = "rayon")]
    {
        /// Elements differ in cost, so each thread gets many tasks. The least is worth handing over.
        const TASKS_PER_THREAD: usize = 32;
        const LEAST_TASK: usize = 256;

        let task = usize::max(count / (TASKS_PER_THREAD * rayon::current_num_threads()), LEAST_TASK);
        in_tasks(0..count, task, outputs, &|range, outputs| run_range(extent, range, outputs, &kernel));
    }
    #[cfg(not(feature = "rayon"))]
    run_range(extent, 0..count, outputs, &kernel);
}

#[cfg(feature = "rayon")]
fn in_tasks<O: Outputs>(
    range: std::ops::Range<usize>,
    task: usize,
    outputs: O,
    work: &(impl Fn(std::ops::Range<usize>, O) + Sync),
) {
    if range.len() < 2 * task {
        return work(range, outputs);
    }
    let (middle, (first, second)) = (range.start + range.len() / 2, outputs.split(range.len() / 2));
    rayon::join(
        || in_tasks(range.start..middle, task, first, work),
        || in_tasks(middle..range.end, task, second, work),
    );
}

/// The kernel is inlined here, so that it has the processor's best instructions, such as a fused multiply-add.
#[multiversion(targets("x86_64+avx2+fma+bmi1+bmi2+f16c"))]
fn run_range<O: Outputs, K: Fn([u32; N], O::Element), const N: usize>(
    extent: [u32; N],
    mut range: std::ops::Range<usize>,
    mut outputs: O,
    kernel: &K,
) {
    while !range.is_empty() {
        let mut rest = range.start;
        let mut position = extent.map(|length| {
            let index = rest % length as usize;
            rest /= length as usize;
            index as u32
        });
        let length = range.len().min((extent[0] - position[0]) as usize);
        let row;
        (row, outputs) = outputs.split(length);
        for element in row.each() {
            kernel(position, element);
            position[0] += 1;
        }
        range.start += length;
    }
}
