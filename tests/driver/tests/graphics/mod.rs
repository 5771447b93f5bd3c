//! Images that are shared with the double's graphics API. Those of real ones are tested in texref-wgpu.

mod external;
mod refusals;
mod registered;

use std::os::fd::OwnedFd;
use std::process::Command;
use std::{env, thread};

use driver_double::graphics::{self, Queue, Texel, UUID};
use texref::Result;
use texref::graphics::{ExportedImage, ExternalImage, ExternalSemaphore};
use texref::prelude::*;
use texref::rules::{StoredAs, UsageFor};

use crate::rig::Rig;

const R32_SINT: i32 = 99;
const MEMORY_SIZE: u64 = 4096;

/// Runs the calling test on the simulation, in another process if this one has the real driver.
fn simulated(body: impl FnOnce(&Rig) -> Result<()>) {
    if !driver_double::is_real() {
        return body(&Rig::new().unwrap()).unwrap();
    }
    let mut command = Command::new(env::current_exe().unwrap());
    let output = command.args(["--exact", thread::current().name().unwrap()]).output().unwrap();
    assert!(
        output.status.success() && String::from_utf8_lossy(&output.stdout).contains("1 passed"),
        "{output:?}"
    );
}

/// An image of one level of `i32`.
fn exported<S: texref::Shape>(extent: S::Extent) -> ExportedImage<S> {
    ExportedImage {
        device_uuid: UUID,
        format: R32_SINT,
        extent,
        levels: 1,
        is_color_attachment: false,
        memory_size: MEMORY_SIZE,
        offset: 0,
        is_dedicated: true,
    }
}

/// The graphics API's side of an image.
struct Vulkan {
    queue: Queue,
    memory: OwnedFd,
    semaphore: OwnedFd,
}

impl Vulkan {
    fn new(rig: &Rig) -> Result<Self> {
        rig.ctx.bind_to_thread()?;
        let (memory, semaphore) = (graphics::export_memory(MEMORY_SIZE), graphics::export_semaphore());
        Ok(Self { queue: Queue::open(), memory, semaphore })
    }

    fn semaphore(&self, rig: &Rig) -> Result<ExternalSemaphore> {
        // SAFETY: the double's semaphores are timelines, and it checks their signals.
        unsafe { ExternalSemaphore::import(&rig.ctx, &self.semaphore, UUID) }
    }

    fn import<T: StoredAs<S, U>, S: texref::ArrayShape, U: UsageFor<S>>(
        &self,
        rig: &Rig,
        exported: &ExportedImage<S>,
    ) -> Result<ExternalImage<T, S, U>> {
        // SAFETY: the double's memory holds whatever is laid over it.
        unsafe { ExternalImage::import(&self.memory, exported, self.semaphore(rig)?) }
    }

    fn cell(&self, rig: &Rig) -> Result<ExternalImage<i32, D2, LoadStore>> {
        self.import(rig, &exported([1, 1]))
    }

    /// Writes the first texel late, once the semaphore has `released`. Returns the value that follows the write.
    fn write(&self, released: u64, texel: i32) -> u64 {
        self.queue.wait(&self.semaphore, released);
        self.queue.hold();
        self.queue.write(Texel::in_memory(&self.memory), texel);
        self.queue.signal(&self.semaphore, released + 1);
        released + 1
    }

    fn read(&self, released: u64) -> i32 {
        self.queue.wait(&self.semaphore, released);
        self.queue.read(Texel::in_memory(&self.memory))
    }
}
