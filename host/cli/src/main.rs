//! The `tagtone` command.

mod commands;
mod engine;
mod input;
mod output;
mod pipeline;
mod report;

use std::io;
use std::process::ExitCode;

use clap::Parser;

/// Reads reviews and says what each praises or faults.
#[derive(Parser)]
#[command(
    name = "tagtone",
    version,
    after_help = "Examples:
  tagtone analyze --text \"Great pizza, rude staff.\"
  tagtone report reviews.csv -o report.html"
)]
struct Arguments {
    #[command(subcommand)]
    command: commands::Command,
}

fn main() -> ExitCode {
    match Arguments::parse().command.run() {
        Ok(code) => code,
        Err(error) if is_closed_pipe(&error) => ExitCode::SUCCESS,
        Err(error) => {
            // A message can quote a file's name or contents.
            eprintln!("tagtone: {}", output::for_terminal(&format!("{error:#}")));
            ExitCode::FAILURE
        }
    }
}

/// Whoever read our output, `head` perhaps, has seen enough.
fn is_closed_pipe(error: &anyhow::Error) -> bool {
    let mut causes = error
        .chain()
        .filter_map(|cause| cause.downcast_ref::<io::Error>());
    causes.any(|cause| cause.kind() == io::ErrorKind::BrokenPipe)
}
