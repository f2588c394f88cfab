//! The tables of findings and of topics.

use std::io;

use chrono::NaiveDate;
use serde::Serialize;
use tagtone_engine::Polarity;
use tagtone_exports::escape::for_cell;

use crate::findings::QUOTES;
use crate::report::Report;
use crate::review::{NEGATIVE, POSITIVE};
use crate::slices::filled;
use crate::statistics::trends::Direction;
use crate::statistics::{Mean, Rate, rounded};
use crate::subjects::{ANY, Tally};

const SHARE_PLACES: i32 = 6;

pub fn stars(mean: Mean) -> Option<f64> {
    mean.get().map(|stars| rounded(stars, 3))
}

/// Some reviews, and their share with its interval.
#[derive(Serialize)]
pub struct Share {
    reviews: u64,
    share: f64,
    low: f64,
    high: f64,
}

impl From<Rate> for Share {
    fn from(rate: Rate) -> Self {
        let [low, high] = rate.interval().map(|end| rounded(end, SHARE_PLACES));
        Self {
            reviews: rate.count,
            share: rounded(rate.share(), SHARE_PLACES),
            low,
            high,
        }
    }
}

/// The share in one group or period.
#[derive(Serialize)]
struct Part<'a> {
    name: &'a str,
    #[serde(flatten)]
    share: Share,
    of: u64,
}

#[derive(Serialize)]
struct Change {
    since: NaiveDate,
    lately: Share,
    before: Share,
}

/// A field is absent if there is no column for it, and null if it has no value.
#[derive(Serialize)]
pub struct Figures<'a> {
    #[serde(flatten)]
    share: Share,
    #[serde(skip_serializing_if = "Option::is_none")]
    stars: Option<Option<f64>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    trend: Option<Option<Direction>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    change: Option<Option<Change>>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    groups: Vec<Part<'a>>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    periods: Vec<Part<'a>>,
}

impl<'a> Figures<'a> {
    fn new(report: &Report, tally: &Tally) -> Self {
        let change = tally.trend.map(|trend| Change {
            since: trend.since,
            lately: trend.lately.into(),
            before: trend.before.into(),
        });
        Self {
            share: report.rate(tally).into(),
            stars: is_rated(report).then(|| stars(tally.stars)),
            trend: is_dated(report).then(|| tally.trend.map(|trend| trend.direction)),
            change: is_dated(report).then_some(change),
            groups: Vec::new(),
            periods: Vec::new(),
        }
    }

    /// With the groups in which it is said, the highest share first, and every period with reviews.
    pub fn sliced(report: &'a Report, tally: &Tally) -> Self {
        let (slices, by_period) = (&report.slices, report.by_period(tally));
        let part = |name, rate: Rate| Part {
            name,
            share: rate.into(),
            of: rate.of,
        };
        let groups = slices.by_rate(report.by_group(tally)).into_iter();
        let periods = slices
            .periods
            .iter()
            .zip(filled(&by_period, slices.periods.len()));
        let periods = periods.filter(|(period, _)| period.reviews > 0);
        Self {
            groups: groups
                .map(|(index, rate)| part(&*slices.groups[index].name, rate))
                .collect(),
            periods: periods
                .map(|(period, (_, count))| part(&period.name, Rate::new(count, period.reviews)))
                .collect(),
            ..Self::new(report, tally)
        }
    }
}

fn is_rated(report: &Report) -> bool {
    report.input.rating.is_some() || report.input.summary.scale.top().is_some()
}

fn is_dated(report: &Report) -> bool {
    report.input.date.is_some() || report.input.days.is_some()
}

#[derive(Serialize)]
pub struct Row<'a> {
    name: &'a str,
    polarity: &'static str,
    topic: &'a str,
    #[serde(flatten)]
    figures: Figures<'a>,
    #[serde(skip_serializing_if = "Option::is_none")]
    gain: Option<Option<f64>>,
    quotes: Vec<&'a str>,
    kinds: Vec<Kind<'a>>,
}

#[derive(Serialize)]
struct Kind<'a> {
    name: &'a str,
    #[serde(flatten)]
    figures: Figures<'a>,
}

pub fn rows(report: &Report) -> Vec<Row<'_>> {
    let rows = report.ranked().map(|(index, finding, tally)| {
        let kinds = finding.kinds.iter().enumerate().map(|(kind, name)| Kind {
            name,
            figures: Figures::new(
                report,
                report.tally(report.subjects.kind(index, kind), finding.polarity),
            ),
        });
        Row {
            name: &finding.name,
            polarity: Polarity::ALL[finding.polarity].as_str(),
            topic: report.topic_of(finding),
            figures: Figures::sliced(report, tally),
            gain: is_rated(report).then(|| finding.gain.map(|gain| rounded(gain, 3))),
            quotes: finding.quotes.iter().map(|quote| &*quote.text).collect(),
            kinds: kinds.collect(),
        }
    });
    rows.collect()
}

#[derive(Serialize)]
pub struct TopicRow<'a> {
    name: &'a str,
    own: bool,
    #[serde(flatten)]
    share: Share,
    positive: u64,
    negative: u64,
    praise: Figures<'a>,
    complaints: Figures<'a>,
}

pub fn topic_rows(report: &Report) -> Vec<TopicRow<'_>> {
    let rows = report.topics().into_iter().map(|topic| {
        let [any, positive, negative] =
            [ANY, POSITIVE, NEGATIVE].map(|polarity| report.tally(topic.subject, polarity));
        TopicRow {
            name: topic.name,
            own: topic.is_own,
            share: report.rate(any).into(),
            positive: positive.count(),
            negative: negative.count(),
            praise: Figures::sliced(report, positive),
            complaints: Figures::sliced(report, negative),
        }
    });
    rows.collect()
}

/// A row for each finding, the complaints first. What was not asked for is empty.
pub fn csv(report: &Report, out: &mut Vec<u8>) -> io::Result<()> {
    let mut table = csv::WriterBuilder::new()
        .has_headers(false)
        .from_writer(out);
    let names = [
        "name", "polarity", "topic", "reviews", "share", "stars", "gain", "trend", "kinds",
    ];
    table.serialize((
        names,
        Vec::from_iter((1..=QUOTES).map(|number| format!("quote_{number}"))),
    ))?;
    let mut rows = rows(report);
    rows.sort_by_key(|row| row.polarity != Polarity::Negative.as_str());
    for row in rows {
        let Figures {
            share,
            stars,
            trend,
            ..
        } = row.figures;
        let names = [row.name, row.polarity, row.topic].map(for_cell);
        let figures = (share.reviews, share.share, stars, row.gain, trend);
        let kind = |kind: &Kind<'_>| format!("{} ({})", kind.name, kind.figures.share.reviews);
        let kinds = for_cell(&Vec::from_iter(row.kinds.iter().map(kind)).join("; "));
        let quotes = (0..QUOTES).map(|index| for_cell(row.quotes.get(index).unwrap_or(&"")));
        table.serialize((names, figures, kinds, Vec::from_iter(quotes)))?;
    }
    table.flush()
}
