//! Keeps libtorch's CUDA library linked. No symbol of it is used, so the linker would drop it, and
//! tch would then find no GPU.

use std::env;
use std::path::Path;

fn main() {
    println!("cargo::rerun-if-env-changed=LIBTORCH");
    let has_cuda = env::var_os("LIBTORCH")
        .is_some_and(|root| Path::new(&root).join("lib/libtorch_cuda.so").exists());
    if has_cuda && env::var_os("CARGO_FEATURE_TORCH").is_some() {
        println!("cargo::rustc-link-arg=-Wl,--no-as-needed");
        println!("cargo::rustc-link-arg=-ltorch_cuda");
    }
}
