//! The page's figures. `script/data.js` gives their types.

use std::collections::BTreeMap;
use std::ops::Range;

use serde_json::{Value, json};

use crate::findings::MOST_FINDINGS;
use crate::report::{Report, abridged};
use crate::review::Review;
use crate::slices::{SMALLEST_COMPARED, Slice};
use crate::statistics::Rate;
use crate::subjects::{ANY, ANYTHING, Tally};
use crate::tables::findings::stars;

/// The tables hold every group and period. The page holds the largest and the latest.
const MOST_GROUPS: usize = 300;
const MOST_PERIODS: usize = 400;
const MOST_SPELLINGS: usize = 6;
const LONGEST_NAME: usize = 200;

/// The groups and periods that the page holds.
pub struct Shown {
    groups: Range<u32>,
    periods: Range<u32>,
}

impl Shown {
    pub fn of(report: &Report) -> Self {
        let (groups, periods) = (report.slices.groups.len(), report.slices.periods.len());
        Self {
            groups: 0..groups.min(MOST_GROUPS) as u32,
            periods: periods.saturating_sub(MOST_PERIODS) as u32..periods as u32,
        }
    }

    /// The page's numbers for a review's group and period.
    pub fn places(&self, review: &Review) -> [Option<u32>; 2] {
        [(review.group, &self.groups), (review.period, &self.periods)]
            .map(|(index, shown)| Some(index.filter(|index| shown.contains(index))? - shown.start))
    }
}

pub fn short(name: &str) -> String {
    abridged(name, LONGEST_NAME)
}

/// `held` is the number of reviews on the page.
pub fn figures(report: &Report, shown: &Shown, held: usize) -> Value {
    let (input, slices) = (&report.input, &report.slices);
    let listed = |slices: &[Slice], shown: &Range<u32>| {
        let slices = slices[shown.start as usize..shown.end as usize].iter();
        Value::from_iter(slices.map(|slice| json!({"name": short(&slice.name), "reviews": slice.reviews, "stars": stars(slice.stars)})))
    };
    json!({
        "title": report.input.title(),
        "reviews": input.counted,
        "held": held,
        "stars": stars(input.stars),
        "scale": input.summary.scale.top(),
        "days": input.days,
        "notes": report.notes(),
        "warnings": input.warnings(),
        "files": report.files,
        "by": input.request.by,
        "period": slices.period,
        "groups": listed(&slices.groups, &shown.groups),
        "periods": listed(&slices.periods, &shown.periods),
        "totals": {"aspects": report.aspects.len(), "groups": slices.groups.len(), "periods": slices.periods.len()},
        "limits": {"findings": MOST_FINDINGS, "smallestGroup": SMALLEST_COMPARED},
        "subjects": subjects(report, shown),
    })
}

fn subjects(report: &Report, shown: &Shown) -> Vec<Value> {
    let numbers = &report.subjects;
    let mut subjects = vec![Value::Null; numbers.tallies.len()];
    // A finding has one polarity, so its tally of any would only repeat that one.
    let mut describe = |subject: usize, mut fields: Value| {
        let is_single = fields.get("polarity").is_some();
        let tallies = numbers.tallies[subject].iter().enumerate();
        let tallies = tallies.map(|(place, own)| {
            (own.count() > 0 && !(is_single && place == ANY)).then(|| tally(report, shown, own))
        });
        fields["tallies"] = tallies.collect();
        subjects[subject] = fields;
    };
    describe(ANYTHING, json!({"sort": "anything", "name": ""}));
    for (index, name) in report.phrases.topics.iter().enumerate() {
        describe(numbers.topic(index), json!({"sort": "topic", "name": name}));
    }
    for (index, name) in report.own_topics.iter().enumerate() {
        describe(
            numbers.own_topic(index),
            json!({"sort": "own", "name": short(name)}),
        );
    }
    for (index, finding, _) in report.ranked() {
        let (subject, polarity) = (numbers.finding(index), finding.polarity);
        let quotes = Vec::from_iter(finding.quotes.iter().map(|quote| &quote.text));
        let parent = numbers.topic(finding.topic.into());
        let name = short(&finding.name);
        describe(
            subject,
            json!({"sort": "finding", "name": name, "polarity": polarity, "parent": parent, "gain": finding.gain, "quotes": quotes}),
        );
        for (kind, name) in finding.kinds.iter().enumerate() {
            describe(
                numbers.kind(index, kind),
                json!({"sort": "kind", "name": short(name), "polarity": polarity, "parent": subject}),
            );
        }
    }
    for (subject, aspect) in report
        .aspects
        .iter()
        .enumerate()
        .map_while(|(index, aspect)| Some((numbers.aspect(index)?, aspect)))
    {
        let spellings = Vec::from_iter(
            aspect
                .spellings
                .iter()
                .take(MOST_SPELLINGS)
                .map(|spelling| short(spelling)),
        );
        describe(
            subject,
            json!({"sort": "aspect", "name": short(&aspect.name), "spellings": spellings}),
        );
    }
    subjects
}

fn tally(report: &Report, shown: &Shown, tally: &Tally) -> Value {
    // One list of index, count, index, count is far smaller here than an object.
    let within = |counts: BTreeMap<u32, u64>, shown: &Range<u32>| {
        Value::from_iter(
            counts
                .range(shown.clone())
                .flat_map(|(&index, &count)| [(index - shown.start).into(), count]),
        )
    };
    let pair = |rate: Rate| [rate.count, rate.of];
    json!({
        "reviews": tally.count(),
        "stars": stars(tally.stars),
        "trend": tally.trend.map(|trend| {
            json!({"direction": trend.direction, "since": trend.since, "lately": pair(trend.lately), "before": pair(trend.before)})
        }),
        "groups": within(report.by_group(tally), &shown.groups),
        "periods": within(report.by_period(tally), &shown.periods),
    })
}
