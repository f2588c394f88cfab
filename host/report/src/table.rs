//! The report's figures, for a spreadsheet or a program.

use std::collections::BTreeMap;

use serde::Serialize;
use tagtone_exports::escape::{for_cell, write_json_line};

use super::{Counts, Period, Report, Slice};

/// Of the JSON. Fields may be added without raising it.
const VERSION: u32 = 1;

#[derive(Serialize)]
struct Figures {
    mentions: u64,
    positive: u64,
    negative: u64,
    neutral: u64,
    praise: f64,
    fault: f64,
}

impl From<Counts> for Figures {
    fn from(counts: Counts) -> Self {
        let [positive, negative, neutral] = counts.0;
        let [praise, fault] =
            [counts.praise(), counts.fault()].map(|score| (score * 1000.0).round() / 1000.0);
        Self {
            mentions: counts.mentions(),
            positive,
            negative,
            neutral,
            praise,
            fault,
        }
    }
}

/// An aspect's row, then its rows for each group and for each period.
pub fn csv(report: &Report) -> anyhow::Result<Vec<u8>> {
    let places = [
        ("group", report.by.is_some()),
        ("period", report.period.is_some()),
    ];
    let shown = |cells: [String; 2]| {
        cells
            .into_iter()
            .zip(places)
            .filter_map(|(cell, (_, shown))| shown.then_some(cell))
    };
    let mut table = csv::Writer::from_writer(Vec::new());
    let figures = [
        "mentions",
        "positive",
        "negative",
        "neutral",
        "praise",
        "fault",
        "spellings",
    ]
    .map(String::from);
    table.write_record(
        ["aspect".into()]
            .into_iter()
            .chain(shown(places.map(|(name, _)| name.into())))
            .chain(figures),
    )?;
    for topic in &report.aspects {
        let total = [(["", ""], topic.counts, topic.spellings.join("; "))];
        let groups = topic
            .groups
            .iter()
            .map(|(&index, &counts)| ([&*report.groups[index].name, ""], counts, String::new()));
        let periods = topic
            .periods
            .iter()
            .map(|(&index, &counts)| (["", &*report.periods[index].name], counts, String::new()));
        for (place, counts, spellings) in total.into_iter().chain(groups).chain(periods) {
            let names: Vec<_> = [for_cell(&topic.name)]
                .into_iter()
                .chain(shown(place.map(for_cell)))
                .collect();
            let Figures {
                mentions,
                positive,
                negative,
                neutral,
                praise,
                fault,
            } = counts.into();
            let counts = [mentions, positive, negative, neutral].map(|count| count.to_string());
            let rest = [praise.to_string(), fault.to_string(), for_cell(&spellings)];
            table.write_record(names.iter().chain(&counts).chain(&rest))?;
        }
    }
    Ok(table.into_inner()?)
}

#[derive(Serialize)]
struct Document<'a> {
    version: u32,
    reviews: u64,
    not_english: u64,
    skipped: u64,
    by: Option<&'a str>,
    period: Option<Period>,
    groups: Vec<Part<'a>>,
    periods: Vec<Part<'a>>,
    aspects: Vec<Row<'a>>,
}

#[derive(Serialize)]
struct Row<'a> {
    aspect: &'a str,
    #[serde(flatten)]
    figures: Figures,
    spellings: &'a [String],
    #[serde(skip_serializing_if = "Vec::is_empty")]
    groups: Vec<Part<'a>>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    periods: Vec<Part<'a>>,
}

/// The figures in one group or period.
#[derive(Serialize)]
struct Part<'a> {
    name: &'a str,
    /// All of its reviews, whatever they mention.
    reviews: u64,
    #[serde(flatten)]
    figures: Figures,
}

fn part(slice: &Slice, counts: Counts) -> Part<'_> {
    Part {
        name: &slice.name,
        reviews: slice.reviews,
        figures: counts.into(),
    }
}

pub fn json<'a>(report: &'a Report) -> anyhow::Result<Vec<u8>> {
    let totals = |slices: &'a [Slice]| {
        slices
            .iter()
            .map(|slice| part(slice, slice.counts))
            .collect()
    };
    let parts = |own: &BTreeMap<usize, Counts>, slices: &'a [Slice]| {
        own.iter()
            .map(|(&index, &counts)| part(&slices[index], counts))
            .collect()
    };
    let rows = report.aspects.iter().map(|topic| Row {
        aspect: &topic.name,
        figures: topic.counts.into(),
        spellings: &topic.spellings,
        groups: parts(&topic.groups, &report.groups),
        periods: parts(&topic.periods, &report.periods),
    });
    let document = Document {
        version: VERSION,
        reviews: report.reviews,
        not_english: report.not_english,
        skipped: report.skipped,
        by: report.by.as_deref(),
        period: report.period,
        groups: totals(&report.groups),
        periods: totals(&report.periods),
        aspects: rows.collect(),
    };
    let mut out = Vec::new();
    write_json_line(&document, &mut out)?;
    Ok(out)
}
