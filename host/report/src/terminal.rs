//! The top of the report, as text.

use tagtone_exports::escape::for_terminal;
use tagtone_exports::wording::{counted, grouped};

use super::{Counts, Report, shortened};

const NAME_WIDTH: usize = 24;

/// Of each side of a bar.
const BAR_WIDTH: u64 = 14;

/// The latest periods are shown.
const PERIODS: usize = 12;

/// The `top` aspects and groups, and the latest periods, for a terminal.
pub fn terminal(report: &Report, top: usize) -> String {
    let [reviews, aspects] = [
        (report.reviews, "review"),
        (report.aspects.len() as u64, "aspect"),
    ]
    .map(|(count, thing)| counted(count, thing));
    let mut lines = vec![format!(
        "{}: {reviews}, {aspects}",
        for_terminal(&report.title)
    )];

    let extremes = report.extremes(usize::MAX, top);
    let scale = longest(
        extremes
            .iter()
            .flatten()
            .map(|&index| report.aspects[index].counts),
    );
    for (heading, indices) in ["Most praised", "Most faulted"].into_iter().zip(extremes) {
        let topics = indices.into_iter().map(|index| &report.aspects[index]);
        section(
            &mut lines,
            heading,
            topics.map(|topic| bar(&topic.name, topic.counts, scale)),
        );
    }

    let scale = longest(report.groups.iter().map(|group| group.counts));
    let groups = report
        .groups
        .iter()
        .zip(report.extremes_by_group(top, usize::MAX, 3))
        .map(|(group, extremes)| {
            let listed = ["praised", "faulted"]
                .into_iter()
                .zip(extremes)
                .filter(|(_, indices)| !indices.is_empty())
                .map(|(verdict, indices)| {
                    let names: Vec<_> = indices
                        .iter()
                        .map(|&index| label(&report.aspects[index].name))
                        .collect();
                    format!("\n      {verdict}: {}", names.join(", "))
                });
            bar(&group.name, group.counts, scale) + &listed.collect::<String>()
        });
    section(
        &mut lines,
        &format!("By {}", report.by.as_deref().unwrap_or_default()),
        groups,
    );

    let latest = &report.periods[report.periods.len().saturating_sub(PERIODS)..];
    let scale = longest(latest.iter().map(|period| period.counts));
    section(
        &mut lines,
        "Trend",
        latest
            .iter()
            .map(|period| bar(&period.name, period.counts, scale)),
    );
    lines.join("\n") + "\n"
}

fn section(lines: &mut Vec<String>, heading: &str, rows: impl ExactSizeIterator<Item = String>) {
    if rows.len() > 0 {
        let width = BAR_WIDTH as usize;
        lines.push(format!(
            "\n{:NAME_WIDTH$}   {:>8} {:width$} {:width$} positive",
            label(heading),
            "negative",
            "",
            ""
        ));
        lines.extend(rows);
    }
}

fn label(name: &str) -> String {
    for_terminal(&shortened(name, NAME_WIDTH))
}

fn longest(counts: impl Iterator<Item = Counts>) -> u64 {
    counts
        .map(|Counts([positive, negative, _])| positive.max(negative))
        .fold(1, u64::max)
}

fn bar(name: &str, Counts([positive, negative, _]): Counts, scale: u64) -> String {
    let [left, right] = [(negative, "░"), (positive, "█")]
        .map(|(count, block)| block.repeat((count * BAR_WIDTH).div_ceil(scale) as usize));
    let [negative, positive] = [negative, positive].map(grouped);
    let width = BAR_WIDTH as usize;
    format!(
        "  {:NAME_WIDTH$} {negative:>8} {left:>width$}│{right:width$} {positive}",
        label(name)
    )
}
