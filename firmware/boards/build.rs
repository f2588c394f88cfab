//! Gives the linker the chosen board's memory.

use std::path::Path;
use std::{env, fs};

fn main() {
    let board = env::var("CARGO_CFG_FEATURE").unwrap_or_default();
    let memory =
        fs::read_to_string(format!("memory/{board}.x")).expect("exactly one board's feature is on");
    println!("cargo::rerun-if-changed=memory");
    // cortex-m-rt's script includes the file of this name. RISC-V's is complete in itself.
    let folder = env::var("OUT_DIR").expect("cargo names a folder");
    fs::write(Path::new(&folder).join("memory.x"), memory).expect("the folder can be written");
    let is_arm = env::var("CARGO_CFG_TARGET_ARCH").is_ok_and(|architecture| architecture == "arm");
    println!("cargo::rustc-link-search={folder}");
    println!(
        "cargo::rustc-link-arg=-T{}",
        if is_arm { "link.x" } else { "memory.x" }
    );
}
