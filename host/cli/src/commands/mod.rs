//! One module for each subcommand: its `Arguments`, and a `run` that takes them.

mod model;

use std::process::ExitCode;

#[derive(clap::Subcommand)]
pub enum Command {
    /// Inspect a model.
    Model(model::Arguments),
}

impl Command {
    pub fn run(self) -> anyhow::Result<ExitCode> {
        match self {
            Self::Model(arguments) => model::run(arguments)?,
        }
        Ok(ExitCode::SUCCESS)
    }
}
