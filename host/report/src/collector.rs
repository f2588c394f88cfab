//! Counts aspects as the reviews go by. The reviews themselves wait elsewhere until the
//! ranking is known, so memory grows only with the number of different aspects and groups.

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashMap};

use anyhow::ensure;
use chrono::NaiveDate;
use tagtone_exports::Summary;
use tagtone_exports::dates::{Calendar, Reading};
use unicode_normalization::UnicodeNormalization;

use crate::quotes::{self, Picker};
use crate::review::{Mention, Review};
use crate::spelling::tidy;
use crate::waiting::Waiting;
use crate::{Analysed, Counts, Merges, Period, Report, Slice, Topic};

/// What a report is to show.
#[derive(Default)]
pub struct Setup {
    /// The page's title.
    pub title: String,
    /// The user's own names for aspects.
    pub merges: Merges,
    /// The name of the column that the records' groups come from.
    pub by: Option<String>,
    /// The trend's steps. With none they suit the dates.
    pub period: Option<Period>,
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

/// Takes analysed reviews in order, and makes the report.
pub struct Collector {
    setup: Setup,
    aspects: Register<Spelled>,
    groups: Register<Slice>,
    /// The reviews on each date, as far as it is known.
    dates: BTreeMap<Reading, u64>,
    not_english: u64,
    sizes: quotes::Sizes,
    waiting: Waiting,
}

impl Collector {
    /// One that has seen no review yet.
    pub fn new(setup: Setup) -> anyhow::Result<Self> {
        Ok(Self {
            setup,
            aspects: Register::default(),
            groups: Register::default(),
            dates: BTreeMap::new(),
            not_english: 0,
            sizes: quotes::Sizes::default(),
            waiting: Waiting::new()?,
        })
    }

    /// Counts the next review.
    pub fn add(&mut self, analysed: Analysed) -> anyhow::Result<()> {
        let Analysed {
            record,
            looks_foreign,
            aspects,
        } = analysed;
        self.not_english += u64::from(looks_foreign);
        if let Some(reading) = record.date {
            *self.dates.entry(reading).or_default() += 1;
        }
        let group = record.group.map(|cell| self.add_to_group(&cell));
        if aspects.is_empty() {
            return Ok(());
        }
        let review = Review {
            mentions: aspects
                .iter()
                .map(|&aspect| self.mention(&record.text, aspect))
                .collect(),
            file: Some(record.file),
            row: record.row,
            text: record.text,
            group,
            date: record.date,
        };
        for (aspect, polarity) in review.verdicts() {
            self.aspects.items[aspect].counts.add(polarity);
        }
        self.sizes.add(&review);
        self.waiting.push(&review)
    }

    fn add_to_group(&mut self, cell: &str) -> usize {
        let name = match cell.split_whitespace().collect::<Vec<_>>().join(" ") {
            name if name.is_empty() => "(blank)".into(),
            name => name,
        };
        let key = name.nfkc().collect::<String>().to_lowercase();
        // "Harbour." is "Harbour", but "v1.5" is not "v15", and "..." stays a name.
        let key = match key.trim_end_matches(['.', ',', ';', ':', '!', ' ']) {
            "" => key,
            trimmed => trimmed.into(),
        };
        let index = self.groups.index(key, || Slice {
            name,
            ..Slice::default()
        });
        self.groups.items[index].reviews += 1;
        index
    }

    fn mention(&mut self, text: &str, (start, end, polarity): (usize, usize, usize)) -> Mention {
        let spelling = tidy(&text[start..end]);
        let (key, name) = self.setup.merges.resolve(&spelling);
        let index = self.aspects.index(key, || Spelled {
            given_name: name.map(String::from),
            ..Spelled::default()
        });
        *self.aspects.items[index].uses.entry(spelling).or_default() += 1;
        Mention {
            start,
            end,
            aspect: index,
            polarity,
        }
    }

    /// The report, given what reading the records found.
    pub fn finish(self, summary: &Summary) -> anyhow::Result<Report> {
        ensure!(summary.reviews > 0, "there are no reviews to report on");
        let (period, periods) = timeline(&self.dates, summary.calendar, self.setup.period);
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
            reviews: summary.reviews,
            not_english: self.not_english,
            skipped: summary.skipped,
            aspects,
            by: self.setup.by,
            groups,
            period,
            periods,
            quotes: Vec::new(),
            sampled: false,
        };

        for review in self.waiting.into_reviews()? {
            let mut review = review?;
            review.file = review.file.filter(|_| summary.files.len() > 1);
            let date = review.date.and_then(|date| summary.calendar.day(date));
            review.group = review.group.map(|group| group_places[group]);
            for mention in &mut review.mentions {
                mention.aspect = aspect_places[mention.aspect];
            }
            report.count(&review, date);
            let group = review.group.map(|group| &*report.groups[group].name);
            report.quotes.extend(picker.pick(&review, group, date));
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
    dates: &BTreeMap<Reading, u64>,
    calendar: Calendar,
    period: Option<Period>,
) -> (Option<Period>, Vec<Slice>) {
    let days = || {
        dates
            .iter()
            .filter_map(|(&reading, &reviews)| Some((calendar.day(reading)?, reviews)))
    };
    let Some(((first, _), (last, _))) = days().min().zip(days().max()) else {
        return (None, Vec::new());
    };
    let period = period.unwrap_or_else(|| Period::suiting(first, last).max(calendar.grain.into()));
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
