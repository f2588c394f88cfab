//! The report's figures, for a spreadsheet or a program.

pub mod aspects;
pub mod findings;

use std::collections::BTreeMap;
use std::io;

use serde::Serialize;
use serde_json::{Value, json};
use tagtone_exports::dates::Period;
use tagtone_exports::escape::write_json_line;

use crate::report::Report;
use crate::slices::{Slice, filled};
use crate::statistics::Rate;
use findings::{Figures, Share, stars};

/// Of the JSON. Fields may be added without raising it.
const VERSION: u32 = 1;

#[derive(Serialize)]
struct Document<'a> {
    version: u32,
    reviews: u64,
    not_english: u64,
    languages: Vec<crate::LanguageCount>,
    skipped: u64,
    counted: u64,
    copies: u64,
    placeholders: u64,
    no_opinion: u64,
    columns: Value,
    notes: Vec<String>,
    warnings: Vec<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    stars: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    scale: Option<f32>,
    by: Option<&'a str>,
    period: Option<Period>,
    complaints: Figures<'a>,
    topics: Vec<findings::TopicRow<'a>>,
    findings: Vec<findings::Row<'a>>,
    groups: Vec<Total<'a>>,
    periods: Vec<Total<'a>>,
    aspects: Vec<aspects::Row<'a>>,
}

/// One group or period, over all subjects.
#[derive(Serialize)]
struct Total<'a> {
    #[serde(flatten)]
    aspects: aspects::Part<'a>,
    counted: u64,
    #[serde(skip_serializing_if = "Option::is_none")]
    stars: Option<f64>,
    complaints: Share,
}

fn totals<'a>(slices: &'a [Slice], complaints: &BTreeMap<u32, u64>) -> Vec<Total<'a>> {
    let total = |(slice, (_, count)): (&'a Slice, _)| Total {
        aspects: aspects::part(slice, slice.rows, slice.aspects),
        counted: slice.reviews,
        stars: stars(slice.stars),
        complaints: Rate::new(count, slice.reviews).into(),
    };
    slices
        .iter()
        .zip(filled(complaints, slices.len()))
        .map(total)
        .collect()
}

pub fn json(report: &Report, out: &mut Vec<u8>) -> io::Result<()> {
    let (input, complaints) = (&report.input, report.complaints());
    let document = Document {
        version: VERSION,
        reviews: input.rows,
        not_english: input.languages.unread(),
        languages: input.languages.ranked(),
        skipped: input.summary.skipped,
        counted: input.counted,
        copies: input.repeats.copies,
        placeholders: input.repeats.placeholders,
        no_opinion: input.no_opinion,
        columns: json!({"text": input.columns, "by": input.request.by, "date": input.date, "rating": input.rating}),
        notes: report.notes(),
        warnings: input.warnings(),
        stars: stars(input.stars),
        scale: input.summary.scale.top(),
        by: input.request.by.as_deref(),
        period: report.slices.period,
        complaints: Figures::sliced(report, complaints),
        topics: findings::topic_rows(report),
        findings: findings::rows(report),
        groups: totals(&report.slices.groups, &report.by_group(complaints)),
        periods: totals(&report.slices.periods, &report.by_period(complaints)),
        aspects: aspects::rows(report),
    };
    write_json_line(&document, out)
}
