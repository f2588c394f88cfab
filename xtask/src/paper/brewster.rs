//! `cargo xtask paper brewster`. The work is in `host/lexicon/examples/brewster`, which needs an
//! optimised build.

use std::path::{self, PathBuf};

use anyhow::ensure;

use crate::shell;

const PARTS: [&str; 3] = ["checks", "lexicons", "sentiment"];

#[derive(clap::Args)]
pub struct Arguments {
    /// The folder that `cargo xtask data --brewster` fills.
    #[arg(long, value_name = "FOLDER", default_value_os_t = shell::root().join("data"))]
    data: PathBuf,

    /// Where the figures go, as SVG.
    #[arg(long, value_name = "FOLDER", default_value_os_t = shell::root().join("runs/brewster"))]
    figures: PathBuf,

    /// Which tables to print.
    #[arg(long, value_delimiter = ',', value_parser = PARTS, default_values = PARTS)]
    parts: Vec<String>,
}

pub fn run(
    Arguments {
        data,
        figures,
        parts,
    }: Arguments,
) -> anyhow::Result<()> {
    ensure!(
        data.is_dir(),
        "there is no folder {}: run `cargo xtask data --brewster`, or name one with --data",
        data.display()
    );
    shell::run(
        shell::cargo()
            .args([
                "run",
                "--release",
                "--package",
                "tagtone-lexicon",
                "--example",
                "brewster",
            ])
            .args(["--features", "plots,study", "--"])
            .args([path::absolute(data)?, path::absolute(figures)?])
            .args(parts),
    )
}
