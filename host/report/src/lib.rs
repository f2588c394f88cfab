//! From every review's aspects to a ranked answer. It opens no file of the user's and prints nothing.
//!
//! ```
//! use tagtone_engine::{Model, Settings};
//! use tagtone_exports::{Options, Reader};
//! use tagtone_report::{Collector, Criteria, Format, Setup, analyze};
//!
//! let model = Model::open("../../models/small.tagtone", Settings::default())?;
//! let (mut reader, mut records) = (Reader::new(Options::default()), Vec::new());
//! reader.read("reviews.csv", "review\nThe pizza is great.".as_bytes(), &mut records)?;
//!
//! let mut collector = Collector::new(Setup::default())?;
//! for analysed in analyze(&model, records, Criteria::default()) {
//!     collector.add(analysed)?;
//! }
//! let report = collector.finish(&reader.finish()?)?;
//! assert!(String::from_utf8(Format::Csv.write(&report)?)?.contains("pizza,1,1,0"));
//! # Ok::<(), anyhow::Error>(())
//! ```

mod analysis;
mod collector;
mod counts;
mod page;
mod periods;
mod quotes;
mod review;
mod spelling;
mod table;
mod terminal;
mod waiting;

use std::collections::BTreeMap;

use tagtone_exports::wording::shortened;

pub use analysis::{Analysed, Criteria, analyze};
pub use collector::{Collector, Setup};
use counts::Counts;
pub use periods::Period;
use quotes::Quote;
pub use spelling::Merges;
pub use terminal::terminal;

/// How a report is written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    /// A page that works offline.
    Html,
    /// A row for each aspect.
    Csv,
    /// The same table as one object.
    Json,
}

impl Format {
    /// The report in this format.
    pub fn write(self, report: &Report) -> anyhow::Result<Vec<u8>> {
        match self {
            Self::Html => page::html(report),
            Self::Csv => table::csv(report),
            Self::Json => table::json(report),
        }
    }
}

/// What all the reviews say.
pub struct Report {
    title: String,
    reviews: u64,
    not_english: u64,
    skipped: u64,
    /// The most mentioned first.
    aspects: Vec<Topic>,
    /// The column that `groups` come from.
    by: Option<String>,
    /// The largest first.
    groups: Vec<Slice>,
    period: Option<Period>,
    /// In order, with no gaps.
    periods: Vec<Slice>,
    quotes: Vec<Quote>,
    /// Whether `quotes` leave some out.
    sampled: bool,
}

/// One aspect, in all its spellings.
#[derive(Default)]
struct Topic {
    name: String,
    /// The commonest first.
    spellings: Vec<String>,
    counts: Counts,
    /// By index into the report's groups, and its periods.
    groups: BTreeMap<usize, Counts>,
    periods: BTreeMap<usize, Counts>,
}

/// The reviews of one group or period.
#[derive(Default)]
struct Slice {
    name: String,
    reviews: u64,
    /// Over all aspects.
    counts: Counts,
}

/// The indices of the `most` praised and of the `most` faulted. A short list is not filled up with
/// aspects of which hardly anyone says so.
fn extremes(counts: &[(usize, Counts)], most: usize) -> [Vec<usize>; 2] {
    [(0, Counts::praise as fn(Counts) -> f64), (1, Counts::fault)].map(|(polarity, score)| {
        let mut ranked: Vec<_> = counts
            .iter()
            .filter(|(_, counts)| 6 * counts.0[polarity] >= counts.mentions())
            .collect();
        ranked.sort_by(|a, b| score(b.1).total_cmp(&score(a.1)));
        ranked
            .into_iter()
            .take(most)
            .map(|&(index, _)| index)
            .collect()
    })
}

impl Report {
    /// How many reviews are plainly not in English.
    pub fn not_english(&self) -> u64 {
        self.not_english
    }

    /// The most praised aspects and the most faulted, among the first `among`.
    fn extremes(&self, among: usize, most: usize) -> [Vec<usize>; 2] {
        let counts = self.aspects.iter().take(among).map(|topic| topic.counts);
        extremes(&Vec::from_iter(counts.enumerate()), most)
    }

    /// The same for each of the first `groups` groups.
    fn extremes_by_group(&self, groups: usize, among: usize, most: usize) -> Vec<[Vec<usize>; 2]> {
        let of_group = |group| {
            let topics = self.aspects.iter().take(among).enumerate();
            let counts =
                topics.filter_map(|(index, topic)| Some((index, *topic.groups.get(&group)?)));
            extremes(&Vec::from_iter(counts), most)
        };
        (0..groups.min(self.groups.len())).map(of_group).collect()
    }
}
