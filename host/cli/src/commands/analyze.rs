//! `tagtone analyze`

use std::path::Path;
use std::sync::{Arc, OnceLock};

use anyhow::{bail, ensure};
use tagtone::{Input, Model, markup};

use crate::engine::{Confidence, Engine};
use crate::input::{Record, Wanted, lower_case_extension, same_names};
use crate::output::{Detail, Format, Offsets, Printing, Review};
use crate::pipeline::Job;

#[derive(clap::Args)]
#[command(after_help = "Examples:
  tagtone analyze --text \"Great pizza, rude staff.\"
  tagtone analyze reviews.xlsx --keep product --keep stars -o aspects.csv
  tagtone analyze reviews.jsonl.gz --column body --format jsonl --explain")]
pub struct Arguments {
    /// How to write the answers [default: as the output file's extension says, or else pretty].
    #[arg(long)]
    format: Option<Format>,

    /// What start and end count.
    #[arg(long, value_name = "UNIT", default_value = "chars")]
    offsets: Offsets,

    /// Carry this column of the input along, by name or by number. It can be repeated.
    #[arg(long, value_name = "NAME")]
    keep: Vec<String>,

    /// Carry all of the input's other columns along.
    #[arg(long, conflicts_with = "keep")]
    keep_all: bool,

    #[command(flatten)]
    confidence: Confidence,

    /// Give each aspect's gate, and the words that it attends to with their supertags.
    #[arg(long)]
    explain: bool,

    /// Read each review as one sentence, split into words at spaces, and give a label for each.
    #[arg(long, conflicts_with = "min_confidence")]
    words: bool,

    #[command(flatten)]
    printing: Printing,

    #[command(flatten)]
    engine: Engine,
}

pub fn run(arguments: Arguments) -> anyhow::Result<()> {
    let Arguments {
        format,
        offsets,
        keep,
        keep_all,
        confidence,
        explain,
        words,
        mut printing,
        engine,
    } = arguments;
    let format = format.map_or_else(|| format_for(printing.output.as_deref()), Ok)?;
    let named = keep.into_iter().map(|name| ("--keep", name)).collect();
    // Each given word gets its label, whatever it looks like.
    printing.pipeline.input.keep_markup |= words;
    let names_files = printing.pipeline.input.files.len() > 1;
    let job = Analysis {
        model: engine.load()?,
        format,
        offsets,
        detail: Detail { explain, words },
        confidence,
        columns: OnceLock::new(),
    };
    printing.run(
        Wanted {
            named,
            all: keep_all,
        },
        job,
        |job| {
            format.heading(
                job.detail,
                names_files,
                job.columns.get().map_or(&[], |names| names),
            )
        },
    )
}

fn format_for(output: Option<&Path>) -> anyhow::Result<Format> {
    Ok(match output.map(lower_case_extension).as_deref() {
        Some("csv") => Format::Csv,
        Some("jsonl" | "ndjson" | "json") => Format::Jsonl,
        Some(other @ ("gz" | "html" | "tsv" | "xls" | "xlsx")) => {
            bail!(
                "analyze cannot write .{other} files, only .csv, .jsonl and .txt; `tagtone report` writes a page"
            )
        }
        _ => Format::Pretty,
    })
}

struct Analysis {
    model: Model,
    format: Format,
    offsets: Offsets,
    detail: Detail,
    confidence: Confidence,
    /// Those that the first record carries.
    columns: OnceLock<Arc<[String]>>,
}

impl Job for Analysis {
    type Answer = Vec<u8>;

    fn check(&self, record: &Record) -> anyhow::Result<()> {
        let first = self.columns.get_or_init(|| record.names.clone());
        ensure!(
            !matches!(self.format, Format::Csv) || same_names(first, &record.names),
            "its columns are not those of the first record, which head the CSV: name some with --keep, or use --format jsonl"
        );
        Ok(())
    }

    fn answer(&self, batch: Vec<Record>) -> anyhow::Result<Vec<u8>> {
        let Self {
            model,
            offsets,
            detail,
            confidence,
            ..
        } = self;
        let texts: Vec<_> = batch
            .iter()
            .map(|record| markup::blank(&record.text))
            .collect();
        let reviews: Vec<_> = if detail.explain || detail.words {
            let inputs = batch
                .iter()
                .zip(&texts)
                .map(|(record, blanked)| match detail.words {
                    true => Input::Words(&record.text),
                    false => Input::Text(blanked),
                });
            let mut inspections = model.inspect(inputs);
            for found in &mut inspections {
                found
                    .aspects
                    .retain(|explained| confidence.admits(&explained.aspect));
            }
            let answers = batch.iter().zip(&inspections);
            answers
                .map(|(record, found)| Review::detailed(record, found, *offsets, *detail))
                .collect()
        } else {
            let answers = batch.iter().zip(confidence.analyze(model, &texts));
            answers
                .map(|(record, aspects)| Review::new(record, &aspects, *offsets))
                .collect()
        };
        self.format.write(&reviews, *detail)
    }
}
