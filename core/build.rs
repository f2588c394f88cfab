//! Tells the kernels which Cortex-M extensions the target has, which `cfg(target_feature)` does not
//! on stable Rust.

use std::env;

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    println!("cargo::rustc-check-cfg=cfg(cortex_m_dsp, cortex_m_helium)");
    let flags = env::var("CARGO_ENCODED_RUSTFLAGS").unwrap_or_default();
    let cpu = flags
        .rsplit('\x1f')
        .find_map(|flag| flag.split_once("target-cpu="));
    // A chip may be made without an extension that its core offers.
    let lacks = |extension: &str| {
        flags
            .split(['\x1f', ',', '='])
            .any(|flag| flag.starts_with(extension))
    };
    let (dsp, helium) = match (env::var("TARGET").as_deref(), cpu.map(|(_, cpu)| cpu)) {
        (Ok("thumbv7em-none-eabihf"), _) => (true, false),
        (Ok("thumbv8m.main-none-eabihf"), Some("cortex-m33" | "cortex-m35p")) => (true, false),
        (Ok("thumbv8m.main-none-eabihf"), Some("cortex-m52" | "cortex-m55" | "cortex-m85")) => {
            (true, true)
        }
        _ => (false, false),
    };
    if dsp && !lacks("-dsp") {
        println!("cargo::rustc-cfg=cortex_m_dsp");
        if helium && !lacks("-mve") {
            println!("cargo::rustc-cfg=cortex_m_helium");
        }
    }
}
