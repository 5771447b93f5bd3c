//! Makes each test program pass for the driver's library, so that cudarc finds the double's functions in it.

fn main() {
    if std::env::var("CARGO_CFG_TARGET_OS").is_ok_and(|os| os == "linux") {
        println!("cargo::rustc-link-arg-tests=-Wl,-soname,libcuda.so,--export-dynamic-symbol=cu*");
    }
}
