//! Compiles with nvcc.
//!
//! nvcc hands its arguments and its current folder to a shell, and does not quote them all. So it runs in a temporary
//! folder, over a file that includes the user's, and the user's paths stay out of its command line.

use std::collections::BTreeSet;
use std::env::{self, consts::EXE_SUFFIX};
use std::path::{MAIN_SEPARATOR, Path, PathBuf};
use std::process::Command;
use std::{fs, iter};

use texref_core::__private::building::{Additions, Compiled, compile_checked, default_standard};
use texref_core::headers;

use super::job::Job;
use crate::cargo;
use crate::error::{Error, Result};

const UNIT: &str = "texref_unit.cu";
/// A file of options for the host's preprocessor.
const FOLDERS: &str = "texref_folders";

/// The one that `NVCC` names, or else the first on the `PATH` or in the toolkit that `CUDA_HOME` or `CUDA_PATH` names.
pub fn find() -> Option<PathBuf> {
    cargo::watched_variable("NVCC").map(PathBuf::from).or_else(|| {
        let [folders, home, path] = ["PATH", "CUDA_HOME", "CUDA_PATH"].map(cargo::watched_variable);
        let toolkits = home.into_iter().chain(path).map(|toolkit| Path::new(&toolkit).join("bin"));
        let places = folders.iter().flat_map(env::split_paths).chain(toolkits);
        places.map(|folder| folder.join(format!("nvcc{EXE_SUFFIX}"))).find(|file| file.is_file())
    })
}

pub fn compile(nvcc: &Path, job: &Job<'_>) -> Result<String> {
    // For its refusals, which are plainer than a compiler's.
    texref_ptx::read(&job.file()).map_err(|reason| Error::unreadable(job.name, reason))?;
    let scratch = tempfile::tempdir()?;
    headers::write_to(scratch.path())?;
    fs::write(scratch.path().join(FOLDERS), folder_options(&job.folders))?;
    let program = if nvcc.components().count() > 1 {
        job.root.join(nvcc)
    } else {
        // A bare name is for the PATH to find.
        cargo::watched_variable("PATH");
        nvcc.into()
    };
    let nvcc = Nvcc { program, job, folder: scratch.path(), include: include_line(&job.file())? };
    nvcc.command()
        .arg("--version")
        .output()
        .map_err(|reason| Error::NoNvcc { path: nvcc.program.clone(), reason })?;

    let preprocessed = std::cell::OnceCell::new();
    let (compiled, _) = compile_checked(job.name, job.signatures, |additions| {
        let ptx = nvcc.run(&["-ptx", "-o", "-"], additions)?;
        if preprocessed.get().is_none() {
            let _ = preprocessed.set(nvcc.run(&["-E"], additions)?);
        }
        Ok(take_instances(ptx, additions.instances.len()))
    })?;
    let files = BTreeSet::from_iter(
        preprocessed.get().into_iter().flat_map(|text| text.lines()).filter_map(marked_file),
    );
    let is_lasting = |file: &&PathBuf| file.is_absolute() && !file.starts_with(scratch.path());
    files.iter().filter(is_lasting).try_for_each(|file| cargo::watch(file))?;
    Ok(compiled.ptx)
}

struct Nvcc<'a> {
    program: PathBuf,
    job: &'a Job<'a>,
    folder: &'a Path,
    include: Vec<u8>,
}

