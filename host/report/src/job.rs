//! From a request and some files to a report.

use std::collections::VecDeque;
use std::io::Read;

use tagtone_exports::wording::grouped;
use tagtone_exports::{Reader, Summary};

use crate::collector::Collector;
use crate::rows::{Row, Rows};
use crate::{Analysed, Batch, Error, Languages, Report, Request};

/// A browser has 4 GB at most, and holds the texts several times over while the report is made.
const MOST_HELD_REVIEWS: usize = 500_000;
const MOST_HELD_MEGABYTES: usize = 150;

/// A batch is full at this much text, some tenths of a second's work, or at this many reviews.
const BATCH_BYTES: usize = 16 << 10;
const BATCH_REVIEWS: usize = 512;

/// One report in the making.
///
/// With threads, `run` does it all. Without, [`read`](Self::read) each file, have any worker analyse
/// each [batch](Self::next_batch), [`collect`](Self::collect) those in any order, and
/// [`finish`](Self::finish).
pub struct Job {
    request: Request,
    reader: Reader,
    held: VecDeque<Row>,
    held_bytes: usize,
    collector: Collector,
}

impl Job {
    /// One that has read only the user's rules.
    pub fn new(request: Request) -> Result<Self, Error> {
        Ok(Self {
            reader: Reader::new(request.options()),
            held: VecDeque::new(),
            held_bytes: 0,
            collector: Collector::new(&request)?,
            request,
        })
    }

    /// Streams files of any length through this many threads, or else every core. `watch` runs on
    /// the caller's thread between batches, and its error ends the job.
    #[cfg(feature = "threads")]
    pub fn run<E: From<std::io::Error> + From<Error> + Send + 'static>(
        mut self,
        files: impl crate::Files<E>,
        router: &tagtone_engine::Router,
        threads: Option<std::num::NonZero<usize>>,
        mut watch: impl FnMut() -> Result<(), E>,
    ) -> Result<Report, E> {
        let work = |rows| Batch::new(rows, &self.request).analyze(router);
        let take = |reviews| {
            watch()?;
            Ok(self.collector.add(reviews)?)
        };
        let summary = crate::stream(self.reader, files, None, threads, work, take)?;
        Ok(self.collector.finish(self.request, summary)?)
    }

    /// Reads one more file into memory, up to 500,000 reviews and 150 MB of text in all.
    pub fn read(&mut self, name: &str, source: impl Read) -> Result<(), Error> {
        let mut rows = Rows::new(None, |row: Row| {
            self.held_bytes += row.0.size();
            if self.held.len() == MOST_HELD_REVIEWS
                || self.held_bytes > MOST_HELD_MEGABYTES * 1_000_000
            {
                let most = grouped(MOST_HELD_REVIEWS as u64);
                let limit = format!("over {most} reviews or {MOST_HELD_MEGABYTES} MB of text");
                return Err(format!("{limit}; the tagtone command reads more").into());
            }
            self.held.push_back(row);
            Ok(())
        });
        Ok(self.reader.read(name, source, &mut rows)?)
    }

    /// What reading has found. It fails as [`finish`](Self::finish) would, before the slow work.
    pub fn summary(&self) -> Result<Summary, Error> {
        Ok(self.reader.finish()?)
    }

    /// The next of the reviews that were read, while there are any.
    pub fn next_batch(&mut self) -> Option<Batch> {
        let mut bytes = 0;
        let fitting = self
            .held
            .iter()
            .take(BATCH_REVIEWS)
            .take_while(|(record, _)| {
                bytes += record.text.len();
                bytes - record.text.len() < BATCH_BYTES
            });
        let count = fitting.count();
        (count > 0).then(|| Batch::new(self.held.drain(..count).collect(), &self.request))
    }

    /// Takes what a batch gave.
    pub fn collect(&mut self, reviews: Vec<Analysed>) -> Result<(), Error> {
        Ok(self.collector.add(reviews)?)
    }

    /// How many of the reviews collected so far are in each language.
    pub fn languages(&self) -> &Languages {
        &self.collector.languages
    }

    /// The report, once every batch is back.
    pub fn finish(self) -> Result<Report, Error> {
        self.collector.finish(self.request, self.reader.finish()?)
    }
}
