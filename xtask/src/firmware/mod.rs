//! `cargo xtask firmware`

pub mod board;
mod check;
pub mod image;
pub mod qemu;

use std::io::{self, BufRead, Write};
use std::path::PathBuf;

use crate::flash::uf2;
use crate::shell::root;
use board::Board;
use image::Image;
use qemu::Session;

/// What goes into an image.
#[derive(clap::Args)]
pub struct Choice {
    /// Which board.
    #[arg(long)]
    pub board: Board,

    /// A .tagtone file. An fp16 one is packed as int8.
    #[arg(long, value_name = "PATH", default_value_os_t = root().join("models/nano.tagtone"))]
    pub model: PathBuf,
}

#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    choice: Choice,

    /// Start it under QEMU, and answer each line of standard input.
    #[arg(long, conflicts_with = "check")]
    run: bool,

    /// Under QEMU, test its kernels and its answers, and measure its instructions and its stack.
    #[arg(long)]
    check: bool,

    /// Run clippy on its code, and on the core as its target sees it, in place of a build.
    #[arg(long, conflicts_with_all = ["run", "check"])]
    lint: bool,

    /// Labelled reviews for --check, in place of a small sample.
    #[arg(long, value_name = "FILE", requires = "check")]
    reviews: Option<PathBuf>,
}

pub fn run(
    Arguments {
        choice,
        run,
        check,
        lint,
        reviews,
    }: Arguments,
) -> anyhow::Result<()> {
    if lint {
        return image::lint(&choice);
    }
    if run || check {
        // Refuse a real board before the wait for a build.
        choice.board.emulator()?;
    }
    let image = Image::build(&choice)?;
    if run {
        eprint!("{image}");
        return converse(Session::start(&image)?);
    }
    write!(io::stdout(), "{image}")?;
    if image.board == Board::Pico2 {
        writeln!(io::stdout(), "UF2    {}", uf2::save(&image)?.display())?;
    }
    if check {
        check::run(&image, reviews.as_deref())?;
    }
    Ok(())
}

fn converse(mut session: Session) -> anyhow::Result<()> {
    for line in io::stdin().lock().split(b'\n') {
        let line = line?;
        // The board also ends a line at a lone carriage return.
        for line in line
            .strip_suffix(b"\r")
            .unwrap_or(&line)
            .split(|&byte| byte == b'\r')
        {
            writeln!(io::stdout(), "{}", session.ask(line)?)?;
        }
    }
    Ok(())
}
