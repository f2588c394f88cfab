//! `cargo xtask train`, `finetune`, `meanings` and `dictionary`.

mod finetune;
mod meanings;
mod train;

use clap::Parser;
use std::process::ExitCode;

#[derive(Parser)]
#[command(bin_name = "cargo xtask")]
enum Command {
    /// Runs a recipe: supertagger, teacher, labelling, distillation, export and evaluation.
    Train(train::Arguments),
    /// Adapts a model to your own labelled sentences.
    Finetune(finetune::Arguments),
    /// Makes the table of meanings by which the report groups opinions.
    Meanings(meanings::Arguments),
    /// Makes the dictionary by which the report groups opinions in other languages.
    Dictionary(meanings::dictionary::Arguments),
}

fn main() -> ExitCode {
    tagtone_train::progress::exit_code(match Command::parse() {
        Command::Train(arguments) => train::run(&arguments),
        Command::Finetune(arguments) => finetune::run(&arguments),
        Command::Meanings(arguments) => meanings::run(&arguments),
        Command::Dictionary(arguments) => meanings::dictionary::run(&arguments),
    })
}
