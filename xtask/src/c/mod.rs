//! `cargo xtask c`: builds the C library as a user would, and runs C and C++ programs against it.

mod bare_metal;
pub mod header;
mod host;
mod tools;

use std::fs;
use std::path::PathBuf;

use anyhow::Context;

use crate::firmware::model_path;
use crate::shell::{root, tagtone};

#[derive(clap::Args)]
pub struct Arguments {
    /// Where to run [default: both].
    place: Option<Place>,

    /// For the host: nano, small, or a .tagtone file that can read a restaurant review.
    #[arg(long, default_value = "nano", value_parser = model_path())]
    model: PathBuf,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Place {
    /// This machine, under the sanitizers.
    Host,
    /// A Cortex-M4F and a Cortex-M0, under QEMU.
    BareMetal,
}

pub fn check(Arguments { place, model }: Arguments) -> anyhow::Result<()> {
    let (folder, tagtone) = (root().join("target/c"), tagtone()?);
    fs::create_dir_all(folder.join("host"))?;
    if place != Some(Place::BareMetal) {
        host::check(&folder.join("host"), &model, &tagtone)
            .context("the check on the host failed; it needs cmake, pkg-config, cc and c++")?;
    }
    if place != Some(Place::Host) {
        bare_metal::check(&folder, &tagtone).context(
            "the check on bare metal failed; it needs cmake, arm-none-eabi-gcc and newlib",
        )?;
    }
    Ok(())
}
