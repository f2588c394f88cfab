//! `tagtone model`

use std::io::{self, Write};
use std::path::PathBuf;

use anyhow::Context;
use tagtone_core::Blob;

#[derive(clap::Args)]
pub struct Arguments {
    #[command(subcommand)]
    action: Action,
}

#[derive(clap::Subcommand)]
enum Action {
    /// Check a model, and print its name and shape.
    Info {
        /// A .tagtone file.
        model: PathBuf,
    },
}

pub fn run(arguments: Arguments) -> anyhow::Result<()> {
    let Action::Info { model } = arguments.action;
    let name = || model.display().to_string();
    let bytes = std::fs::read(&model).with_context(name)?;
    let blob = Blob::parse(&bytes).with_context(name)?;
    Ok(writeln!(io::stdout(), "{blob:#?}")?)
}
