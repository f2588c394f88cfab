//! `tagtone analyze`

use std::path::Path;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, OnceLock};

use anyhow::{bail, ensure};
use tagtone_engine::offsets::Unit;
use tagtone_engine::{MinConfidence, Query};
use tagtone_exports::escape::CELL_UNITS;
use tagtone_exports::wording::{counted, grouped};
use tagtone_exports::{Record, same_names};

use crate::options::{Engine, lower_case_extension};
use crate::output::{Detail, Format, Review, Rows};
use crate::printing::{Printed, Printing};

#[derive(clap::Args)]
#[command(after_help = "Examples:
  tagtone analyze --text \"Great pizza, rude staff.\"
  tagtone analyze reviews.xlsx --keep product --keep stars -o aspects.csv
  tagtone analyze reviews.csv --rows opinions -o opinions.csv
  tagtone analyze reviews.csv --aspect battery --aspect screen
  tagtone analyze reviews.jsonl.gz --column body --format jsonl --explain")]
pub struct Arguments {
    /// How to write the answers [default: as the output file's extension says, or else pretty].
    #[arg(long)]
    format: Option<Format>,

    /// What each row of CSV holds.
    #[arg(long, default_value = "aspects")]
    rows: Rows,

    /// Start CSV with a byte-order mark, by which Excel knows that it is UTF-8.
    #[arg(long)]
    bom: bool,

    /// What start and end count.
    #[arg(long, value_name = "UNIT", default_value = "chars")]
    offsets: Unit,

    /// Carry this column of the input along, by name or by number. It can be repeated.
    #[arg(long, value_name = "NAME")]
    keep: Vec<String>,

    /// Carry all of the input's other columns along.
    #[arg(long, conflicts_with = "keep")]
    keep_all: bool,

    /// Leave out aspects and opinions whose confidence, from 0 to 1, is below this.
    #[arg(long, value_name = "P", default_value = "0")]
    min_confidence: MinConfidence,

    /// Judge this term wherever a review has it, instead of finding aspects. It can be repeated.
    #[arg(long, value_name = "TERM", value_parser = parse_term, conflicts_with_all = ["explain", "words"])]
    aspect: Vec<String>,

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
        rows,
        offsets,
        mut printing,
        ..
    } = arguments;
    let format =
        (arguments.format).map_or_else(|| format_for(printing.output.as_deref(), rows), Ok)?;
    let query = Query {
        language: arguments.engine.language,
        min_confidence: arguments.min_confidence,
        terms: arguments.aspect,
        explain: arguments.explain,
        words: arguments.words,
        ..Query::default()
    };
    // Each given word gets its label, whatever it looks like.
    printing.keep_markup |= query.words;
    (printing.reading.keep, printing.reading.keep_all) = (arguments.keep, arguments.keep_all);
    let router = arguments.engine.router()?;
    let detail = Detail {
        query: &query,
        names_files: printing.input.files.len() > 1,
        bom: arguments.bom,
        rows,
        language: router.is_automatic(),
    };
    ensure!(
        rows == Rows::Aspects || router.first().blob().has_opinions(),
        "this model finds no opinions for --rows, only aspects"
    );

    // Those that the first record carries.
    let columns = Arc::new(OnceLock::new());
    let first = columns.clone();
    let check = move |record: &Record| {
        let first = first.get_or_init(|| record.names.clone());
        ensure!(
            !matches!(format, Format::Csv) || same_names(first, &record.names),
            "its columns are not those of the first record, which head the CSV: name some with --keep, or use --format jsonl"
        );
        Ok(())
    };
    let cut = AtomicU64::new(0);
    printing.run(
        check,
        || format.heading(detail, columns.get().map_or(&[], |names| names)),
        |batch| {
            let texts = batch.iter().map(|(record, usual)| (&*record.text, *usual));
            let found = router.analyze(texts, &query);
            let reviews = batch.iter().zip(&found).map(|((record, _), found)| {
                Review::new(record, found.present(&query, offsets), detail)
            });
            let reviews = Vec::from_iter(reviews);
            cut.fetch_add(format.count_cut(&reviews), Ordering::Relaxed);
            Ok(Printed::new(format.write(&reviews, detail)?, &found))
        },
    )?;
    if let cut @ 1.. = cut.into_inner() {
        eprintln!(
            "warning: {} had a cell cut to a spreadsheet's {} characters; --format jsonl keeps it all",
            counted(cut, "review"),
            grouped(CELL_UNITS as u64)
        );
    }
    Ok(())
}

fn parse_term(term: &str) -> anyhow::Result<String> {
    ensure!(!term.trim().is_empty(), "it is empty");
    Ok(term.into())
}

fn format_for(output: Option<&Path>, rows: Rows) -> anyhow::Result<Format> {
    Ok(match output.map(lower_case_extension).as_deref() {
        Some("csv") => Format::Csv,
        Some("jsonl" | "ndjson" | "json") => Format::Jsonl,
        Some(other @ ("gz" | "html" | "tsv" | "xls" | "xlsx")) => {
            bail!(
                "analyze cannot write .{other} files, only .csv, .jsonl and .txt; `tagtone report` writes a page"
            )
        }
        _ if rows == Rows::Opinions => Format::Csv,
        _ => Format::Pretty,
    })
}
