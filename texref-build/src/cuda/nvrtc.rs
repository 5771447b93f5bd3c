//! Compiles with NVRTC, which is given every file from memory. So each file that it uses is also watched.

use texref_core::__private::CudaSource;
use texref_core::__private::building::included_folders;
use texref_ptx::Sources;

use super::job::Job;
use crate::cargo;
use crate::error::{Error, Result};

pub fn compile(job: &Job<'_>) -> Result<String> {
    // It decides which NVRTC is loaded.
    cargo::watched_variable(if cfg!(windows) { "PATH" } else { "LD_LIBRARY_PATH" });
    let given = Vec::from_iter(job.options.iter().map(String::as_str));
    let mut folders = job.folders.clone();
    folders.extend(included_folders(&given).into_iter().map(|folder| job.root.join(folder)));
    let sources = Sources::read(job.name, &job.file(), &folders);
    let sources = sources.map_err(|error| Error::unreadable(&error.name, error.reason))?;
    sources.files.iter().try_for_each(|file| cargo::watch(file))?;

    let includes = Vec::from_iter(sources.includes.iter().map(|(name, text)| (name.as_str(), text.as_str())));
    let defines = Vec::from_iter(job.defines.iter().map(|(name, value)| format!("-D{name}={value}")));
    let options = defines.iter().chain(job.options).map(String::as_str).chain(["--no-source-include"]);
    let source = CudaSource { name: job.name, text: &sources.text, includes: &includes };
    Ok(source.to_ptx(job.signatures, &Vec::from_iter(options))?)
}
