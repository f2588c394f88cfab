//! How a run shows its progress, and its end.

use indicatif::{ProgressBar, ProgressStyle};
use std::process::ExitCode;

pub fn exit_code(outcome: anyhow::Result<()>) -> ExitCode {
    let outcome = outcome.inspect_err(|error| eprintln!("error: {error:#}"));
    outcome.map_or(ExitCode::FAILURE, |()| ExitCode::SUCCESS)
}

pub fn bar(name: &str, length: usize) -> ProgressBar {
    let style = ProgressStyle::with_template("{prefix} {wide_bar} {pos}/{len} {eta} left {msg}");
    ProgressBar::new(length as u64)
        .with_style(style.expect("the template is valid"))
        .with_prefix(name.to_owned())
}
