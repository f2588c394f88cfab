//! `tagtone report`

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, bail, ensure};
use tagtone_report::{Format, Job, Request, TOP, terminal};

use crate::options::{Engine, Input, Threads, lower_case_extension};
use crate::output::{BYTE_ORDER_MARK, Destination};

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
    #[arg(long)]
    format: Option<Format>,

    /// Write the table of findings here, as CSV.
    #[arg(long, value_name = "FILE")]
    findings: Option<PathBuf>,

    /// Start CSV with a byte-order mark, by which Excel knows that it is UTF-8.
    #[arg(long)]
    bom: bool,

    /// How many complaints, kinds of praise and groups to print.
    #[arg(long, value_name = "N", default_value_t = TOP)]
    top: usize,

    #[command(flatten)]
    threads: Threads,

    #[command(flatten)]
    request: Request,

    #[command(flatten)]
    input: Input,

    #[command(flatten)]
    engine: Engine,
}

pub fn run(mut arguments: Arguments) -> anyhow::Result<()> {
    if arguments.output.is_empty() && arguments.format.is_some() {
        arguments.output.push("-".into());
    }
    let (input, mut request) = (arguments.input, arguments.request);
    request.language = arguments.engine.language;
    let mut inputs = input.paths();
    inputs.extend(request.paths().map(PathBuf::from));
    let open = |path: &Path| Destination::open(Some(path), &inputs);
    let mut outputs = Vec::new();
    for path in &arguments.output {
        let format = arguments.format.map_or_else(|| format_for(path), Ok)?;
        outputs.push((path, format, open(path)?));
    }
    if let Some(path) = &arguments.findings {
        ensure!(
            !arguments.output.contains(path),
            "--findings and --output both name {}",
            path.display()
        );
        outputs.push((path, Format::FindingsCsv, open(path)?));
    }

    let messages = input.messages(true);
    let files = input.open(&request.reading, &messages, |_| Ok(()))?;
    let (job, router) = (Job::new(request)?, arguments.engine.router()?);
    let report = messages.after(job.run(files, &router, arguments.threads.count(), || Ok(())))?;

    let cannot_write = |path: &Path| format!("cannot write {}", path.display());
    for (path, format, destination) in &mut outputs {
        let is_marked = arguments.bom && matches!(format, Format::Csv | Format::FindingsCsv);
        let mark = if is_marked { BYTE_ORDER_MARK } else { &[] };
        destination
            .write(&[mark, format.write(&report)?.as_bytes()].concat())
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
    if !prints_top {
        report
            .notes()
            .into_iter()
            .for_each(|note| messages.note(note));
    }
    messages.finish(report.summary(), report.languages(), true);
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
