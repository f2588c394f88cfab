//! `cargo xtask bench`: builds Tagtone, installs its peers, and starts the race in `xtask/bench`.

use std::ffi::OsString;
use std::fs;
use std::path::PathBuf;
use std::process::Command;

use anyhow::Context;

use crate::shell::{cargo, root, run};

#[derive(clap::Args)]
#[command(disable_help_flag = true)]
pub struct Arguments {
    /// The race's own options, which --help lists.
    #[arg(trailing_var_arg = true, allow_hyphen_values = true)]
    passed_on: Vec<OsString>,
}

pub fn race(arguments: Arguments) -> anyhow::Result<()> {
    let python = install_peers().context("cannot install the peers")?;
    run(cargo()
        .args([
            "build",
            "--release",
            "--package",
            "tagtone",
            "--package",
            "tagtone-core",
        ])
        .args(["--bins", "--examples"]))?;
    run(Command::new(python)
        .env("PYTHONPATH", root().join("xtask"))
        .args(["-m", "bench"])
        .args(arguments.passed_on))
}

/// Gives the Python that has them.
fn install_peers() -> anyhow::Result<PathBuf> {
    let home = std::env::home_dir().context("there is no home folder")?;
    let venv = home.join(".cache/tagtone/peers");
    let python = venv.join("bin/python");
    let wanted = root().join("xtask/bench/requirements.txt");
    let installed = venv.join("requirements.txt");
    if fs::read(&installed).ok() != Some(fs::read(&wanted)?) {
        run(Command::new("python3").args(["-m", "venv"]).arg(&venv))?;
        run(Command::new(&python)
            .args(["-m", "pip", "install", "--quiet", "--requirement"])
            .arg(&wanted))?;
        fs::copy(wanted, installed)?;
    }
    Ok(python)
}
