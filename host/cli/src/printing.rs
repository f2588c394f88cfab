//! Writes a command's answers as they come.

use std::path::PathBuf;

use anyhow::Context;
use tagtone_engine::{Router, markup};
use tagtone_exports::{Options, Record};
use tagtone_report::{Languages, Row};

use crate::output::Destination;
use crate::pipeline::Pipeline;

const CANNOT_WRITE: &str = "cannot write the answers";

/// The options of a command that writes something for each review.
#[derive(clap::Args)]
pub struct Printing {
    /// Write to this file, which is replaced only if the run succeeds.
    #[arg(short, long, value_name = "FILE")]
    pub output: Option<PathBuf>,

    #[command(flatten)]
    pub pipeline: Pipeline,
}

impl Printing {
    /// As [`Pipeline::run`], on records without their markup, each with its own language. `heading` is asked for once `check` has
    /// seen the first record, if there is one.
    pub fn run(
        self,
        router: &Router,
        options: Options,
        check: impl FnMut(&Record) -> anyhow::Result<()> + Send + 'static,
        heading: impl FnOnce() -> anyhow::Result<Vec<u8>>,
        answer: impl Fn(&[Row]) -> anyhow::Result<Vec<u8>> + Sync,
    ) -> anyhow::Result<()> {
        let input = &self.pipeline.input;
        let mut destination = Destination::open(self.output.as_deref(), &input.paths())?;
        let progress = input.progress(!destination.is_terminal());
        let (reads_files, keep_markup) = (!input.files.is_empty(), input.keep_markup);
        let mut heading = Some(heading);
        let mut write = |bytes: Vec<u8>| {
            let heading = heading.take().map(|heading| heading()).transpose()?;
            destination
                .write(&heading.unwrap_or_default())
                .and_then(|()| destination.write(&bytes))
                .context(CANNOT_WRITE)
        };
        let answer = |mut batch: Vec<Row>| {
            for (record, language) in &mut batch {
                if !keep_markup {
                    record.text = markup::clean(&record.text).into_owned();
                }
                *language = router.language(&record.text, *language);
            }
            let languages = Vec::from_iter(batch.iter().map(|&(_, language)| language));
            (languages, answer(&batch))
        };
        let mut languages = Languages::default();
        let take = |(found, bytes): (Vec<_>, anyhow::Result<_>)| {
            for language in found {
                languages.add(language, router.reads(language));
            }
            write(bytes?)
        };
        let (summary, messages) = self.pipeline.run(options, progress, check, answer, take)?;
        write(Vec::new())?;
        destination.finish().context(CANNOT_WRITE)?;
        messages.finish(&summary, &languages, reads_files);
        Ok(())
    }
}