impl Nvcc<'_> {
    fn command(&self) -> Command {
        let mut command = Command::new(&self.program);
        command.current_dir(self.folder).args(["-I.", "-Itexref/removed"]);
        if cfg!(windows) {
            command.args(self.job.folders.iter().flat_map(|folder| [Path::new("-I"), folder]));
        } else if !self.job.folders.is_empty() {
            command.arg(format!("-Xcompiler=@{FOLDERS}"));
        }
        command.args(default_standard(self.job.options)).args(self.job.options);
        command
    }

    /// The output of one run, whose kind `mode` chooses.
    fn run(&self, mode: &[&str], additions: Additions<'_>) -> texref_core::Result<String> {
        let failure = |log: String| texref_core::Error::Compile { file: self.job.name.into(), log };
        let mut command = self.command();
        let mut front = String::new();
        for (name, value) in self.job.defines {
            // An option also reaches the toolkit's own headers, as `NDEBUG` must, but only a plain word survives it.
            if value.chars().all(|letter| letter.is_ascii_alphanumeric() || "_.+-".contains(letter)) {
                command.arg(format!("-D{name}={value}"));
            } else {
                front += &format!("#define {name} {value}\n");
            }
        }
        // Taking an instance's address makes it, and puts its symbol into the PTX.
        let instances = iter::zip(0.., additions.instances);
        let back = instances
            .map(|(index, instance)| format!("__device__ void* {} = (void*){instance};\n", marker(index)));
        let back = String::from_iter(back) + additions.checks;
        let unit = [front.as_bytes(), additions.prelude.as_bytes(), &self.include, back.as_bytes()].concat();
        command.args(mode).args(additions.has_lines.then_some("-lineinfo")).arg(UNIT);
        let output = fs::write(self.folder.join(UNIT), unit).and_then(|()| command.output());
        let output = output.map_err(|error| failure(error.to_string()))?;

        let text = |bytes| String::from_utf8_lossy(bytes).into_owned();
        if output.status.success() {
            return Ok(text(&output.stdout));
        }
        let log = text(&output.stderr).replace(&format!("{}{MAIN_SEPARATOR}", self.job.root.display()), "");
        let log = log
            .replace(&format!("compilation of \"{UNIT}\""), &format!("compilation of \"{}\"", self.job.name));
        Err(failure(if log.trim().is_empty() { format!("nvcc ended with {}", output.status) } else { log }))
    }
}

/// As GCC and Clang read options from a file, where a backslash escapes any byte. texref's own headers come first.
fn folder_options(folders: &[PathBuf]) -> Vec<u8> {
    let mut options = b"-I.\n".to_vec();
    for folder in folders {
        options.extend(b"-I");
        options.extend(folder.as_os_str().as_encoded_bytes().iter().flat_map(|&byte| [b'\\', byte]));
        options.push(b'\n');
    }
    options
}

/// An `#include` has no escapes, but two kinds of brackets.
fn include_line(file: &Path) -> Result<Vec<u8>> {
    let path = file.as_os_str().as_encoded_bytes();
    let brackets = [*b"\"\"", *b"<>"]
        .into_iter()
        .find(|[_, end]| !path.iter().any(|byte| [*end, b'\n', b'\r'].contains(byte)));
    let what = "a line break, or both `\"` and `>`";
    let [start, end] =
        brackets.ok_or_else(|| Error::UnusablePath { path: file.into(), what, tool: "C++" })?;
    Ok([b"#include ", &[start][..], path, &[end, b'\n']].concat())
}

fn marker(index: usize) -> String {
    format!("texref_instance_{index}")
}

/// Reads the symbols out of the markers, and leaves them empty, so that the driver has no kernel's address to find.
fn take_instances(mut ptx: String, count: usize) -> Compiled {
    let take = |index| {
        let start = ptx.find(&format!(" {} = ", marker(index)))? + 1 + marker(index).len();
        let end = start + ptx[start..].find(';')?;
        Some(ptx.drain(start..end).skip(" = ".len()).collect())
    };
    let instances = (0..count).map_while(take).collect();
    Compiled { ptx: ptx + "\n", instances, cubin: None }
}

/// The file that a preprocessor's `# 12 "file"` or `#line 12 "file"` names.
fn marked_file(line: &str) -> Option<PathBuf> {
    let (number, rest) = line.trim_start().strip_prefix('#')?.trim_start_matches("line").split_once('"')?;
    number.trim().parse::<u32>().ok()?;
    let (mut letters, mut path) = (rest.chars(), String::new());
    loop {
        match letters.next()? {
            '"' => return Some(path.into()),
            '\\' => path.push(letters.next()?),
            letter => path.push(letter),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_line_marker_gives_its_file() {
        assert_eq!(marked_file(r#"# 1 "/a \"b\"/c.h" 1 3"#), Some("/a \"b\"/c.h".into()));
        assert_eq!(marked_file(r#"#line 7 "C:\\a\\c.h""#), Some(r"C:\a\c.h".into()));
        assert_eq!([marked_file(r#"#pragma message "a""#), marked_file(r#"puts("a");"#)], [None, None]);
    }

    #[test]
    fn a_path_stays_one_name_in_an_include() {
        let line = |path: &str| include_line(Path::new(path)).map(|line| String::from_utf8(line).unwrap());
        assert_eq!(line("/a b>.cu").unwrap(), "#include \"/a b>.cu\"\n");
        assert_eq!(line("/a \"b\".cu").unwrap(), "#include </a \"b\".cu>\n");
        assert!(line("/a\">.cu").is_err() && line("/a\n.cu").is_err());
    }
}
