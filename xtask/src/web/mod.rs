//! `cargo xtask web`: the browser's page and the npm package, from one WebAssembly module.

mod package;
mod page;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::Context;

use crate::firmware::{image, model_path};
use crate::shell::{self, cargo, root};
use crate::targets::cargo_for;

const TARGET: &str = "wasm32-unknown-unknown";

/// Where the module and its JavaScript go, among the sources that import them.
const GENERATED: &str = "npm/wasm";

#[derive(clap::Args)]
pub struct Arguments {
    /// The model to build in, as int8: a built-in one's name, or a .tagtone file.
    #[arg(long, default_value = tagtone_models::DEFAULT, value_parser = model_path())]
    model: PathBuf,
}

pub fn run(Arguments { model }: Arguments) -> anyhow::Result<()> {
    let bytes = fs::read(&model).with_context(|| format!("cannot read {}", model.display()))?;
    let (packed, folder) = (image::pack(&bytes)?, root().join("target/web"));
    install_tools().context("this needs Node 20 or later, with npm")?;
    build_module()?;
    fs::create_dir_all(&folder)?;
    for made in [
        page::write(&packed, &folder)?,
        package::write(&packed, &folder)?,
    ] {
        let megabytes = fs::metadata(&made)?.len() as f64 / 1e6;
        println!("{} ({megabytes:.1} MB)", made.display());
    }
    Ok(())
}

fn source(path: impl AsRef<Path>) -> PathBuf {
    root().join("host/web").join(path)
}

fn npm() -> Command {
    let mut command = Command::new(if cfg!(windows) { "npm.cmd" } else { "npm" });
    command.current_dir(source(""));
    command
}

/// One of the programs that `package.json` names.
fn tool(name: &str) -> Command {
    let mut command = npm();
    command.args(["exec", "--no", "--", name]);
    command
}

fn install_tools() -> anyhow::Result<()> {
    let (lock, installed) = (
        fs::read(source("package-lock.json"))?,
        source("node_modules/.installed"),
    );
    if fs::read(&installed).ok().as_ref() != Some(&lock) {
        shell::run(npm().args(["ci", "--ignore-scripts", "--no-audit", "--no-fund"]))?;
        fs::write(installed, lock)?;
    }
    Ok(())
}

fn build_module() -> anyhow::Result<()> {
    shell::run(
        cargo_for(TARGET, "build")?
            // No other source of flags outranks this one.
            .env("CARGO_ENCODED_RUSTFLAGS", "-Ctarget-feature=+simd128")
            .args(["--locked", "--profile", "wasm", "--package", "tagtone-web"])
            .args(["--target-dir", "target"]),
    )?;
    shell::run(
        cargo()
            .args(["run", "--quiet", "--locked", "--package", "xtask-bindgen"])
            .args(["--features", "tool", "--"])
            .arg(format!("target/{TARGET}/wasm/tagtone_web.wasm"))
            .arg(source(GENERATED)),
    )
}
