//! The top of the report, as text.

use std::cmp::Reverse;

use tagtone_exports::escape::for_terminal;
use tagtone_exports::wording::{counted, grouped};
use unicode_width::UnicodeWidthStr;

use crate::report::{Report, abridged};
use crate::review::{NEGATIVE, POSITIVE};
use crate::slices::{SMALLEST_COMPARED, filled};
use crate::statistics::{Rate, rounded};
use crate::subjects::{ANY, ANYTHING, Tally};

/// How many findings and groups are shown, unless the user asks for another number.
pub const TOP: usize = 10;

const NAME_WIDTH: usize = 34;
const TOPIC_WIDTH: usize = 12;
const BAR_WIDTH: usize = 14;

/// The latest periods are shown.
const PERIODS: usize = 12;

/// The first complaints are shown with a quote.
const QUOTED: usize = 5;

/// Of each group.
const GROUP_COMPLAINTS: usize = 3;

/// The `top` findings and groups, and the latest periods, for a terminal. It says what it cuts.
pub fn terminal(report: &Report, top: usize) -> String {
    let mut notes = report.notes();
    if report.input.stars.count > 0 {
        notes.push("Gain is how much higher the mean rating is without a finding, allowing for the others: an association, not a promise.".into());
    }
    let sections = [
        vec![format!(
            "{}: {}",
            report.input.title(),
            report.input.headline()
        )],
        findings(report, "Complaints", NEGATIVE, top),
        findings(report, "Praise", POSITIVE, top),
        own_topics(report),
        groups(report, top),
        periods(report),
        notes,
    ];
    let sections = sections.iter().filter(|lines| !lines.is_empty());
    let text = |lines: &Vec<String>| {
        String::from_iter(
            lines
                .iter()
                .map(|line| for_terminal(line.trim_end()) + "\n"),
        )
    };
    Vec::from_iter(sections.map(text)).join("\n")
}

fn findings(report: &Report, heading: &str, polarity: usize, top: usize) -> Vec<String> {
    let ranked = Vec::from_iter(
        report
            .ranked()
            .filter(|(_, finding, _)| finding.polarity == polarity),
    );
    if ranked.is_empty() {
        return vec![match report.tally(ANYTHING, polarity).count() {
            0 => format!("{heading}: none found"),
            count => format!(
                "{heading}: in {}, but too general or too varied to name",
                counted(count, "review")
            ),
        }];
    }
    let is_rated = report.input.stars.count > 0;
    let row = |name: String, topic: &str, [reviews, share, stars, gain, trend]: [&str; 5]| {
        let topic = padded(topic, TOPIC_WIDTH);
        let ratings = if is_rated {
            format!(" {stars:>5} {gain:>6}")
        } else {
            String::new()
        };
        format!("{name} {topic}{reviews:>7} {share:>6}{ratings}  {trend}")
    };
    let trend = if report.input.days.is_some() {
        "trend"
    } else {
        ""
    };
    let mut lines = vec![row(
        padded(heading, NAME_WIDTH + 2),
        "topic",
        ["reviews", "share", "stars", "gain", trend],
    )];
    for (rank, &(_, finding, tally)) in ranked.iter().take(top).enumerate() {
        let cells = [
            grouped(tally.count()),
            percent(report.rate(tally).share()),
            tally
                .stars
                .get()
                .map_or("".into(), |stars| format!("{stars:.1}")),
            finding
                .gain
                .map_or("".into(), |gain| format!("{:+.2}", rounded(gain, 2))),
            direction(tally).into(),
        ];
        let name = format!("  {}", padded(&finding.name, NAME_WIDTH));
        lines.push(row(
            name,
            report.topic_of(finding),
            cells.each_ref().map(String::as_str),
        ));
        let quote = finding
            .quotes
            .first()
            .filter(|_| polarity == NEGATIVE && rank < QUOTED);
        lines.extend(quote.map(|quote| format!("      \"{}\"", quote.text)));
    }
    if let Some(rest) = ranked.get(top..).filter(|rest| !rest.is_empty()) {
        let rising = rest
            .iter()
            .filter(|(.., tally)| direction(tally) == "rising");
        let rising = Vec::from_iter(rising.map(|(_, finding, _)| &*finding.name)).join(", ");
        let rising = if rising.is_empty() {
            rising
        } else {
            format!("; rising among them: {rising}")
        };
        lines.push(format!(
            "  and {} more, which --top shows{rising}",
            rest.len()
        ));
    }
    lines
}

