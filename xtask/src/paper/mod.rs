//! `cargo xtask paper`

mod brewster;

use crate::trainer;

#[derive(clap::Args)]
pub struct Arguments {
    #[command(subcommand)]
    paper: Paper,
}

#[derive(clap::Subcommand)]
enum Paper {
    /// Brewster (2010): CCG lexicons from dependency treebanks, and the sentiment study.
    Brewster(brewster::Arguments),
    /// Tian et al. (2023): supertag attention against its baselines and ablations.
    Tian(trainer::Arguments),
}

pub fn run(arguments: Arguments) -> anyhow::Result<()> {
    match arguments.paper {
        Paper::Brewster(arguments) => brewster::run(arguments),
        Paper::Tian(arguments) => trainer::tian(&arguments),
    }
}
