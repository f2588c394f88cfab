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
    let places = [
        ("group", report.input.request.by.is_some()),
        ("period", has_periods),
    ];
    let shown = |cells: [String; 2]| {
        cells
            .into_iter()
            .zip(places)
            .filter_map(|(cell, (_, shown))| shown.then_some(cell))
    };
    let mut table = csv::Writer::from_writer(out);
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
    for aspect in &report.aspects {
        let total = [(["", ""], aspect.counts, aspect.spellings.join("; "))];
        let groups = aspect.groups.iter().map(|(&index, &counts)| {
            (
                [&*report.slices.groups[index as usize].name, ""],
                counts,
                String::new(),
            )
        });
        let periods = aspect
            .periods
            .iter()
            .filter(|_| has_periods)
            .map(|(&index, &counts)| {
                (
                    ["", &*report.slices.periods[index as usize].name],
                    counts,
                    String::new(),
                )
            });
        for (place, counts, spellings) in total.into_iter().chain(groups).chain(periods) {
            let names: Vec<_> = [for_cell(&aspect.name)]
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
