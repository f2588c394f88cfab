//! `cargo xtask cross`: builds the core for a microcontroller, and tests it on emulated CPUs.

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
        Target::Thumb => thumb(),
        Target::Neon => neon().context("the NEON check needs qemu-user and gcc-aarch64-linux-gnu"),
        Target::Wasm => wasm().context("the WebAssembly check needs node"),
    })
}

fn thumb() -> anyhow::Result<()> {
    run(cargo_for("thumbv7em-none-eabihf", "build")?.args([
        "--package",
        "tagtone-core",
        "--package",
        "tagtone-models",
    ]))
}

fn neon() -> anyhow::Result<()> {
    // The first has `sdot`. The second has not, and must be seen to do without it.
    for cpu in ["cortex-a76", "cortex-a72"] {
        eprintln!("testing on an emulated {cpu}");
        let runner = format!("qemu-aarch64 -L /usr/aarch64-linux-gnu -cpu {cpu}");
        run(cargo_for("aarch64-unknown-linux-gnu", "test")?
            .env(
                "CARGO_TARGET_AARCH64_UNKNOWN_LINUX_GNU_LINKER",
                "aarch64-linux-gnu-gcc",
            )
            .env("CARGO_TARGET_AARCH64_UNKNOWN_LINUX_GNU_RUNNER", runner)
            .args(TESTS))?;
    }
    Ok(())
}

fn wasm() -> anyhow::Result<()> {
    let script = root().join("xtask/src/cross/run-wasm.mjs");
    run(cargo_for("wasm32-unknown-unknown", "test")?
        .env("RUSTFLAGS", "-Ctarget-feature=+simd128")
        .arg("--config")
        .arg(format!(
            "target.wasm32-unknown-unknown.runner=['node', {script:?}]"
        ))
        .args(TESTS))
}
