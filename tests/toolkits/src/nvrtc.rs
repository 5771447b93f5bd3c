//! `nvrtc NAME [OPTION]...` compiles standard input and prints the PTX, or the compiler's log.
//!
//! A process loads one NVRTC for good, so the tests run this once for each compilation, choosing the version through
//! `LD_LIBRARY_PATH`.

use std::process::ExitCode;
use std::{env, io};

use cudarc::nvrtc::{CompileError, CompileOptions, compile_ptx_with_opts};

fn main() -> io::Result<ExitCode> {
    let mut arguments = env::args().skip(1);
    let options =
        CompileOptions { name: arguments.next(), options: arguments.collect(), ..Default::default() };
    match compile_ptx_with_opts(io::read_to_string(io::stdin())?, options) {
        Ok(ptx) => {
            print!("{}", ptx.to_src());
            return Ok(ExitCode::SUCCESS);
        }
        Err(CompileError::CompileError { log, .. }) => eprint!("{}", log.to_string_lossy()),
        Err(error) => eprintln!("{error}"),
    }
    Ok(ExitCode::FAILURE)
}
