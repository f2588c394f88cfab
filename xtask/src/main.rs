//! Development tasks, run as `cargo xtask`.

mod answers;
mod bench;
mod c;
mod cross;
mod data;
mod firmware;
mod flash;
mod pages;
mod paper;
mod shell;
mod targets;
mod trainer;
mod web;

use clap::Parser;

/// Tagtone's development tasks.
#[derive(Parser)]
#[command(bin_name = "cargo xtask")]
enum Task {
    /// Fetches the public data sets, or copies them from a folder, and verifies them.
    Data(data::Arguments),
    /// Trains models from a recipe. It sets up libtorch by itself.
    Train(trainer::Arguments),
    /// Adapts a model to your own labelled sentences.
    Finetune(trainer::Arguments),
    /// Makes the table of meanings by which the report groups opinions.
    Meanings(trainer::Arguments),
    /// Makes the dictionary by which the report groups opinions in other languages.
    Dictionary(trainer::Arguments),
    /// Runs a cargo command, such as test or clippy, on the trainer with libtorch.
    Trainer(trainer::Arguments),
    /// Races Tagtone against ONNX Runtime, OpenVINO and BERT-base. It installs them by itself.
    Bench(bench::Arguments),
    /// Builds the C library for microcontrollers, and tests the kernels for other CPUs.
    Cross(cross::Arguments),
    /// Prints our tables beside a paper's.
    Paper(paper::Arguments),
    /// Builds a board's image, and runs or checks it under QEMU.
    Firmware(firmware::Arguments),
    /// Puts an image on a board.
    Flash(flash::Arguments),
    /// Writes the C header.
    Header(c::header::Arguments),
    /// Installs the C library, and runs its examples on the host and under QEMU.
    C(c::Arguments),
    /// Runs the commands that pages of the manual print.
    Pages(pages::Arguments),
    /// Builds the page for a browser, as one file, and the npm package.
    Web(web::Arguments),
}

fn main() -> anyhow::Result<()> {
    match Task::parse() {
        Task::Data(arguments) => data::run(&arguments),
        Task::Train(arguments) => trainer::run("train", &arguments),
        Task::Finetune(arguments) => trainer::run("finetune", &arguments),
        Task::Meanings(arguments) => trainer::run("meanings", &arguments),
        Task::Dictionary(arguments) => trainer::run("dictionary", &arguments),
        Task::Trainer(arguments) => trainer::cargo(&arguments),
        Task::Bench(arguments) => bench::race(arguments),
        Task::Cross(arguments) => cross::check(arguments),
        Task::Paper(arguments) => paper::run(arguments),
        Task::Firmware(arguments) => firmware::run(arguments),
        Task::Flash(arguments) => flash::run(arguments),
        Task::Header(arguments) => c::header::run(arguments),
        Task::C(arguments) => c::check(arguments),
        Task::Pages(arguments) => pages::check(arguments),
        Task::Web(arguments) => web::run(arguments),
    }
}
