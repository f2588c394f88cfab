//! Trains Tagtone's models. `cargo xtask train` and `cargo xtask finetune` start it with libtorch.

mod cache;
mod data;
mod finder;
mod finetune;
mod gpu;
mod hardware;
mod learning;
mod meanings;
mod measure;
mod network;
mod paper;
mod progress;
mod recipe;
mod stages;
#[cfg(test)]
mod tests;

use clap::Parser;

#[derive(Parser)]
#[command(bin_name = "cargo xtask")]
enum Command {
    /// Runs a recipe: supertagger, teacher, labelling, distillation, export and evaluation.
    Train(stages::Arguments),
    /// Adapts a model to your own labelled sentences.
    Finetune(finetune::Arguments),
    /// Makes the table of meanings by which the report groups opinions.
    Meanings(meanings::Arguments),
    /// Makes the dictionary by which the report groups opinions in other languages.
    Dictionary(meanings::dictionary::Arguments),
    /// Runs the experiments of Tian et al. (2023), and prints our tables beside theirs.
    #[command(bin_name = "cargo xtask paper tian")]
    Tian(paper::Arguments),
}

fn main() -> std::process::ExitCode {
    let outcome = match Command::parse() {
        Command::Train(arguments) => stages::run(&arguments),
        Command::Finetune(arguments) => finetune::run(&arguments),
        Command::Meanings(arguments) => meanings::run(&arguments),
        Command::Dictionary(arguments) => meanings::dictionary::run(&arguments),
        Command::Tian(arguments) => paper::run(&arguments),
    };
    outcome.map_or_else(
        |error| {
            eprintln!("error: {error:#}");
            std::process::ExitCode::FAILURE
        },
        |()| std::process::ExitCode::SUCCESS,
    )
}
