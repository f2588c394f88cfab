//! Joins the reader of exports to the engine's threads.

use indicatif::{ProgressBar, ProgressStyle};
use tagtone_engine::threads::{self, Feed};
use tagtone_exports::wording::grouped;
use tagtone_exports::{Note, Options, Record, Sink, SinkError, Summary};

use tagtone_report::{Row, Rows};

use crate::messages::Messages;
use crate::options::{Input, STANDARD_INPUT, Threads};

/// The options of a command that answers a stream of reviews.
#[derive(clap::Args)]
pub struct Pipeline {
    #[command(flatten)]
    threads: Threads,

    #[command(flatten)]
    pub input: Input,
}

impl Pipeline {
    /// `check` sees each record in order, and its error makes a bad row. `answer` runs on any
    /// thread, and `take` gets its results in order.
    pub fn run<A: Send>(
        self,
        options: Options,
        progress: ProgressBar,
        check: impl FnMut(&Record) -> anyhow::Result<()> + Send + 'static,
        answer: impl Fn(Vec<Row>) -> A + Sync,
        take: impl FnMut(A) -> anyhow::Result<()>,
    ) -> anyhow::Result<(Summary, Messages)> {
        let (input, bar) = (self.input, progress.clone());
        let read = move |feed| {
            let mut filler = Filler {
                feed,
                check,
                messages: Messages::new(input.quiet, bar.clone()),
                progress: bar.clone(),
                records: 0,
                rows: Rows::default(),
            };
            let summary = input.read(options, &bar, &mut filler);
            // It fails only if the work has stopped, and that has an error of its own.
            filler
                .feed
                .push_all(filler.rows.end(), |row| row.0.size())
                .ok();
            (summary, filler.messages)
        };
        let streamed = threads::stream(self.threads.count(), read, answer, take);
        progress.finish_and_clear();
        let (summary, mut messages) = streamed?;
        Ok((summary.inspect_err(|_| messages.print())?, messages))
    }
}

struct Filler<C> {
    feed: Feed<Row>,
    rows: Rows,
    check: C,
    messages: Messages,
    progress: ProgressBar,
    records: u64,
}

impl<C: FnMut(&Record) -> anyhow::Result<()>> Sink for Filler<C> {
    fn check(&mut self, record: &Record) -> Result<(), SinkError> {
        Ok((self.check)(record)?)
    }

    fn take(&mut self, record: Record) -> Result<(), SinkError> {
        self.records += 1;
        if self.records.is_multiple_of(200) {
            self.progress.set_message(grouped(self.records));
        }
        // Whoever writes to a pipe may be waiting for this answer before the next line.
        let is_urgent = &*record.file == STANDARD_INPUT;
        Ok(self
            .feed
            .push_all(self.rows.add(record, is_urgent), |row| row.0.size())?)
    }

    fn note(&mut self, note: &Note) {
        self.messages.hear(note);
    }

    fn read_whole(&mut self) {
        let style = ProgressStyle::with_template("{spinner} {msg} reviews read");
        self.progress
            .set_style(style.expect("the template is valid"));
    }
}
