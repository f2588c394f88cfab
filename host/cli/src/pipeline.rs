//! Answers batches of records on several threads, and writes the answers in order.

use std::io::Write;
use std::path::PathBuf;
use std::sync::mpsc::{self, Receiver, SyncSender};
use std::sync::{Arc, Mutex};
use std::thread;

use anyhow::Context;

use crate::engine::Threads;
use crate::input::{Reader, Record, Sources};
use crate::output::Destination;

const CANNOT_WRITE: &str = "cannot write the answers";

type Answer = anyhow::Result<Vec<u8>>;

/// Taking a batch and queueing a place for its answer happen under one lock, which keeps the order.
struct Intake {
    reader: Reader,
    places: SyncSender<Receiver<Answer>>,
}

/// The options of a command that answers a stream of reviews.
#[derive(clap::Args)]
pub struct Pipeline {
    #[command(flatten)]
    pub sources: Sources,

    /// Write to this file, which is replaced only if the run succeeds.
    #[arg(short, long, value_name = "FILE")]
    pub output: Option<PathBuf>,

    #[command(flatten)]
    threads: Threads,
}

impl Pipeline {
    /// Writes `heading`, then `answer`'s bytes for each batch.
    pub fn run(
        self,
        heading: &str,
        answer: impl Fn(&[Record]) -> Answer + Send + Sync + 'static,
    ) -> anyhow::Result<()> {
        let mut destination = Destination::open(self.output.as_deref(), &self.sources.files)?;
        let progress = destination.progress(self.sources.total_bytes());
        let reader = self.sources.open(progress.clone())?;
        destination
            .writer()
            .write_all(heading.as_bytes())
            .context(CANNOT_WRITE)?;
        let outcome = stream(reader, self.threads.count(), destination.writer(), answer);
        progress.finish_and_clear();
        outcome?;
        destination.finish().context(CANNOT_WRITE)
    }
}

/// Only a few batches a thread are ever in memory, since the queue is bounded.
fn stream(
    reader: Reader,
    threads: usize,
    out: &mut dyn Write,
    answer: impl Fn(&[Record]) -> Answer + Send + Sync + 'static,
) -> anyhow::Result<()> {
    let (places, queue) = mpsc::sync_channel(2 * threads);
    let shared = Arc::new((Mutex::new(Intake { reader, places }), answer));
    let mut workers = Vec::new();
    for shared in std::iter::repeat_n(shared, threads) {
        // Not scoped: when writing fails, a worker may be waiting for input that never comes.
        let work = move || while answer_one_batch(&shared.0, &shared.1).is_some() {};
        workers.push(
            thread::Builder::new()
                .spawn(work)
                .context("cannot start a thread")?,
        );
    }
    for place in queue {
        let bytes = place.recv().context("a thread failed")??;
        out.write_all(&bytes)
            .and_then(|()| out.flush())
            .context(CANNOT_WRITE)?;
    }
    workers
        .into_iter()
        .try_for_each(|worker| worker.join().ok().context("a thread failed"))
}

fn answer_one_batch(intake: &Mutex<Intake>, answer: impl Fn(&[Record]) -> Answer) -> Option<()> {
    let (sender, place) = mpsc::channel();
    let batch = {
        let mut intake = intake.lock().ok()?;
        let batch = intake.reader.next()?;
        intake.places.send(place).ok()?;
        batch
    };
    sender.send(batch.and_then(|batch| answer(&batch))).ok()
}
