//! Threads and processes that start with nothing from the test.

use std::process::Command;
use std::{env, thread};

/// Runs `call` on a new thread, where no context is current.
pub fn on_new_thread<T: Send>(call: impl FnOnce() -> T + Send) -> T {
    thread::scope(|scope| scope.spawn(call).join().unwrap())
}

/// A command that runs the calling test again, on the same driver: the options that choose it are passed on.
pub fn this_test_again() -> Command {
    let mut command = Command::new(env::current_exe().unwrap());
    command.args(["--exact", "--nocapture", thread::current().name().unwrap()]);
    command.args(env::args().filter(|argument| argument == "--ignored" || argument == "--include-ignored"));
    command
}

/// Runs the calling test again in a new process, there with `body`, and asserts that it ends cleanly.
pub fn in_own_process(body: impl FnOnce() -> texref::Result<()>) {
    if env::var_os("TEXREF_CHILD").is_some() {
        body().unwrap();
        return println!("reached the end");
    }
    let output = this_test_again().env("TEXREF_CHILD", "1").output().unwrap();
    assert!(
        output.status.success() && String::from_utf8_lossy(&output.stdout).contains("reached the end"),
        "{output:?}"
    );
}

/// Whether the tests run under compute-sanitizer, which is slow, and runs one kernel at a time.
pub fn is_sanitized() -> bool {
    env::var_os("TEXREF_SANITIZER").is_some()
}
