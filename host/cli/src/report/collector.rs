//! Counts aspects as the reviews go by. The reviews themselves wait in a temporary file until the
//! ranking is known, so memory grows only with the number of different aspects and groups.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::fs::File;
use std::io::{BufRead, BufReader, BufWriter, Seek, Write};

use anyhow::Context;
use chrono::NaiveDate;
use serde::{Deserialize, Serialize};
use tagtone::Aspect;
use unicode_normalization::UnicodeNormalization;

use super::dates::Evidence;
use super::quotes::{self, Picker};
use super::spelling::tidy;
use super::{Counts, Merges, Period, Reading, Report, Slice, Topic, shortened};
use crate::input::{Record, Tally, cell_text};

const NO_ROOM: &str = "cannot keep the reviews in a temporary file";

pub struct Setup {
    pub title: String,
    pub merges: Merges,
    /// The name of the first carried column, if it holds groups.
    pub by: Option<String>,
    pub period: Option<Period>,
}

/// A review that has aspects.
#[derive(Serialize, Deserialize)]
pub(super) struct Review {
    pub(super) file: Option<String>,
    pub(super) row: usize,
    pub(super) text: String,
    group: Option<usize>,
    date: [Option<NaiveDate>; 2],
    pub(super) mentions: Vec<Mention>,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub(super) struct Mention {
    pub(super) start: usize,
    pub(super) end: usize,
    pub(super) aspect: usize,
    pub(super) polarity: usize,
}

impl Review {
    /// Each aspect and polarity once, however often the review repeats it.
    fn verdicts(&self) -> BTreeSet<(usize, usize)> {
        self.mentions
            .iter()
            .map(|mention| (mention.aspect, mention.polarity))
            .collect()
    }
}

#[derive(Default)]
struct Spelled {
    given_name: Option<String>,
    uses: HashMap<String, u64>,
    counts: Counts,
}

/// Things in the order that they were first seen, found by key.
#[derive(Default)]
struct Register<T> {
    indices: HashMap<String, usize>,
    items: Vec<T>,
}

impl<T> Register<T> {
    fn index(&mut self, key: String, new: impl FnOnce() -> T) -> usize {
        *self.indices.entry(key).or_insert_with(|| {
            self.items.push(new());
            self.items.len() - 1
        })
    }
}

pub struct Collector {
    setup: Setup,
    aspects: Register<Spelled>,
    groups: Register<Slice>,
    /// The reviews on each date, as far as it is known.
    dates: BTreeMap<[Option<NaiveDate>; 2], u64>,
    evidence: Evidence,
    sizes: quotes::Sizes,
    waiting: BufWriter<File>,
}

impl Collector {
    pub fn new(setup: Setup) -> anyhow::Result<Self> {
        Ok(Self {
            setup,
            aspects: Register::default(),
            groups: Register::default(),
            dates: BTreeMap::new(),
            evidence: Evidence::default(),
            sizes: quotes::Sizes::default(),
            waiting: BufWriter::new(tempfile::tempfile().context(NO_ROOM)?),
        })
    }

    pub fn add(
        &mut self,
        record: Record,
        date: Option<Reading>,
        aspects: &[Aspect],
    ) -> anyhow::Result<()> {
        if let Some((reading, cell)) = date.zip(record.values.last()) {
            let file = record
                .file
                .as_ref()
                .map(|file| format!(" of {file}"))
                .unwrap_or_default();
            self.evidence.weigh(reading, || {
                format!(
                    "the date {:?} on line {}{file}",
                    shortened(&cell_text(cell), 60),
                    record.line
                )
            })?;
            *self.dates.entry(reading.0).or_default() += 1;
        }
        let group = self
            .setup
            .by
            .is_some()
            .then(|| self.add_to_group(&cell_text(&record.values[0])));
        if aspects.is_empty() {
            return Ok(());
        }
        let review = Review {
            mentions: aspects
                .iter()
                .map(|aspect| self.mention(&record.text, aspect))
                .collect(),
            file: record.file.as_deref().map(String::from),
            row: record.row,
            text: record.text,
            group,
            date: date.map_or([None; 2], |reading| reading.0),
        };
        for (aspect, polarity) in review.verdicts() {
            self.aspects.items[aspect].counts.add(polarity);
        }
        self.sizes.add(&review);
        serde_json::to_writer(&mut self.waiting, &review).context(NO_ROOM)?;
        writeln!(self.waiting).context(NO_ROOM)
    }

    fn add_to_group(&mut self, cell: &str) -> usize {
        let name = match cell.split_whitespace().collect::<Vec<_>>().join(" ") {
            name if name.is_empty() => "(blank)".into(),
            name => name,
        };
        let key = name.nfkc().collect::<String>().to_lowercase();
        let index = self.groups.index(key, || Slice {
            name,
            ..Slice::default()
        });
        self.groups.items[index].reviews += 1;
        index
    }

