//! `tagtone lexicon`

mod check;
mod compare;
mod inputs;
mod stats;
mod write;

use std::io::{self, Write};

use anyhow::Context;
use clap::builder::PossibleValuesParser;
use tagtone_lexicon::profile::SHIPPED;

#[derive(clap::Args)]
#[command(after_help = "Example:\n  tagtone lexicon tag en_ewt-ud-dev.conllu --atoms ccgbank")]
pub struct Arguments {
    #[command(subcommand)]
    action: Action,
}

#[derive(clap::Subcommand)]
enum Action {
    /// Write each sentence as word|POS|category, or its derivation in AUTO format.
    Tag(write::Tag),
    /// Write a lexicon: each word, its categories and their counts.
    Build(write::Build),
    /// Count entries and categories, and plot their growth and complexity.
    Stats(stats::Arguments),
    /// Score a lexicon against another.
    Compare(compare::Arguments),
    /// Test whether each sentence's categories combine along its tree's arcs.
    Check(check::Arguments),
    /// Print a built-in profile, to copy and change.
    Profile {
        /// Which one.
        #[arg(value_parser = PossibleValuesParser::new(SHIPPED.map(|(name, _)| name)))]
        name: String,
    },
}

pub fn run(arguments: Arguments) -> anyhow::Result<()> {
    match arguments.action {
        Action::Tag(arguments) => write::tag(arguments),
        Action::Build(arguments) => write::build(arguments),
        Action::Stats(arguments) => stats::run(arguments),
        Action::Compare(arguments) => compare::run(arguments),
        Action::Check(arguments) => check::run(arguments),
        Action::Profile { name } => {
            let (_, text) = SHIPPED
                .iter()
                .find(|(known, _)| *known == name)
                .context("no such profile")?;
            Ok(io::stdout().write_all(text.as_bytes())?)
        }
    }
}
