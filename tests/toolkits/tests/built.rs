//! `texref-build`, in a crate that is checked with each compiler.

use std::process::Command;
use std::{env, fs};

use crate::compilers::{ALL, CUDA_11, Compiler, NVCC, repository, toolkit};
use crate::scratch::{Crate, assert_says, run};

const KERNELS: &str = r#"
    use texref::prelude::*;
    texture! { pub Photo<f32, D2>; pub Table<i32, Buffer>; }
    kernels! {
        pub Own built from "old \"files\"/it's $(true).cu" {
            fn look(photo: &Photo, #[constant] weights: &[f32], out: &mut [f32]);
        }
        pub Names built from concat!(env!("SHARED"), "/names.cu") {
            fn fill(out: &mut [f32]);
            fn soft::look(#[reference] table: &Table, #[constant] bias: i32, out: &mut [i32]);
            fn walk<Across>(out: &mut [i32]);
            fn hidden(out: &mut [i32]);
            fn blur<RADIUS, Doubled>(out: &mut [i32]);
            fn measure<Byte>(out: &mut [u8]);
        }
    }"#;

const BUILD: &str = r#"
    #[path = "src/kernels.rs"] mod kernels;
    fn main() -> Result<(), texref_build::Error> {
        println!("cargo::rerun-if-env-changed=STEPS");
        let steps = std::env::var("STEPS").unwrap();
        let mut build = texref_build::Build::new().include("more $headers, too").define("GAIN", "(1 + sizeof \"$x, y\")");
        if steps.contains("nvrtc") { build = build.nvrtc() }
        if steps.contains("old") { build = build.oldest_driver(11, 4) }
        if steps.contains("new") { build = build.oldest_driver(13, 5) }
        if steps.contains("option") { build = build.option(concat!("-I", env!("CARGO_MANIFEST_DIR"), "/given")) }
        build.compile::<kernels::Own>()?;
        if steps.contains("names") { build.compile::<kernels::Names>()? }
        Ok(())
    }"#;

const SOURCE: &str = "old \"files\"/it's $(true).cu";
const HEADER: &str = "more $headers, too/lib/inner.cuh";

/// As an editor on Windows saved it.
const SAVED: &[u8] =
    b"\xef\xbb\xbf// caf\xe9\r\n#include <lib/outer.cuh>\r\n__constant__ WEIGHT weights[4];\r\n\
    static_assert(GAIN == 7, \"\");\r\n\
    __global__ void look(Photo photo, ELEMENT* out) {\r\n    *out = weights[1] * FETCH;\r\n}";

fn header(weight: &str, element: &str, fetch: &str) -> String {
    format!("#define WEIGHT {weight}\n#define ELEMENT {element}\n#define FETCH {fetch}\n")
}

struct User(Crate);

impl User {
    fn new(name: &str) -> Self {
        let (texref, build) = (repository(), repository().join("texref-build"));
        let dependencies = format!(
            "[dependencies]\ntexref.path = {texref:?}\n[build-dependencies]\ntexref.path = {texref:?}\n\
             texref-build = {{ path = {build:?}, features = ['cuda'] }}"
        );
        let this = Self(Crate::new(name, &dependencies));
        this.write("build.rs", BUILD);
        this.write("src/kernels.rs", KERNELS);
        this.write("src/lib.rs", "#![deny(warnings)]\npub mod kernels;");
        this.write(SOURCE, SAVED);
        this.write("more $headers, too/lib/outer.cuh", "#include \"inner.cuh\"");
        this.write(HEADER, header("float", "float", "photo.sample(0.5f, 0.5f)"));
        this
    }

    fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        self.0.write(name, contents);
    }

    fn command(&self, steps: &str) -> Command {
        let mut command = self.0.cargo("check");
        command.env("STEPS", steps).env("SHARED", repository().join("tests/kernels"));
        command
    }

    /// What `cargo check` prints, as `Ok` if it succeeds.
    fn check(&self, compiler: Compiler, steps: &str) -> Result<String, String> {
        run(&mut match compiler {
            Compiler::Nvrtc(version) => {
                let mut command = self.command(&format!("{steps} nvrtc {version}"));
                command.env("LD_LIBRARY_PATH", toolkit(&format!("nvrtc-{version}"), "lib"));
                command
            }
            Compiler::Nvcc(version) => {
                let mut command = self.command(steps);
                command.env("NVCC", toolkit(&format!("nvcc-{version}"), "bin").join("nvcc"));
                command
            }
        })
    }
}

#[test]
#[ignore = "needs the toolkits"]
fn each_compiler_builds_a_module_and_says_which_driver_it_needs() {
    let user = User::new("builds");
    for compiler in ALL {
        let (Compiler::Nvrtc(version) | Compiler::Nvcc(version)) = compiler;
        let log = user.check(compiler, "names").unwrap_or_else(|log| panic!("{compiler:?}:\n{log}"));
        assert_says(log, &[&format!("names.cu needs a driver for CUDA {version} or later")]);
    }
    assert!(!user.check(CUDA_11, "names new").unwrap().contains("warning"));
    assert!(
        !user.check(CUDA_11, "names new").unwrap().contains("Compiling"),
        "it was built again for nothing"
    );
    assert_says(
        user.check(CUDA_11, "old").unwrap_err(),
        &["a driver for CUDA 11.8, but `oldest_driver` is 11.4"],
    );
    assert_says(user.check(CUDA_11, "").unwrap_err(), &["no build script has compiled `Names`"]);
}

#[test]
#[ignore = "needs the toolkits"]
fn a_mistake_in_an_included_file_fails_the_next_check() {
    let sample = "photo.sample(0.5f, 0.5f)";
    let mistakes = [
        (
            header("float", "float", "photo.sample(0.5f)"),
            ["the coordinates of a D2 texture are (x, y)", "$(true).cu"],
        ),
        (
            header("float", "float", "tex1D<float>(photo.handle(), 0)"),
            ["fetches from it as D1", "$(true).cu:6"],
        ),
        (header("float", "int", sample), ["`out: &mut [f32]`", "which takes `int*`"]),
        (header("int", "float", sample), ["`weights: &[f32]`", "which is `int[4]`"]),
    ];
    let user = User::new("mistakes");
    for compiler in [CUDA_11, NVCC[0]] {
        user.write(HEADER, header("float", "float", sample));
        user.check(compiler, "names").unwrap_or_else(|log| panic!("{log}"));
        assert!(
            !user.check(compiler, "names").unwrap().contains("Compiling"),
            "it was built again for nothing"
        );
        for (text, words) in &mistakes {
            user.write(HEADER, text);
            assert_says(user.check(compiler, "names").unwrap_err(), words);
        }
    }
    fs::remove_file(user.0.path(SOURCE)).unwrap();
    for compiler in [CUDA_11, NVCC[0]] {
        assert_says(user.check(compiler, "").unwrap_err(), &["cannot read \"old", "Cargo.toml"]);
    }
}

#[test]
#[ignore = "needs the toolkits"]
fn a_crate_is_refused_unless_its_kernels_get_what_it_declares() {
    let user = User::new("differs");
    let differing = "Photo<f32, D2> { #[cfg(in_crate)] coords: Normalized }";
    user.write("src/kernels.rs", KERNELS.replace("Photo<f32, D2>;", differing));
    user.write("build.rs", BUILD.replace("let steps", "println!(\"cargo::rustc-cfg=in_crate\"); let steps"));
    assert_says(
        user.check(CUDA_11, "names").unwrap_err(),
        &["did not compile kernel `look` with these declarations"],
    );

    user.write("src/kernels.rs", KERNELS.replace("#[constant] weights: &[f32], ", ""));
    assert_says(user.check(CUDA_11, "names").unwrap_err(), &["uses the variable `weights`"]);
}

#[test]
#[ignore = "needs the toolkits"]
fn the_headers_and_the_toolkit_are_those_that_the_user_chose() {
    let user = User::new("chosen");
    user.write("src/kernels.rs", KERNELS.split("pub Names").next().unwrap().to_owned() + "}");
    user.write("build.rs", BUILD.replace("kernels::Names", "kernels::Own"));
    let definitions = header("float", "float", "1");

    user.write(HEADER, "#include <deep/first.cuh>");
    user.write("given/deep/first.cuh", "#include \"second.cuh\"");
    user.write("given/deep/second.cuh", &definitions);
    user.check(CUDA_11, "option").unwrap_or_else(|log| panic!("{log}"));
    user.write("given/deep/second.cuh", "#error edited");
    assert_says(user.check(CUDA_11, "option").unwrap_err(), &["edited"]);

    // The toolkit has a header of this name too.
    user.write(HEADER, "#include <cuda_fp16.h>");
    user.write("more $headers, too/cuda_fp16.h", definitions);
    for version in ["13.0", "13.5"] {
        let others = env::var_os("PATH").unwrap();
        let folders =
            [toolkit(&format!("nvcc-{version}"), "bin")].into_iter().chain(env::split_paths(&others));
        let log = run(user.command("").env_remove("NVCC").env("PATH", env::join_paths(folders).unwrap()));
        assert_says(log.unwrap_or_else(|log| panic!("{log}")), &[&format!("a driver for CUDA {version}")]);
    }
}

#[test]
#[ignore = "needs the toolkits"]
fn nvcc_takes_no_name_for_its_namesake() {
    let user = User::new("namesakes");
    user.write("build.rs", BUILD.replace("kernels::Names", "kernels::Own"));
    let kernels =
        "fn flip<3>(out: &mut [f32]); fn turn<3>(out: &mut [f32]); fn tagged<exact::Way>(out: &mut [f32]);
        fn blur(out: &mut [i32]);";
    let check = |kernels: &str| {
        let module =
            format!("pub Own built from concat!(env!(\"SHARED\"), \"/namesakes.cu\") {{ {kernels} }}");
        user.write("src/kernels.rs", format!("texref::kernels! {{ {module} }}"));
        user.check(NVCC[0], "")
    };
    check(kernels).unwrap_or_else(|log| panic!("{log}"));
    // Cargo's messages have the path that the script handed over.
    let messages = user
        .command("")
        .arg("--message-format=json")
        .env("NVCC", toolkit("nvcc-13.0", "bin").join("nvcc"))
        .output();
    let messages = String::from_utf8(messages.unwrap().stdout).unwrap();
    let ptx = fs::read_to_string(messages.split('"').find(|text| text.ends_with(".ptx")).unwrap()).unwrap();
    for symbol in ["_Z4flipILi3ELb0E", "_ZN3far4turnILi3ELb0E", "_Z6taggedIN5exact3Way"] {
        assert!(ptx.contains(&format!("> = {symbol}")), "{symbol}: {ptx}");
    }
    let wrong = kernels.replace("turn<3>(out: &mut [f32])", "turn<3>(out: &mut [i32])");
    assert_says(check(&wrong).unwrap_err(), &["of kernel `turn<3>`", "which takes `float*`"]);
}

#[test]
#[ignore = "needs the toolkits, and no other NVRTC on the system"]
fn a_compiler_that_cannot_be_used_is_explained() {
    let user = User::new("absent");
    assert_says(
        run(user.command("").env("NVCC", "/no/such/nvcc")).unwrap_err(),
        &["cannot run nvcc as \"/no/such/nvcc\""],
    );

    let folders = Vec::from_iter(env::split_paths(&env::var_os("PATH").unwrap()));
    let path = env::join_paths(folders.iter().filter(|folder| !folder.join("nvcc").exists())).unwrap();
    let without_nvcc = |steps| {
        let mut command = user.command(steps);
        command.env("PATH", &path).env_remove("NVCC").env_remove("CUDA_HOME").env_remove("CUDA_PATH");
        command
    };
    assert_says(run(&mut without_nvcc("")).unwrap_err(), &["no CUDA compiler was found"]);
    user.write(HEADER, "int main() {}");
    let log = run(without_nvcc("").env("LD_LIBRARY_PATH", toolkit("nvrtc-12.9", "lib"))).unwrap_err();
    assert_says(log, &["inner.cuh(1)", "nvcc was not found, so this is NVRTC"]);

    // As NVIDIA's wheel has it, with no link.
    let library = toolkit("nvrtc-11.8", "lib").join("libnvrtc.so.11.2");
    fs::copy(library, user.0.path("libnvrtc.so.11.2")).unwrap();
    let log = run(user.command("nvrtc").env("LD_LIBRARY_PATH", user.0.path(""))).unwrap_err();
    assert_says(
        log,
        &["NVRTC 11.8 is installed as libnvrtc.so.11.2", "built for CUDA 13.4", "named libnvrtc.so"],
    );
}
