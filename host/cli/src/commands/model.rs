//! `tagtone model`

mod header;

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use serde_json::json;
use tagtone_core::blob::Layout;

use crate::output::{Destination, Summary, for_terminal};
use crate::{Blob, Kernel, Model, Settings, options};

#[derive(clap::Args)]
pub struct Arguments {
    #[command(subcommand)]
    action: Action,
}

#[derive(clap::Subcommand)]
enum Action {
    /// Check a model, and print its shape and provenance.
    Info {
        #[arg(default_value = tagtone_models::DEFAULT, help = options::model_help())]
        model: PathBuf,

        /// How to write it.
        #[arg(long, default_value = "pretty")]
        format: Summary,
    },
    /// Write a model as int8, which a microcontroller runs in place from flash.
    Pack {
        #[arg(help = options::model_help())]
        model: PathBuf,

        /// The file to write.
        #[arg(short, long, value_name = "FILE")]
        output: PathBuf,

        /// Write a C header: the model as an array, and the sizes of its static memory.
        #[arg(long)]
        header: bool,
    },
}

pub fn run(arguments: Arguments) -> anyhow::Result<()> {
    match arguments.action {
        Action::Info { model, format } => info(&load(&model)?, format),
        Action::Pack {
            model,
            output,
            header,
        } => pack(model, &output, header),
    }
}

/// Without the work of packing its weights.
fn load(model: &Path) -> anyhow::Result<Model> {
    options::load(model, Settings::named("f16", None)?)
}

fn pack(input: PathBuf, output: &Path, as_header: bool) -> anyhow::Result<()> {
    let model = load(&input)?;
    let mut packed = vec![0; model.blob().packed_size()];
    model.blob().pack(&mut packed)?;
    let mut destination = Destination::open(Some(output), &[input])?;
    if as_header {
        header::write(destination.writer(), &packed, output)?;
    } else {
        destination.writer().write_all(&packed)?;
    }
    Ok(destination.finish()?)
}

fn info(model: &Model, format: Summary) -> anyhow::Result<()> {
    let mut out = io::stdout();
    match format {
        Summary::Pretty => write_table(&mut out, model.blob())?,
        Summary::Jsonl => {
            let (blob, metadata) = (model.blob(), model.blob().metadata());
            let object = json!({
                "name": metadata.name, "bytes": blob.size(), "checksum": format!("{:08x}", blob.checksum()),
                "parameters": blob.parameters(), "weights": weights(blob), "dimensions": blob.dimensions(),
                "calibration": metadata.calibration, "provenance": metadata.provenance,
                "kernels": kernels(), "format": blob.version(), "text_rules": blob.text_rules() as u8,
                "topics": Vec::from_iter(blob.topics().iter()), "languages": Vec::from_iter(blob.languages()),
                "themes": blob.contents().themes.map(|head| json!({"width": head.width, "cut": head.cut})),
            });
            writeln!(out, "{object}")?;
        }
    }
    Ok(())
}

fn kernels() -> Vec<&'static str> {
    Kernel::request_amx();
    Kernel::available().map(Kernel::name).collect()
}

fn weights(blob: &Blob<'_>) -> &'static str {
    if blob.layout() == Layout::Int8 {
        "int8"
    } else {
        "fp16"
    }
}

fn write_table(out: &mut impl Write, blob: &Blob<'_>) -> io::Result<()> {
    let (metadata, d) = (blob.metadata(), blob.dimensions());
    let calibration = metadata.calibration;
    let topics = match blob.has_opinions() {
        true => Vec::from_iter(blob.topics().iter()).join(", "),
        false => "none: it finds aspects, and no opinions".into(),
    };
    let themes = blob.contents().themes.map_or("none".into(), |head| {
        format!(
            "vectors of {} numbers, alike from a cosine of {}",
            head.width, head.cut
        )
    });
    let rows = [
        ("name", metadata.name.into()),
        (
            "languages",
            match blob.contents().languages {
                "" => "not stated".into(),
                tags => tags.replace(' ', ", "),
            },
        ),
        (
            "format",
            format!(
                "{}, with text rules {}",
                blob.version(),
                blob.text_rules() as u8
            ),
        ),
        (
            "size",
            format!("{} bytes, checksum {:08x}", blob.size(), blob.checksum()),
        ),
        (
            "parameters",
            format!("{} in {}", blob.parameters(), weights(blob)),
        ),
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
        ("topics", topics),
        ("themes", themes),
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
