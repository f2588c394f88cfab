//! Writes a command's answers as they come.

use std::path::PathBuf;

use anyhow::Context;
use tagtone_engine::Analysis;
use tagtone_engine::language::Language;
use tagtone_exports::{Options, Reader, Record};
use tagtone_report::{Languages, Row};

use crate::options::{Input, STANDARD_INPUT, Threads};
use crate::output::Destination;

const CANNOT_WRITE: &str = "cannot write the answers";

/// The options of a command that writes something for each review.
#[derive(clap::Args)]
pub struct Printing {
    /// Write to this file, which is replaced only if the run succeeds.
    #[arg(short, long, value_name = "FILE")]
    pub output: Option<PathBuf>,

    /// Leave <br>, &amp; and the like in the text that is printed. They are still never aspects.
    #[arg(long)]
    pub keep_markup: bool,

    #[command(flatten)]
    threads: Threads,

    #[command(flatten)]
    pub input: Input,

    #[command(flatten)]
    pub reading: Options,
}

/// What to write for a batch, and each review's language with whether a model reads it.
pub struct Printed(Vec<u8>, Vec<(Language, bool)>);

impl Printed {
    pub fn new(bytes: Vec<u8>, found: &[Analysis<'_>]) -> Self {
        Self(
            bytes,
            Vec::from_iter(found.iter().map(|found| (found.language, found.is_read))),
        )
    }
}

impl Printing {
    /// `check` sees each record in order, and its error makes a bad row. `heading` is asked for once
    /// it has seen the first, if there is one. `answer` runs on any thread.
    pub fn run(
        self,
        check: impl FnMut(&Record) -> anyhow::Result<()> + Send + 'static,
        heading: impl FnOnce() -> anyhow::Result<Vec<u8>>,
        answer: impl Fn(&[Row]) -> anyhow::Result<Printed> + Sync,
    ) -> anyhow::Result<()> {
        let mut destination = Destination::open(self.output.as_deref(), &self.input.paths())?;
        let messages = self.input.messages(!destination.is_terminal());
        let (mut heading, mut languages) = (Some(heading), Languages::default());
        let mut write = |bytes: &[u8]| {
            let heading = heading.take().map(|heading| heading()).transpose()?;
            destination
                .write(&heading.unwrap_or_default())
                .and_then(|()| destination.write(bytes))
                .context(CANNOT_WRITE)
        };
        let work = |mut rows: Vec<Row>| {
            tagtone_report::clean(&mut rows, self.keep_markup);
            answer(&rows)
        };
        let take = |printed: anyhow::Result<Printed>| {
            let Printed(bytes, found) = printed?;
            (found.into_iter()).for_each(|(language, is_read)| languages.add(language, is_read));
            write(&bytes)
        };
        let files = self.input.open(&self.reading, &messages, check)?;
        let (reader, threads) = (Reader::new(self.reading), self.threads.count());
        let streamed =
            tagtone_report::stream(reader, files, Some(STANDARD_INPUT), threads, work, take);
        let summary = messages.after(streamed)?;
        write(&[])?;
        destination.finish().context(CANNOT_WRITE)?;
        messages.finish(&summary, &languages, !self.input.files.is_empty());
        Ok(())
    }
}
