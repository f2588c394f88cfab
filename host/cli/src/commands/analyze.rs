//! `tagtone analyze`

use std::path::Path;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, OnceLock};

use anyhow::{bail, ensure};
use tagtone_engine::offsets::Unit;
use tagtone_engine::{Answer, Input, Model, markup, rounded};
use tagtone_exports::escape::CELL_UNITS;
use tagtone_exports::wording::{counted, grouped};
use tagtone_exports::{Record, same_names};
use tagtone_report::Row;

use crate::options::{Confidence, Engine, lower_case_extension, one_of};
use crate::output::{Detail, Format, Review, Rows};
use crate::printing::Printing;

const UNITS: &[(&str, Unit, &str)] = &[
    ("chars", Unit::Chars, "Unicode characters, as Python does"),
    ("bytes", Unit::Bytes, "UTF-8 bytes, as Rust, C and Go do"),
    (
        "utf16",
        Unit::Utf16,
        "UTF-16 code units, as JavaScript and Java do",
    ),
];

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
    #[arg(long, value_name = "UNIT", default_value = "chars", value_parser = one_of(UNITS))]
    offsets: Unit,

    /// Carry this column of the input along, by name or by number. It can be repeated.
    #[arg(long, value_name = "NAME")]
    keep: Vec<String>,

    /// Carry all of the input's other columns along.
    #[arg(long, conflicts_with = "keep")]
    keep_all: bool,

    #[command(flatten)]
    confidence: Confidence,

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
        format,
        rows,
        aspect,
        bom,
        offsets,
        keep,
        keep_all,
        confidence,
        explain,
        words,
        mut printing,
        engine,
    } = arguments;
    let format = format.map_or_else(|| format_for(printing.output.as_deref(), rows), Ok)?;
    let input = &mut printing.pipeline.input;
    // Each given word gets its label, whatever it looks like.
    input.keep_markup |= words;
    let mut options = input.options();
    (options.keep, options.keep_all) = (keep, keep_all);
    let router = engine.router()?;
    let detail = Detail {
        offsets,
        names_files: input.files.len() > 1,
        explain,
        words,
        bom,
        rows,
        given: !aspect.is_empty(),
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
        &router,
        options,
        check,
        || format.heading(detail, columns.get().map_or(&[], |names| names)),
        |batch| {
            let reviews = router.share(batch.iter().map(|row| (row, row.1)), |model, rows| {
                reviews(model, rows, &aspect, detail, confidence.min_confidence)
            });
            cut.fetch_add(format.count_cut(&reviews), Ordering::Relaxed);
            format.write(&reviews, detail)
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

fn reviews<'a>(
    model: &'a Model,
    batch: Vec<&'a Row>,
    terms: &[String],
    detail: Detail,
    min_confidence: f32,
) -> Vec<Review<'a>> {
    let texts = || batch.iter().map(|&(record, _)| &*record.text);
    if !detail.explain && !detail.words {
        let answers = match terms {
            [] => model.answer_batch(texts()),
            _ => model.answer_about(texts().map(|text| (text, terms))),
        };
        let review = |(row, answer): (_, Answer)| {
            let answer = answer.confident(min_confidence);
            Review::new(row, &answer.aspects, detail).with_opinions(model, &answer.opinions, detail)
        };
        return batch.iter().copied().zip(answers).map(review).collect();
    }
    let blanked: Vec<_> = texts().map(markup::blank).collect();
    let inputs = texts()
        .zip(&blanked)
        .map(|(text, blanked)| match detail.words {
            true => Input::Words(text),
            false => Input::Text(blanked),
        });
    let answers = batch.iter().copied().zip(model.inspect(inputs));
    answers
        .map(|(row, mut found)| {
            found
                .aspects
                .retain(|explained| rounded(explained.aspect.confidence) >= min_confidence);
            found
                .opinions
                .retain(|opinion| rounded(opinion.confidence) >= min_confidence);
            Review::detailed(row, &found, detail).with_opinions(model, &found.opinions, detail)
        })
        .collect()
}
