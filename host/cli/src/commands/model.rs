//! `tagtone model`

use std::io::{self, Write};
use std::path::PathBuf;

use serde_json::json;
use tagtone::{Blob, Kernel, Precision, Settings};

use crate::engine;
use crate::output::{Summary, for_terminal};

#[derive(clap::Args)]
pub struct Arguments {
    #[command(subcommand)]
    action: Action,
}

#[derive(clap::Subcommand)]
enum Action {
    /// Check a model, and print its shape and provenance.
    Info {
        /// small, nano, or a .tagtone file.
        #[arg(default_value = "small")]
        model: PathBuf,

        /// How to write it.
        #[arg(long, default_value = "pretty")]
        format: Summary,
    },
}

pub fn run(arguments: Arguments) -> anyhow::Result<()> {
    let Action::Info { model, format } = arguments.action;
    let mut settings = Settings::default();
    settings.precision = Precision::F16;
    let model = engine::load(&model, settings)?;
    let mut out = io::stdout();
    match format {
        Summary::Pretty => write_table(&mut out, model.blob())?,
        Summary::Jsonl => {
            let (blob, metadata) = (model.blob(), model.blob().metadata());
            let object = json!({
                "name": metadata.name, "bytes": blob.size(), "checksum": format!("{:08x}", blob.checksum()),
                "parameters": blob.dimensions().parameters(), "dimensions": blob.dimensions(),
                "calibration": metadata.calibration, "provenance": metadata.provenance,
                "kernels": kernels(),
            });
            writeln!(out, "{object}")?;
        }
    }
    Ok(())
}

fn kernels() -> Vec<&'static str> {
    Kernel::available().map(Kernel::name).collect()
}

fn write_table(out: &mut impl Write, blob: &Blob<'_>) -> io::Result<()> {
    let (metadata, d) = (blob.metadata(), blob.dimensions());
    let calibration = metadata.calibration;
    let rows = [
        ("name", metadata.name.into()),
        (
            "size",
            format!("{} bytes, checksum {:08x}", blob.size(), blob.checksum()),
        ),
        ("parameters", format!("{} in fp16", d.parameters())),
        (
            "vocabulary",
            format!("{} pieces, rank {}", d.vocabulary, d.rank),
        ),
        (
            "encoder",
            format!(
                "{} layers, width {}, {} heads, feed-forward {}",
                d.layers, d.width, d.heads, d.feed_forward
            ),
        ),
        ("window", format!("{} pieces", d.window)),
        (
            "head",
            format!("width {}, {} supertags", d.head_width, d.supertags),
        ),
        (
            "calibration",
            format!("scale {}, shift {}", calibration.scale, calibration.shift),
        ),
        ("kernels", format!("{} on this CPU", kernels().join(", "))),
    ];
    let labels = ["provenance"].into_iter().chain(std::iter::repeat(""));
    let provenance = labels.zip(metadata.provenance.lines().map(String::from));
    for (label, value) in rows.into_iter().chain(provenance) {
        writeln!(out, "{label:12} {}", for_terminal(&value))?;
    }
    Ok(())
}
