//! `RustKernels`, in a crate of its own. It needs the GPU target's `core`: see `.ci/use-gpu-target`.

use std::fs;
use std::sync::{Mutex, MutexGuard, PoisonError};

use texref_resample::variant::Variant;

use crate::compilers::{assemble, repository};
use crate::scratch::{Crate, assert_says, run};

const HEAD: &str = "#![no_std]\n#![forbid(unsafe_code)]\nuse texref::prelude::*;\ntexref::kernels! { pub Kernels from crate }\n";
const PLAIN: &str = "texture! { pub Photo<f32, D2>; }
    #[texref::kernel] pub fn copy(at: [u32; 2], photo: Tex<Photo>, out: &mut f32) { *out = photo.fetch(at); }";

/// One crate serves every test in turn, because its first build for the GPU takes long.
fn user(builder: &str, kernels: &str) -> (Crate, MutexGuard<'static, ()>) {
    static TURN: Mutex<()> = Mutex::new(());
    let turn = TURN.lock().unwrap_or_else(PoisonError::into_inner);
    let (texref, build) = (repository(), repository().join("texref-build"));
    let user = Crate::new(
        "effects",
        &format!(
            "[features]\nwide = []\n[dependencies]\ntexref.path = {texref:?}\n\
             [build-dependencies]\ntexref-build.path = {build:?}"
        ),
    );
    let script = format!(
        "fn main() -> Result<(), texref_build::Error> {{ texref_build::RustKernels::{builder}.compile() }}"
    );
    user.write("build.rs", script);
    user.write("src/lib.rs", format!("{HEAD}{kernels}"));
    (user, turn)
}

fn errors(log: &str) -> usize {
    log.lines().filter(|line| line.starts_with("error") && !line.contains("could not compile")).count()
}

#[test]
#[ignore = "needs the toolkits"]
fn ptxas_takes_the_committed_ptx() {
    let files = std::process::Command::new("git")
        .args(["ls-files", "*/kernels.ptx", "*/builtin/resample/*.ptx"])
        .current_dir(repository())
        .output();
    let files = String::from_utf8(files.unwrap().stdout).unwrap();
    assert!(files.lines().count() >= 2);
    for file in files.lines() {
        // With numbers that ptxas cannot know for a resampling's variant, it assembles the paths of them all.
        let ptx = fs::read_to_string(repository().join(file)).unwrap();
        let placeholders = (Variant::PLACEHOLDER..).take(size_of::<Variant>());
        assemble(
            file,
            &placeholders.fold(ptx, |ptx, number| ptx.replace(&format!(" {number};"), " %clock;")),
        );
    }
}

#[test]
#[ignore = "needs the GPU target"]
fn what_cannot_run_on_the_gpu_fails_the_build_by_name() {
    let kernel = |body: &str| {
        format!(
            "#[texref::kernel] pub fn shade(_: u32, a: &[u8], b: &[u8], out: &mut f32) {{ let _ = (a, b); {body} }}"
        )
    };
    let counter = "use core::sync::atomic::*; static COUNT: AtomicU32 = AtomicU32::new(0);";
    for (kernels, words) in [
        (kernel("*out %= 3.0;"), "`shade` uses `%` on floats"),
        (
            "#[inline(never)] fn wrap(x: f64) -> f64 { x % 7.0 }".to_owned()
                + &kernel("*out = wrap(*out as f64) as f32;"),
            "`effects::wrap` uses `%`",
        ),
        (kernel("if a == b { *out = 1.0 }"), "a kernel calls `memcmp`"),
        (
            kernel("*out = (u128::from(a[0]).pow(15) / u128::from(b[0]).pow(11)) as f32;"),
            "`shade` divides 128-bit integers",
        ),
        (kernel("*out = out.sin();"), "`texref::kernel::math` has the others"),
        ("extern crate std;".to_owned() + &kernel("*out = std::vec![1.0][0];"), "The GPU has no `std`"),
        (
            counter.to_owned() + &kernel("*out = COUNT.fetch_add(1, Ordering::Relaxed) as f32;"),
            "`effects::COUNT`, a static that can change",
        ),
    ] {
        let (user, _turn) = user("bootstrap()", &kernels);
        assert_says(run(&mut user.cargo("check")).expect_err(&kernels), &[words]);
    }
}

#[test]
#[ignore = "needs the GPU target"]
fn a_mistake_in_a_kernel_is_one_error_at_its_place() {
    let (user, _turn) =
        user("bootstrap()", &PLAIN.replace("fetch(at)", "sample_level([0.0; 2], at[0] as f32)"));
    let log = run(&mut user.cargo("check")).unwrap_err();
    assert_eq!(errors(&log), 1, "{log}");
    assert!(!log.contains("custom build command"), "{log}");
    assert_says(log, &["this call needs a mipmapped texture", "src/lib.rs:6"]);

    // The host has no such mistake, so the GPU's is shown.
    user.write(
        "src/lib.rs",
        format!("{HEAD}{PLAIN} #[cfg(target_arch = \"nvptx64\")] const _: u8 = \"text\";"),
    );
    assert_says(
        run(&mut user.cargo("check")).unwrap_err(),
        &["but not for the GPU", "expected `u8`, found `&str`"],
    );
    // Nor can a dependant build it, for which cargo silences lints.
    let silenced = run(user.cargo("rustc").args(["--lib", "--", "--cap-lints=allow"]));
    assert_says(silenced.unwrap_err(), &["but not for the GPU"]);

    user.write("src/lib.rs", format!("{HEAD}{PLAIN}"));
    assert!(!run(&mut user.cargo("clippy")).unwrap().contains("warning"));
    run(&mut user.cargo("check")).unwrap();
    assert!(!run(&mut user.cargo("check")).unwrap().contains("Checking"), "nothing has changed");
}

