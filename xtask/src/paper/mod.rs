//! `cargo xtask paper`

mod brewster;

#[derive(clap::Args)]
pub struct Arguments {
    #[command(subcommand)]
    paper: Paper,
}

#[derive(clap::Subcommand)]
enum Paper {
    /// Brewster (2010): CCG lexicons from dependency treebanks, and the sentiment study.
    Brewster(brewster::Arguments),
}

pub fn run(arguments: Arguments) -> anyhow::Result<()> {
    match arguments.paper {
        Paper::Brewster(arguments) => brewster::run(arguments),
    }
}
