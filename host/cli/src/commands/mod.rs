//! One module for each subcommand: its `Arguments`, and a `run` that takes them.

mod analyze;
mod bench;
mod ccg;
mod completions;
mod eval;
mod lexicon;
mod model;
mod report;
mod supertag;

use std::ffi::OsString;
use std::process::ExitCode;

use clap::Parser;

use crate::output::{for_terminal, is_closed_pipe};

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
    command: Command,
}

/// Runs a command line, whose first word is the program's name.
pub fn run(words: impl IntoIterator<Item = OsString>) -> ExitCode {
    match Arguments::parse_from(words).command.run() {
        Ok(code) => code,
        Err(error) if is_closed_pipe(&error) => ExitCode::SUCCESS,
        Err(error) => {
            // A message can quote a file's name or contents.
            eprintln!("tagtone: {}", for_terminal(&format!("{error:#}")));
            ExitCode::FAILURE
        }
    }
}

#[derive(clap::Subcommand)]
enum Command {
    /// Find what each review praises or faults.
    Analyze(analyze::Arguments),
    /// Say what to fix first and what is getting worse, in the terminal and on a page.
    Report(report::Arguments),
    /// Score a model against labelled reviews.
    Eval(eval::Arguments),
    /// Measure sentences a second on one core.
    Bench(bench::Arguments),
    /// Inspect a model, or pack it for a microcontroller.
    Model(model::Arguments),
    /// Print each word's CCG category.
    Supertag(supertag::Arguments),
    /// Parse CCG categories, and combine them.
    Ccg(ccg::Arguments),
    /// Derive CCG categories and lexicons from dependency treebanks.
    Lexicon(lexicon::Arguments),
    /// Print a script that completes these commands in a shell.
    Completions(completions::Arguments),
}

impl Command {
    fn run(self) -> anyhow::Result<ExitCode> {
        match self {
            Self::Analyze(arguments) => analyze::run(arguments)?,
            Self::Report(arguments) => report::run(arguments)?,
            Self::Completions(arguments) => completions::run(arguments)?,
            Self::Eval(arguments) => eval::run(arguments)?,
            Self::Bench(arguments) => bench::run(arguments)?,
            Self::Model(arguments) => model::run(arguments)?,
            Self::Supertag(arguments) => supertag::run(arguments)?,
            Self::Ccg(arguments) => return ccg::run(arguments),
            Self::Lexicon(arguments) => lexicon::run(arguments)?,
        }
        Ok(ExitCode::SUCCESS)
    }
}