fn own_topics(report: &Report) -> Vec<String> {
    let row = |name, [reviews, share, praise, complaints, trend]: [String; 5]| {
        format!("{name} {reviews:>7} {share:>6} {praise:>7} {complaints:>11}  {trend}")
    };
    let topics = report
        .topics()
        .into_iter()
        .filter(|topic| topic.is_own)
        .map(|topic| {
            let [any, positive, negative] =
                [ANY, POSITIVE, NEGATIVE].map(|polarity| report.tally(topic.subject, polarity));
            let [reviews, praise, complaints] =
                [any, positive, negative].map(|tally| grouped(tally.count()));
            let cells = [
                reviews,
                percent(report.rate(any).share()),
                praise,
                complaints,
                direction(negative).into(),
            ];
            row(format!("  {}", padded(topic.name, NAME_WIDTH)), cells)
        });
    let heading = row(
        padded("Your topics", NAME_WIDTH + 2),
        ["reviews", "share", "praise", "complaints", ""].map(String::from),
    );
    let heading = (!report.own_topics.is_empty()).then_some(heading);
    heading.into_iter().chain(topics).collect()
}

fn groups(report: &Report, top: usize) -> Vec<String> {
    let (Some(by), groups) = (&report.input.request.by, &report.slices.groups) else {
        return Vec::new();
    };
    let rates = report
        .slices
        .by_rate(filled(&report.by_group(report.complaints()), groups.len()));
    let complaints = report
        .ranked()
        .filter(|(_, finding, _)| finding.polarity == NEGATIVE);
    let complaints = Vec::from_iter(
        complaints.map(|(_, finding, tally)| (&finding.name, report.by_group(tally))),
    );
    let mut lines = vec![format!(
        "Reviews with a complaint, by {by}: the worst first, with 95% intervals"
    )];
    for &(index, rate) in rates.iter().take(top) {
        lines.push(bar(&groups[index].name, rate));
        let counts = complaints
            .iter()
            .filter_map(|(name, counts)| Some((name, *counts.get(&(index as u32))?)));
        let mut counts = Vec::from_iter(counts);
        counts.sort_by_key(|&(_, count)| Reverse(count));
        let named = |&(name, count): &(_, u64)| {
            format!("{name} {}", percent(Rate::new(count, rate.of).share()))
        };
        let named = Vec::from_iter(counts.iter().take(GROUP_COMPLAINTS).map(named));
        lines.extend((!named.is_empty()).then(|| format!("      {}", named.join(", "))));
    }
    if rates.len() > top {
        let small = rates[top..]
            .iter()
            .filter(|(_, rate)| rate.of < SMALLEST_COMPARED)
            .count();
        let small = if small > 0 {
            format!("; {small} of them have under {SMALLEST_COMPARED} reviews")
        } else {
            String::new()
        };
        lines.push(format!(
            "  and {} more, which --top shows{small}",
            rates.len() - top
        ));
    }
    lines
}

fn periods(report: &Report) -> Vec<String> {
    let (Some(period), periods) = (report.slices.period, &report.slices.periods) else {
        return Vec::new();
    };
    let trend = report
        .complaints()
        .trend
        .map_or("no clear trend".into(), |trend| {
            let [lately, before] = [trend.lately, trend.before].map(|rate| percent(rate.share()));
            format!(
                "{}, {lately} since {} and {before} before",
                trend.direction.as_str(),
                trend.since
            )
        });
    let mut lines = vec![format!(
        "Reviews with a complaint, by {}: {trend}",
        period.as_str()
    )];
    let cut = periods.len().saturating_sub(PERIODS);
    if cut > 0 {
        let earlier = counted(cut as u64, &format!("earlier {}", period.as_str()));
        lines.push(format!(
            "  after {earlier}, which the page and the JSON show"
        ));
    }
    let counts = report.by_period(report.complaints());
    let rows = periods.iter().zip(filled(&counts, periods.len())).skip(cut);
    lines.extend(
        rows.map(|(period, (_, count))| bar(&period.name, Rate::new(count, period.reviews))),
    );
    lines
}

fn direction(tally: &Tally) -> &'static str {
    tally.trend.map_or("", |trend| trend.direction.as_str())
}

fn percent(share: f64) -> String {
    format!("{:.1}%", 100.0 * share)
}

fn padded(name: &str, width: usize) -> String {
    let name = for_terminal(&abridged(name, width));
    format!("{name}{}", " ".repeat(width.saturating_sub(name.width())))
}

fn bar(name: &str, rate: Rate) -> String {
    let name = padded(name, NAME_WIDTH);
    if rate.of == 0 {
        return format!("  {name} no reviews");
    }
    let blocks = "█".repeat((rate.share() * BAR_WIDTH as f64).round() as usize);
    let [low, high] = rate.interval().map(|end| (100.0 * end).round());
    let (share, interval) = (percent(rate.share()), format!("{low}-{high}%"));
    format!(
        "  {name} {blocks:░<BAR_WIDTH$} {share:>6} {interval:>7}  {} of {}",
        grouped(rate.count),
        grouped(rate.of)
    )
}
