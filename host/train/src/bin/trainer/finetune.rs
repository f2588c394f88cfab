//! `cargo xtask finetune`

use anyhow::Result;
use std::path::{Path, PathBuf};
use tagtone_train::finetune::{self, Settings};
use tagtone_train::hardware::{self, Hardware};

#[derive(clap::Args)]
pub struct Arguments {
    /// Labelled reviews: the JSON lines that `tagtone analyze` writes, corrected, or any other format that `tagtone eval` reads.
    #[arg(required = true)]
    files: Vec<PathBuf>,

    /// The model to start from: small, nano, multi or a .tagtone file.
    #[arg(long, default_value = "small")]
    model: PathBuf,

    /// Where to write the new model.
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,

    #[command(flatten)]
    settings: Settings,

    #[command(flatten)]
    hardware: hardware::Arguments,
}

pub fn run(arguments: &Arguments) -> Result<()> {
    let Arguments {
        files,
        output,
        settings,
        ..
    } = arguments;
    let (model, hardware) = (
        shipped_or_path(&arguments.model),
        Hardware::choose(&arguments.hardware)?,
    );
    print!(
        "{}",
        finetune::adapt(&model, files, output, settings, hardware)?
    );
    eprintln!(
        "wrote {0}: use it with `tagtone analyze --model {0}`",
        output.display()
    );
    Ok(())
}

fn shipped_or_path(model: &Path) -> PathBuf {
    let models = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../models");
    match model.to_str() {
        Some(name @ ("small" | "nano")) => models.join(format!("{name}.tagtone")),
        Some("multi") => models.join("multi/multi.tagtone"),
        _ => model.into(),
    }
}
