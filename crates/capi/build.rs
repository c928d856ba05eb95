//! Gives the shared library the name under which programs ask for it once it is installed.

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    match std::env::var("CARGO_CFG_TARGET_OS").as_deref() {
        Ok("windows") => {}
        Ok("macos") => {
            println!("cargo::rustc-cdylib-link-arg=-Wl,-install_name,@rpath/libcuesta.dylib")
        }
        _ => println!("cargo::rustc-cdylib-link-arg=-Wl,-soname,libcuesta.so"),
    }
}
