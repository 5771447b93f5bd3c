//! The cores that a thread may run on.

/// A set of cores, which the threads that a thread starts inherit. It is empty where it cannot be read.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(crate) struct Affinity([u64; 16]);

impl Affinity {
    pub fn of_this_thread() -> Self {
        #[cfg_attr(not(target_os = "linux"), expect(unused_mut))]
        let mut cores = Self::default();
        #[cfg(target_os = "linux")]
        // SAFETY: the call writes at most that many bytes, and none if it fails.
        unsafe {
            libc::sched_getaffinity(0, size_of_val(&cores.0), cores.0.as_mut_ptr().cast())
        };
        cores
    }

    pub fn is_one_core(&self) -> bool {
        self.0.iter().map(|word| word.count_ones()).sum::<u32>() == 1
    }
}
