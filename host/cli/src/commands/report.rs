//! `tagtone report`

use std::fs::File;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, bail};
use tagtone_exports::dates::Order;
use tagtone_report::{Collector, Criteria, Format, Merges, Period, Setup, analyze, terminal};

use crate::options::{Confidence, Engine, lower_case_extension, name_of, one_of};
use crate::output::{BYTE_ORDER_MARK, Destination};
use crate::pipeline::Pipeline;

const FORMATS: &[(&str, Format, &str)] = &[
    ("html", Format::Html, "A page that works offline"),
    ("csv", Format::Csv, "A row for each aspect"),
    ("json", Format::Json, "The same table as one object"),
];

const ORDERS: &[(&str, Order, &str)] = &[
    ("dmy", Order::Dmy, "Day, month, year"),
    ("mdy", Order::Mdy, "Month, day, year"),
    ("ymd", Order::Ymd, "Year, month, day"),
];

const PERIODS: &[(&str, Period, &str)] = &[
    ("day", Period::Day, ""),
    ("week", Period::Week, "Named by its Monday"),
    ("month", Period::Month, ""),
    ("quarter", Period::Quarter, ""),
    ("year", Period::Year, ""),
];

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
    #[arg(long, value_parser = one_of(FORMATS))]
    format: Option<Format>,

    /// Start CSV with a byte-order mark, by which Excel knows that it is UTF-8.
    #[arg(long)]
    bom: bool,

    /// Compare the values of this column, such as products or branches.
    #[arg(long, value_name = "COLUMN")]
    by: Option<String>,

    /// Show the trend over the dates in this column.
    #[arg(long, value_name = "COLUMN")]
    date: Option<String>,

    /// How to read a date such as 01/02/24 [default: as the column's other dates prove].
    #[arg(long, value_name = "ORDER", requires = "date", value_parser = one_of(ORDERS))]
    date_order: Option<Order>,

    /// The steps of the trend [default: to suit the dates].
    #[arg(long, requires = "date", value_parser = one_of(PERIODS))]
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
    let mut inputs = input.paths();
    inputs.extend(arguments.merge.clone());
    let mut outputs = Vec::new();
    for path in &arguments.output {
        let format = arguments.format.map_or_else(|| format_for(path), Ok)?;
        outputs.push((path, format, Destination::open(Some(path), &inputs)?));
    }
    let mut options = input.options();
    options.group.clone_from(&arguments.by);
    (options.date, options.date_order) = (arguments.date, arguments.date_order);
    let mut collector = Collector::new(Setup {
        title: arguments.title.unwrap_or_else(|| title_for(&input.files)),
        merges: arguments
            .merge
            .as_deref()
            .map(read_merges)
            .transpose()?
            .unwrap_or_default(),
        by: arguments.by,
        period: arguments.period,
    })?;
    let model = arguments.engine.load()?;
    let criteria = Criteria {
        keep_markup: input.keep_markup,
        min_confidence: arguments.confidence.min_confidence,
    };

    let progress = input.progress(true);
    let (summary, messages) = arguments.pipeline.run(
        options,
        progress,
        |_| Ok(()),
        |batch| analyze(&model, batch, criteria),
        |batch| {
            batch
                .into_iter()
                .try_for_each(|review| collector.add(review))
        },
    )?;
    let report = collector.finish(&summary)?;

    let cannot_write = |path: &Path| format!("cannot write {}", path.display());
    for (path, format, destination) in &mut outputs {
        let is_marked = arguments.bom && *format == Format::Csv;
        let mark = if is_marked { BYTE_ORDER_MARK } else { &[] };
        destination
            .write(&[mark, &format.write(&report)?].concat())
            .with_context(|| cannot_write(path))?;
    }
    // Whatever can fail comes before any file is replaced. A closed pipe is no failure.
    if !arguments.output.iter().any(|path| path == "-") {
        let top = terminal(&report, arguments.top);
        match io::stdout().write_all(top.as_bytes()) {
            Err(error) if error.kind() == io::ErrorKind::BrokenPipe => {}
            written => written.context("cannot write to standard output")?,
        }
    }
    for (path, _, destination) in outputs {
        destination.finish().with_context(|| cannot_write(path))?;
    }
    messages.finish(&summary, report.not_english(), true);
    Ok(())
}

fn read_merges(path: &Path) -> anyhow::Result<Merges> {
    let name = name_of(path);
    Merges::read(&name, File::open(path).with_context(|| name.clone())?)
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
