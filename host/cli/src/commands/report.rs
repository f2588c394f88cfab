//! `tagtone report`

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, bail, ensure};
use tagtone::{Aspect, Model, markup};

use crate::engine::{Confidence, Engine};
use crate::input::{Record, Wanted, cell_text, lower_case_extension};
use crate::output::Destination;
use crate::pipeline::{Job, Pipeline};
use crate::report::{Collector, Format, Merges, Order, Period, Reading, Setup, terminal};

#[derive(clap::Args)]
#[command(after_help = "Examples:
  tagtone report reviews.csv -o report.html
  tagtone report reviews.xlsx --by product --date posted -o report.html -o table.csv
  tagtone report reviews.csv --merge names.txt --format json")]
pub struct Arguments {
    /// Write the page (.html) or its table (.csv, .json) here. It can be repeated.
    #[arg(short, long, value_name = "FILE")]
    output: Vec<PathBuf>,

    /// What to write, whatever the file's name. With no --output it goes to standard output.
    #[arg(long)]
    format: Option<Format>,

    /// Compare the values of this column, such as products or branches.
    #[arg(long, value_name = "COLUMN")]
    by: Option<String>,

    /// Show the trend over the dates in this column.
    #[arg(long, value_name = "COLUMN")]
    date: Option<String>,

    /// How to read a date such as 01/02/24 [default: as the column's other dates prove].
    #[arg(long, value_name = "ORDER", requires = "date")]
    date_order: Option<Order>,

    /// The steps of the trend [default: to suit the dates].
    #[arg(long, requires = "date")]
    period: Option<Period>,

    /// A file of aspects to count as one, with lines such as "battery: battery life, charge".
    #[arg(long, value_name = "FILE")]
    merge: Option<PathBuf>,

    /// The page's title [default: the names of the files].
    #[arg(long)]
    title: Option<String>,

    /// How many of the most praised and most faulted aspects to print.
    #[arg(long, value_name = "N", default_value = "10")]
    top: usize,

    #[command(flatten)]
    confidence: Confidence,

    #[command(flatten)]
    pipeline: Pipeline,

    #[command(flatten)]
    engine: Engine,
}

pub fn run(mut arguments: Arguments) -> anyhow::Result<()> {
    if arguments.output.is_empty() && arguments.format.is_some() {
        arguments.output.push("-".into());
    }
    let input = &arguments.pipeline.input;
    let inputs: Vec<_> = input
        .files
        .iter()
        .chain(&arguments.merge)
        .cloned()
        .collect();
    let mut outputs = Vec::new();
    for path in &arguments.output {
        let format = arguments.format.map_or_else(|| format_for(path), Ok)?;
        outputs.push((path, format, Destination::open(Some(path), &inputs)?));
    }
    let columns = [("--by", &arguments.by), ("--date", &arguments.date)];
    let named = columns
        .into_iter()
        .filter_map(|(option, name)| Some((option, name.clone()?)))
        .collect();
    let mut collector = Collector::new(Setup {
        title: arguments.title.unwrap_or_else(|| title_for(&input.files)),
        merges: arguments
            .merge
            .as_deref()
            .map(Merges::read)
            .transpose()?
            .unwrap_or_default(),
        by: arguments.by,
        period: arguments.period,
    })?;
    let job = Arc::new(Reporting {
        model: arguments.engine.load()?,
        confidence: arguments.confidence,
        dates: arguments.date.map(|_| arguments.date_order),
    });

    let progress = input.progress(true);
    let take = |batch: Vec<_>| {
        batch
            .into_iter()
            .try_for_each(|(record, date, aspects): (_, _, Vec<_>)| {
                collector.add(record, date, &aspects)
            })
    };
    let mut tally = arguments
        .pipeline
        .run(Wanted { named, all: false }, progress, job, take)?;
    ensure!(
        tally.reviews > 0 || tally.skipped > 0,
        "there are no reviews to report on"
    );
    let report = collector.finish(&tally)?;

    let cannot_write = |path: &Path| format!("cannot write {}", path.display());
    for (path, format, destination) in &mut outputs {
        destination
            .write(&format.write(&report)?)
            .with_context(|| cannot_write(path))?;
    }
    for (path, _, destination) in outputs {
        destination.finish().with_context(|| cannot_write(path))?;
    }
    if !arguments.output.iter().any(|path| path == "-") {
        io::stdout().write_all(terminal(&report, arguments.top).as_bytes())?;
    }
    tally.print_summary(true);
    Ok(())
}

fn format_for(path: &Path) -> anyhow::Result<Format> {
    Ok(match &*lower_case_extension(path) {
        "html" | "htm" => Format::Html,
        "csv" => Format::Csv,
        "json" => Format::Json,
        _ => bail!(
            "cannot tell what to write to {}: end its name in .html, .csv or .json, or pass --format",
            path.display()
        ),
    })
}

fn title_for(files: &[PathBuf]) -> String {
    let name = |path: &PathBuf| path.file_name().unwrap_or_default().display().to_string();
    match files {
        [] => "Reviews".into(),
        [only] => name(only),
        [first, others @ ..] => format!("{} and {} more", name(first), others.len()),
    }
}

struct Reporting {
    model: Model,
    confidence: Confidence,
    /// Whether the last carried column holds dates, and their order if the user gave it.
    dates: Option<Option<Order>>,
}

impl Reporting {
    fn date(&self, record: &Record) -> anyhow::Result<Option<Reading>> {
        match self.dates.zip(record.values.last()) {
            Some((order, value)) => Reading::parse(&cell_text(value), order),
            None => Ok(None),
        }
    }
}

impl Job for Reporting {
    type Answer = Vec<(Record, Option<Reading>, Vec<Aspect>)>;

    fn check(&self, record: &Record) -> anyhow::Result<()> {
        self.date(record).map(drop)
    }

    fn answer(&self, batch: Vec<Record>) -> anyhow::Result<Self::Answer> {
        let texts: Vec<_> = batch
            .iter()
            .map(|record| markup::blank(&record.text))
            .collect();
        let answers = self.confidence.analyze(&self.model, &texts);
        let answer = |(record, aspects)| self.date(&record).map(|date| (record, date, aspects));
        batch.into_iter().zip(answers).map(answer).collect()
    }
}
