//! `tagtone analyze`

use tagtone::{Input, Model};

use crate::engine::Engine;
use crate::input::{Record, lower_case_extension};
use crate::output::{Detail, Format, Offsets, Review};
use crate::pipeline::Pipeline;

#[derive(clap::Args)]
#[command(after_help = "Examples:
  tagtone analyze --text \"Great pizza, rude staff.\"
  tagtone analyze reviews.txt -o aspects.csv
  tagtone analyze reviews.jsonl --column body --format jsonl --explain")]
pub struct Arguments {
    #[command(flatten)]
    pipeline: Pipeline,

    /// How to write the answers [default: as the output file's extension says, or else pretty].
    #[arg(long)]
    format: Option<Format>,

    /// What start and end count.
    #[arg(long, value_name = "UNIT", default_value = "chars")]
    offsets: Offsets,

    /// Give each aspect's gate, and the words that it attends to with their supertags.
    #[arg(long)]
    explain: bool,

    /// Read each review as one sentence, split into words at spaces, and give a label for each.
    #[arg(long)]
    words: bool,

    #[command(flatten)]
    engine: Engine,
}

pub fn run(arguments: Arguments) -> anyhow::Result<()> {
    let Arguments {
        pipeline,
        format,
        offsets,
        explain,
        words,
        engine,
    } = arguments;
    let format = format.unwrap_or(
        match pipeline
            .output
            .as_deref()
            .map(lower_case_extension)
            .as_deref()
        {
            Some("csv") => Format::Csv,
            Some("jsonl" | "ndjson" | "json") => Format::Jsonl,
            _ => Format::Pretty,
        },
    );
    let detail = Detail { explain, words };
    let model = engine.load()?;
    let heading = format.heading(detail, pipeline.sources.files.len() > 1);
    pipeline.run(&heading, move |batch| {
        format.write(&answer(&model, batch, offsets, detail), detail)
    })
}

fn answer<'a>(
    model: &'a Model,
    batch: &'a [Record],
    offsets: Offsets,
    detail: Detail,
) -> Vec<Review<'a>> {
    let texts = batch.iter().map(|record| record.text.as_str());
    if detail.explain || detail.words {
        let inspections = model.inspect(texts.map(if detail.words {
            Input::Words
        } else {
            Input::Text
        }));
        let review = |(record, found)| Review::detailed(record, found, offsets, detail);
        batch.iter().zip(&inspections).map(review).collect()
    } else {
        let answers = batch.iter().zip(model.analyze_batch(texts));
        answers
            .map(|(record, aspects)| Review::new(record, &aspects, offsets))
            .collect()
    }
}
