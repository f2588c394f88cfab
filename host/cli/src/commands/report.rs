//! `tagtone report`

use std::fs::File;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, bail, ensure};
use tagtone_exports::dates::Order;
use tagtone_report::{
    Collector, Criteria, Format, Merges, OwnTopics, Period, Setup, analyze, terminal,
};

use crate::options::{Confidence, Engine, lower_case_extension, name_of, one_of};
use crate::output::{BYTE_ORDER_MARK, Destination};
use crate::pipeline::Pipeline;

const FORMATS: &[(&str, Format, &str)] = &[
    ("html", Format::Html, "A page that works offline"),
    ("csv", Format::Csv, "A row for each aspect"),
    (
        "json",
        Format::Json,
        "The findings, topics and aspects as one object",
    ),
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
  tagtone report reviews.xlsx --by product --date posted --rating stars -o report.html
  tagtone report ours.csv theirs.csv --by file --findings findings.csv
  tagtone report reviews.csv --topics topics.txt --merge names.txt --format json")]
pub struct Arguments {
    /// Write the page (.html), all its figures (.json) or the table of aspects (.csv) here. It can be repeated.
    #[arg(short, long, value_name = "FILE")]
    output: Vec<PathBuf>,

    /// What to write, whatever the file's name. With no --output it goes to standard output.
    #[arg(long, value_parser = one_of(FORMATS))]
    format: Option<Format>,

    /// Write the table of findings here, as CSV.
    #[arg(long, value_name = "FILE")]
    findings: Option<PathBuf>,

    /// Start CSV with a byte-order mark, by which Excel knows that it is UTF-8.
    #[arg(long)]
    bom: bool,

    /// Compare the values of this column, such as products or branches. "file" compares the files,
    /// and "language" the languages.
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

    /// Relate the findings to the ratings in this column, such as 4, 4 stars or 8/10.
    #[arg(long, value_name = "COLUMN")]
    rating: Option<String>,

    /// A file of your own topics to count, with lines such as "luggage: bag, lost my suitcase".
    #[arg(long, value_name = "FILE")]
    topics: Option<PathBuf>,

    /// A file of aspects to count as one, with lines such as "battery: battery life, charge".
    #[arg(long, value_name = "FILE")]
    merge: Option<PathBuf>,

    /// The page's title [default: the names of the files].
    #[arg(long)]
    title: Option<String>,

    /// How many complaints, kinds of praise and groups to print.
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
    inputs.extend(
        [&arguments.merge, &arguments.topics]
            .into_iter()
            .flatten()
            .cloned(),
    );
    let mut outputs = Vec::new();
    for path in &arguments.output {
        let format = arguments.format.map_or_else(|| format_for(path), Ok)?;
        outputs.push((path, format, Destination::open(Some(path), &inputs)?));
    }
    if let Some(path) = &arguments.findings {
        ensure!(
            !arguments.output.contains(path),
            "--findings and --output both name {}",
            path.display()
        );
        outputs.push((
            path,
            Format::FindingsCsv,
            Destination::open(Some(path), &inputs)?,
        ));
    }
    let mut options = input.options();
    options.group.clone_from(&arguments.by);
    options.date.clone_from(&arguments.date);
    options.rating.clone_from(&arguments.rating);
    options.date_order = arguments.date_order;
    let mut collector = Collector::new(Setup {
        title: arguments.title.unwrap_or_else(|| title_for(&input.files)),
        merges: read_rules(arguments.merge.as_deref(), Merges::read)?,
        topics: read_rules(arguments.topics.as_deref(), OwnTopics::read)?,
        by: arguments.by,
        date: arguments.date,
        rating: arguments.rating,
        period: arguments.period,
    })?;
    let router = arguments.engine.router()?;
    let criteria = Criteria {
        keep_markup: input.keep_markup,
        min_confidence: arguments.confidence.min_confidence,
        leaves_out_unread: router.is_automatic(),
        ..Criteria::default()
    };

    let progress = input.progress(true);
    let (summary, mut messages) = arguments.pipeline.run(
        options,
        progress,
        |_| Ok(()),
        |batch| analyze(&router, batch, criteria),
        |batch| {
            batch
                .into_iter()
                .try_for_each(|review| collector.add(review))
        },
    )?;
    let report = collector.finish(&summary)?;

    let cannot_write = |path: &Path| format!("cannot write {}", path.display());
    for (path, format, destination) in &mut outputs {
        let is_marked = arguments.bom && matches!(format, Format::Csv | Format::FindingsCsv);
        let mark = if is_marked { BYTE_ORDER_MARK } else { &[] };
        destination
            .write(&[mark, &format.write(&report)?].concat())
            .with_context(|| cannot_write(path))?;
    }
    // Whatever can fail comes before any file is replaced. A closed pipe is no failure.
    let prints_top = !outputs.iter().any(|(path, ..)| *path == "-");
    if prints_top {
        let top = terminal(&report, arguments.top);
        match io::stdout().write_all(top.as_bytes()) {
            Err(error) if error.kind() == io::ErrorKind::BrokenPipe => {}
            written => written.context("cannot write to standard output")?,
        }
    }
    for (path, _, destination) in outputs {
        destination.finish().with_context(|| cannot_write(path))?;
    }
    for warning in report.warnings() {
        messages.warn(format!("warning: {warning}"));
    }
    if !prints_top {
        report
            .notes()
            .into_iter()
            .for_each(|note| messages.note(note));
    }
    messages.finish(&summary, report.languages(), true);
    Ok(())
}

fn read_rules<R: Default>(
    path: Option<&Path>,
    read: impl Fn(&str, File) -> anyhow::Result<R>,
) -> anyhow::Result<R> {
    let Some(path) = path else {
        return Ok(R::default());
    };
    let name = name_of(path);
    read(&name, File::open(path).with_context(|| name.clone())?)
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
