//! `tagtone ccg`

mod answer;
mod derive;
mod diagram;
mod parse;
mod text;

use std::process::ExitCode;

use anyhow::{Context, anyhow};
use tagtone_core::ccg::CategoryBuf;
use tagtone_lexicon::Source;

#[derive(clap::Args)]
pub struct Arguments {
    #[command(subcommand)]
    action: Action,
}

#[derive(clap::Subcommand)]
enum Action {
    /// Print each category in its canonical form.
    Parse(parse::Arguments),
    /// Draw how a sentence, or a sequence of categories, combines, or exit with 1 if it does not.
    Derive(Box<derive::Arguments>),
}

pub fn run(arguments: Arguments) -> anyhow::Result<ExitCode> {
    match arguments.action {
        Action::Parse(arguments) => parse::run(arguments).map(|()| ExitCode::SUCCESS),
        Action::Derive(arguments) => derive::run(*arguments),
    }
}

fn category(text: &str) -> anyhow::Result<CategoryBuf> {
    CategoryBuf::parse(text).map_err(|error| {
        let shown: String = text.chars().take(80).collect();
        let more = if shown.len() < text.len() { "…" } else { "" };
        anyhow!("`{shown}{more}` is not a category: {error}")
    })
}

/// Visits each line of standard input that is not empty, and blames it for the visit's error.
fn each_line(mut visit: impl FnMut(usize, &str) -> anyhow::Result<()>) -> anyhow::Result<()> {
    let source = Source::open("-")?;
    let mut lines = source.lines().filter(|(_, line)| !line.is_empty());
    lines.try_for_each(|(number, line)| {
        visit(number, line).with_context(|| format!("{}:{number}", source.name()))
    })
}
