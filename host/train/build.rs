//! Keeps libtorch's CUDA library linked. No symbol of it is used, so the linker would drop it, and
//! tch would then find no GPU.

use std::env;
use std::path::Path;

fn main() {
    println!("cargo::rerun-if-env-changed=LIBTORCH");
    let Some(root) =
        env::var_os("LIBTORCH").filter(|_| env::var_os("CARGO_FEATURE_TORCH").is_some())
    else {
        return;
    };
    let has = |file| Path::new(&root).join("lib").join(file).exists();
    if has("libtorch_cuda.so") {
        println!("cargo::rustc-link-arg=-Wl,--no-as-needed");
        println!("cargo::rustc-link-arg=-ltorch_cuda");
    } else if has("torch_cuda.lib") {
        // MSVC has no such flag, so one symbol is asked for by name.
        println!("cargo::rustc-link-arg=torch_cuda.lib");
        println!("cargo::rustc-link-arg=/INCLUDE:?warp_size@cuda@at@@YAHXZ");
    }
}
