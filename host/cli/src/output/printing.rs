//! Writes a job's answers as they come.

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::Context;

use super::Destination;
use crate::input::Wanted;
use crate::pipeline::{Job, Pipeline};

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
    /// `heading` is asked for once the job has seen the first record, if there is one.
    pub fn run<J: Job<Answer = Vec<u8>>>(
        self,
        wanted: Wanted,
        job: J,
        heading: impl Fn(&J) -> anyhow::Result<Vec<u8>>,
    ) -> anyhow::Result<()> {
        let input = &self.pipeline.input;
        let mut destination = Destination::open(self.output.as_deref(), &input.files)?;
        let progress = input.progress(!destination.is_terminal());
        let reads_files = !input.files.is_empty();
        let job = Arc::new(job);
        let mut heading = Some(heading);
        let mut write = |bytes: Vec<u8>| {
            let heading = heading.take().map(|heading| heading(&job)).transpose()?;
            destination
                .write(&heading.unwrap_or_default())
                .and_then(|()| destination.write(&bytes))
                .context(CANNOT_WRITE)
        };
        let mut tally = self
            .pipeline
            .run(wanted, progress, job.clone(), &mut write)?;
        write(Vec::new())?;
        destination.finish().context(CANNOT_WRITE)?;
        tally.print_summary(reads_files);
        Ok(())
    }
}