#[test]
#[ignore = "needs the GPU target"]
fn types_that_differ_between_the_sides_are_refused() {
    let on_gpu = "#[cfg(target_arch = \"nvptx64\")]";
    let kernels = format!(
        "{on_gpu} type Real = f32; #[cfg(not(target_arch = \"nvptx64\"))] type Real = f64;
        texture! {{ pub Photo<f32, D2> {{ {on_gpu} coords: Normalized }} }}
        #[texref::kernel] pub fn fill(_: u32, _photo: Tex<Photo>, value: Real, all: &[Real], out: &mut Real) {{
            *out = value + all[0];
        }}"
    );
    let (user, _turn) = user("bootstrap()", &kernels);
    let log = run(&mut user.cargo("check")).unwrap_err();
    assert_eq!(errors(&log), 4, "{log}");
    let data =
        "the PTX of `fill` was built for data of 4 bytes that is aligned to 4, which `&mut Real` is not";
    assert_says(
        log,
        &[data, "`&[Real]` is not", "another declaration or kind of parameter, which `Tex<Photo>` is not"],
    );
}

#[test]
#[ignore = "needs the GPU target"]
fn committed_ptx_needs_no_gpu_toolchain_and_is_never_stale_in_silence() {
    let part = "#[cfg(feature = \"wide\")] type Real = f64; #[cfg(not(feature = \"wide\"))] type Real = f32;\n\
                #[texref::kernel] pub fn one(_: u32, out: &mut Real) { *out = 1.0; }\n";
    let (user, _turn) = user("bootstrap().committed(\"my kernels.ptx\")", &format!("{PLAIN} mod part;"));
    let check = |more: &[&str]| run(user.cargo("check").args(more).env("TEXREF_SYSROOT", "nowhere"));
    user.write("src/part.rs", part);
    assert_says(check(&[]).unwrap_err(), &["is stale: it cannot be read", "TEXREF_WRITE_PTX=effects"]);
    assert_says(run(user.cargo("check").env("TEXREF_WRITE_PTX", "another")).unwrap_err(), &["is stale"]);
    run(user.cargo("check").env("TEXREF_WRITE_PTX", "effects")).unwrap();
    check(&[]).unwrap();

    // None of these is a change to the kernels.
    let with_crlf =
        |name: &str| user.write(name, format!("\u{feff}{}", user.read(name).replace('\n', "\r\n")));
    with_crlf("src/part.rs");
    user.write("my kernels.ptx", user.read("my kernels.ptx").replace('\n', "\r\n"));
    user.write("Cargo.toml", user.read("Cargo.toml") + "\n# As publishing rewrites it.");
    user.write("src/main.rs", "fn main() {}");
    fs::remove_file(user.path("Cargo.lock")).unwrap();
    check(&[]).unwrap();

    assert_says(check(&["--features=wide"]).unwrap_err(), &["was built for data of 4 bytes"]);
    user.write("src/part.rs", part.replace("1.0", "2.0"));
    assert_says(check(&[]).unwrap_err(), &["\"my kernels.ptx\" is stale: src/part.rs has changed"]);
}

#[test]
#[ignore = "needs the GPU target"]
fn generated_code_and_code_outside_the_package_make_committed_ptx_stale() {
    let kernels = r#"include!(concat!(env!("OUT_DIR"), "/gain.rs")); #[path = "../../outside.rs"] mod outside;
        #[texref::kernel] pub fn one(_: u32, out: &mut f32) { *out = GAIN + outside::BIAS; }"#;
    let (user, _turn) = user("bootstrap().committed(\"kernels.ptx\")", kernels);
    let generate =
        r#"{ std::fs::write(std::env::var("OUT_DIR").unwrap() + "/gain.rs", "const GAIN: f32 = 1.0;")?;"#;
    user.write("build.rs", user.read("build.rs").replacen('{', generate, 1));
    user.write("../outside.rs", "pub const BIAS: f32 = 1.0;");
    for file in ["build.rs", "../outside.rs"] {
        run(user.cargo("check").env("TEXREF_WRITE_PTX", "effects")).unwrap();
        run(&mut user.cargo("check")).unwrap();
        user.write(file, user.read(file).replace("1.0", "2.0"));
        assert_says(run(&mut user.cargo("check")).unwrap_err(), &[&format!("{file} has changed")]);
    }
}

#[test]
#[ignore = "needs the GPU target"]
fn a_missing_target_or_toolchain_is_an_error_with_its_command() {
    let (crate_, turn) = user("bootstrap()", PLAIN);
    let log = run(crate_.cargo("check").env("TEXREF_SYSROOT", crate_.path("src"))).unwrap_err();
    assert_says(log, &["run `rustup target add nvptx64-nvidia-cuda`"]);
    drop(turn);
    let (crate_, _turn) = user("toolchain(\"never-installed\")", PLAIN);
    let log = run(&mut crate_.cargo("check")).unwrap_err();
    assert_says(log, &["run `rustup toolchain install never-installed --target nvptx64-nvidia-cuda`"]);
}