    fn mention(&mut self, text: &str, aspect: &Aspect) -> Mention {
        let spelling = tidy(&text[aspect.range()]);
        let (key, name) = self.setup.merges.resolve(&spelling);
        let index = self.aspects.index(key, || Spelled {
            given_name: name.map(String::from),
            ..Spelled::default()
        });
        *self.aspects.items[index].uses.entry(spelling).or_default() += 1;
        Mention {
            start: aspect.start,
            end: aspect.end,
            aspect: index,
            polarity: aspect.polarity as usize,
        }
    }

    pub fn finish(self, tally: &Tally) -> anyhow::Result<Report> {
        let order = self.evidence.verdict()?;
        let (period, periods) = timeline(&self.dates, order, self.setup.period);
        let topics = self
            .aspects
            .items
            .into_iter()
            .map(Spelled::into_topic)
            .collect();
        let (aspects, aspect_places) = sorted(topics, |topic: &Topic| {
            (Reverse(topic.counts.mentions()), topic.name.clone())
        });
        let (groups, group_places) = sorted(self.groups.items, |group| {
            (Reverse(group.reviews), group.name.clone())
        });
        let mut picker = Picker::new(&aspects, &self.sizes);
        let mut report = Report {
            title: self.setup.title,
            reviews: tally.reviews,
            not_english: tally.foreign,
            skipped: tally.skipped,
            aspects,
            by: self.setup.by,
            groups,
            period,
            periods,
            quotes: Vec::new(),
            sampled: false,
        };

        let mut waiting = self.waiting.into_inner().context(NO_ROOM)?;
        waiting.rewind()?;
        for line in BufReader::new(waiting).lines() {
            let mut review: Review = serde_json::from_str(&line?)?;
            review.group = review.group.map(|group| group_places[group]);
            for mention in &mut review.mentions {
                mention.aspect = aspect_places[mention.aspect];
            }
            report.count(&review, review.date[order]);
            let group = review.group.map(|group| &*report.groups[group].name);
            report
                .quotes
                .extend(picker.pick(&review, group, review.date[order]));
        }
        report.sampled = picker.left_some_out;
        Ok(report)
    }
}

impl Spelled {
    fn into_topic(self) -> Topic {
        let mut uses: Vec<_> = self
            .uses
            .into_iter()
            .map(|(spelling, uses)| (Reverse(uses), spelling.len(), spelling))
            .collect();
        uses.sort();
        let spellings: Vec<_> = uses.into_iter().map(|(.., spelling)| spelling).collect();
        Topic {
            name: self.given_name.unwrap_or_else(|| spellings[0].clone()),
            spellings,
            counts: self.counts,
            ..Topic::default()
        }
    }
}

impl Report {
    /// Adds a review's verdicts to its group and its period.
    fn count(&mut self, review: &Review, date: Option<NaiveDate>) {
        let period = self
            .period
            .zip(date)
            .map(|(period, date)| place(&self.periods, &period.name(date)));
        for (aspect, polarity) in review.verdicts() {
            let topic = &mut self.aspects[aspect];
            for (index, slices, own) in [
                (review.group, &mut self.groups, &mut topic.groups),
                (period, &mut self.periods, &mut topic.periods),
            ] {
                if let Some(index) = index {
                    slices[index].counts.add(polarity);
                    own.entry(index).or_default().add(polarity);
                }
            }
        }
    }
}

fn place(periods: &[Slice], name: &str) -> usize {
    periods.partition_point(|period| *period.name < *name)
}

fn timeline(
    dates: &BTreeMap<[Option<NaiveDate>; 2], u64>,
    order: usize,
    period: Option<Period>,
) -> (Option<Period>, Vec<Slice>) {
    let days = || {
        dates
            .iter()
            .filter_map(|(reading, &reviews)| Some((reading[order]?, reviews)))
    };
    let Some(((first, _), (last, _))) = days().min().zip(days().max()) else {
        return (None, Vec::new());
    };
    let period = period.unwrap_or_else(|| Period::suiting(first, last));
    let mut periods: Vec<_> = period
        .names(first, last)
        .into_iter()
        .map(|name| Slice {
            name,
            ..Slice::default()
        })
        .collect();
    for (day, reviews) in days() {
        let index = place(&periods, &period.name(day));
        periods[index].reviews += reviews;
    }
    (Some(period), periods)
}

/// The items in order, and for each old index its new one.
fn sorted<T, K: Ord>(items: Vec<T>, key: impl Fn(&T) -> K) -> (Vec<T>, Vec<usize>) {
    let mut numbered: Vec<_> = items.into_iter().enumerate().collect();
    numbered.sort_by_cached_key(|(_, item)| key(item));
    let mut places = vec![0; numbered.len()];
    for (place, &(index, _)) in numbered.iter().enumerate() {
        places[index] = place;
    }
    (numbered.into_iter().map(|(_, item)| item).collect(), places)
}
