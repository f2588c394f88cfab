//! The table of aspects.

use std::collections::BTreeMap;
use std::io;

use serde::Serialize;
use tagtone_exports::escape::for_cell;

use crate::counts::Counts;
use crate::report::Report;
use crate::slices::Slice;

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
pub fn csv(report: &Report, out: &mut Vec<u8>) -> io::Result<()> {
    // Dates that were only found add no rows, which a sum over the table would count again.
    let has_periods = report.input.request.date.is_some() && report.slices.period.is_some();
    let has_groups = report.input.request.by.is_some();
    let names = |[aspect, group, period]: [&str; 3]| {
        let names = [
            Some(aspect),
            has_groups.then_some(group),
            has_periods.then_some(period),
        ];
        Vec::from_iter(names.into_iter().flatten().map(for_cell))
    };
    let mut table = csv::WriterBuilder::new()
        .has_headers(false)
        .from_writer(out);
    let figures = [
        "mentions", "positive", "negative", "neutral", "praise", "fault",
    ];
    table.serialize((names(["aspect", "group", "period"]), figures, "spellings"))?;
    for row in rows(report) {
        let spellings = for_cell(&row.spellings.join("; "));
        table.serialize((names([row.aspect, "", ""]), row.figures, spellings))?;
        for group in row.groups {
            table.serialize((names([row.aspect, group.name, ""]), group.figures, ""))?;
        }
        for period in row.periods.into_iter().filter(|_| has_periods) {
            table.serialize((names([row.aspect, "", period.name]), period.figures, ""))?;
        }
    }
    table.flush()
}

#[derive(Serialize)]
pub struct Row<'a> {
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
pub struct Part<'a> {
    name: &'a str,
    /// All of its reviews, whatever they mention.
    reviews: u64,
    #[serde(flatten)]
    figures: Figures,
}

pub fn part(slice: &Slice, reviews: u64, counts: Counts) -> Part<'_> {
    Part {
        name: &slice.name,
        reviews,
        figures: counts.into(),
    }
}

pub fn rows<'a>(report: &'a Report) -> Vec<Row<'a>> {
    let parts = |own: &BTreeMap<u32, Counts>, slices: &'a [Slice]| {
        own.iter()
            .map(|(&index, &counts)| (&slices[index as usize], counts))
            .map(|(slice, counts)| part(slice, slice.reviews, counts))
            .collect()
    };
    let rows = report.aspects.iter().map(|aspect| Row {
        aspect: &aspect.name,
        figures: aspect.counts.into(),
        spellings: &aspect.spellings,
        groups: parts(&aspect.groups, &report.slices.groups),
        periods: parts(&aspect.periods, &report.slices.periods),
    });
    rows.collect()
}
