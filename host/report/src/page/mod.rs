//! The report as one page, which holds its own data and fetches nothing.

use std::collections::BTreeMap;

use serde::Serialize;
use serde_json::{Value, json};

use super::{Counts, Report, Slice, Topic, shortened};

/// The table holds every aspect and group. The page holds the largest, so that it opens at once.
pub(super) const MOST_ASPECTS: usize = 1000;
const MOST_GROUPS: usize = 50;
const MOST_PERIODS: usize = 72;
const MOST_SPELLINGS: usize = 6;
pub(super) const LONGEST_NAME: usize = 60;

/// JSON that cannot end the script element that holds it, or open a comment there.
pub(super) fn embedded(value: &impl Serialize) -> String {
    let json = serde_json::to_string(value).expect("the page's data has only plain keys");
    json.replace('<', "\\u003c")
}

pub fn html(report: &Report) -> anyhow::Result<Vec<u8>> {
    let groups = 0..report.groups.len().min(MOST_GROUPS);
    let periods = report.periods.len().saturating_sub(MOST_PERIODS)..report.periods.len();
    let short = |name: &String| shortened(name, LONGEST_NAME);
    let slice = |slice: &Slice| json!({"name": short(&slice.name), "reviews": slice.reviews, "counts": slice.counts});
    let within =
        |own: &BTreeMap<usize, Counts>, shown: &std::ops::Range<usize>| -> BTreeMap<_, _> {
            own.range(shown.clone())
                .map(|(index, &counts)| (index - shown.start, counts))
                .collect()
        };
    let aspect = |topic: &Topic| {
        json!({
            "name": short(&topic.name),
            "spellings": Vec::from_iter(topic.spellings.iter().take(MOST_SPELLINGS).map(short)),
            "counts": topic.counts,
            "groups": within(&topic.groups, &groups),
            "periods": within(&topic.periods, &periods),
        })
    };
    let [praised, faulted] = report.extremes(MOST_ASPECTS, 10);
    let data = json!({
        "title": report.title,
        "reviews": report.reviews,
        "notEnglish": report.not_english,
        "sampled": report.sampled,
        "skipped": report.skipped,
        "totals": {"aspects": report.aspects.len(), "groups": report.groups.len(), "periods": report.periods.len()},
        "aspects": Value::from_iter(report.aspects.iter().take(MOST_ASPECTS).map(aspect)),
        "praised": praised,
        "faulted": faulted,
        "by": report.by,
        "groups": Value::from_iter(report.groups[groups.clone()].iter().map(slice)),
        "groupExtremes": report.extremes_by_group(MOST_GROUPS, MOST_ASPECTS, 3),
        "period": report.period,
        "periods": Value::from_iter(report.periods[periods.clone()].iter().map(slice)),
    });
    let page = format!(
        include_str!("page.html"),
        style = include_str!("page.css"),
        script = include_str!("page.js"),
        data = embedded(&data),
        quotes = embedded(&report.quotes),
    );
    Ok(page.into_bytes())
}
