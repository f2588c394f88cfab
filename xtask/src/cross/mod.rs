//! `cargo xtask cross`: builds the C library for microcontrollers, and tests the core on emulated CPUs.

mod kernels;

use anyhow::Context;

use crate::shell::{root, run};
use crate::targets::cargo_for;

#[derive(clap::Args)]
pub struct Arguments {
    /// What to check [default: all].
    targets: Vec<Target>,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Target {
    /// Build for a Cortex-M4F, which has neither std nor a heap.
    Thumb,
    /// Build for a Cortex-M0, which has no FPU and no atomic swap.
    CortexM0,
    /// Build for the ESP32-C3's RISC-V core, which lacks both too.
    Esp32C3,
    /// Test the NEON kernels. Needs qemu-aarch64 and aarch64-linux-gnu-gcc.
    Neon,
    /// Test the simd128 kernel. Needs node.
    Wasm,
}

const TESTS: [&str; 5] = ["--package", "tagtone-core", "--lib", "--", "kernels"];

pub fn check(arguments: Arguments) -> anyhow::Result<()> {
    let all = <Target as clap::ValueEnum>::value_variants();
    let targets = if arguments.targets.is_empty() {
        all
    } else {
        &arguments.targets
    };
    targets.iter().try_for_each(|target| match target {
        Target::Thumb => bare_metal("thumbv7em-none-eabihf"),
        Target::CortexM0 => bare_metal("thumbv6m-none-eabi"),
        Target::Esp32C3 => bare_metal("riscv32imc-unknown-none-elf"),
        Target::Neon => neon().context("the NEON check needs qemu-user and gcc-aarch64-linux-gnu"),
        Target::Wasm => wasm().context("the WebAssembly check needs node"),
    })
}

/// As CMake builds it, so that `cargo xtask c` finds the work done.
fn bare_metal(target: &str) -> anyhow::Result<()> {
    run(cargo_for(target, "rustc")?
        .args(["--release", "--locked", "--package", "tagtone-capi"])
        .args(["--no-default-features", "--crate-type", "staticlib"]))?;
    run(cargo_for(target, "check")?.args(["--release", "--package", "tagtone-models"]))
}

fn neon() -> anyhow::Result<()> {
    // The first has `sdot`. The second has not, and must be seen to do without it.
    for (cpu, expected) in [
        ("cortex-a76", &["neon-dot", "neon", "portable"][..]),
        ("cortex-a72", &["neon", "portable"]),
    ] {
        eprintln!("testing on an emulated {cpu}");
        let runner = format!("qemu-aarch64 -L /usr/aarch64-linux-gnu -cpu {cpu}");
        let mut tests = cargo_for("aarch64-unknown-linux-gnu", "test")?;
        tests
            .env(
                "CARGO_TARGET_AARCH64_UNKNOWN_LINUX_GNU_LINKER",
                "aarch64-linux-gnu-gcc",
            )
            .env("CARGO_TARGET_AARCH64_UNKNOWN_LINUX_GNU_RUNNER", runner)
            .args(TESTS);
        kernels::test(&mut tests, expected)?;
    }
    Ok(())
}

/// Nothing is printed there, but a test fails if a build with the feature lacks the kernel.
fn wasm() -> anyhow::Result<()> {
    let script = root().join("xtask/src/cross/run-wasm.mjs");
    run(cargo_for("wasm32-unknown-unknown", "test")?
        // No other source of flags outranks this one.
        .env("CARGO_ENCODED_RUSTFLAGS", "-Ctarget-feature=+simd128")
        .arg("--config")
        .arg(format!(
            "target.wasm32-unknown-unknown.runner=['node', {script:?}]"
        ))
        .args(TESTS))
}
