//! `cargo xtask firmware`

pub mod board;
mod check;
pub mod image;
pub mod qemu;

use std::io::{self, BufRead, Write};
use std::path::PathBuf;

use clap::builder::{PathBufValueParser, TypedValueParser};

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

    /// nano, small, or a .tagtone file. An fp16 one is packed as int8.
    #[arg(long, default_value = "nano", value_parser = model_path())]
    pub model: PathBuf,
}

/// Reads a shipped model's name as its file, and anything else as a path.
pub fn model_path() -> impl TypedValueParser<Value = PathBuf> {
    PathBufValueParser::new().map(|model| {
        let shipped = root()
            .join(if model == *"multi" {
                "models/multi"
            } else {
                "models"
            })
            .join(&model)
            .with_added_extension("tagtone");
        let is_name = model.file_name() == Some(model.as_os_str());
        if is_name && shipped.is_file() {
            shipped
        } else {
            model
        }
    })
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
    let reviews = check::reviews(reviews.as_deref())?;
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
        check::run(&image, &reviews)?;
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

#[test]
fn a_model_is_a_shipped_name_or_a_path() {
    let read = |model: &str| {
        let command = clap::Command::new("xtask");
        model_path()
            .parse_ref(&command, None, model.as_ref())
            .unwrap()
    };
    assert_eq!(read("nano"), root().join("models/nano.tagtone"));
    for path in ["./nano", "nano.tagtone", "mine"] {
        assert_eq!(read(path), PathBuf::from(path));
    }
}
