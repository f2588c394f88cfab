//! Reads records on one thread, answers batches of them on several, and hands the answers on in order.

use std::mem;
use std::sync::mpsc::{self, Receiver, SyncSender};
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::thread::{self, JoinHandle};

use anyhow::{Context, ensure};
use indicatif::ProgressBar;

use crate::engine::Threads;
use crate::input::{self, Record, Sink, Tally, Wanted};

/// A batch is full at this much text, a few hundredths of a second's work, or at this many records.
const BATCH_BYTES: usize = 16 * 1024;
const BATCH_RECORDS: usize = 512;

const THREAD_FAILED: &str = "a thread failed";

/// The options of a command that answers a stream of reviews.
#[derive(clap::Args)]
pub struct Pipeline {
    #[command(flatten)]
    threads: Threads,

    #[command(flatten)]
    pub input: input::Options,
}

/// What a command does with the records.
pub trait Job: Send + Sync + 'static {
    type Answer: Send + 'static;

    /// Sees each record in order. An error makes it a bad row.
    fn check(&self, _record: &Record) -> anyhow::Result<()> {
        Ok(())
    }

    /// Runs on any thread.
    fn answer(&self, batch: Vec<Record>) -> anyhow::Result<Self::Answer>;
}

impl Pipeline {
    /// Gives the answer for each batch to `take`, in order. Only a few batches a thread are ever in
    /// memory. No thread is scoped: when `take` fails, the reader may be waiting for input that
    /// never comes.
    pub fn run<J: Job>(
        self,
        wanted: Wanted,
        progress: ProgressBar,
        job: Arc<J>,
        mut take: impl FnMut(J::Answer) -> anyhow::Result<()>,
    ) -> anyhow::Result<Tally> {
        let threads = self.threads.count();
        let (places, queue) = mpsc::sync_channel(4 * threads);
        let tray = Arc::new(Tray::default());
        let mut filler = Filler {
            tray: tray.clone(),
            job: job.clone(),
        };
        let bar = progress.clone();
        let reader = spawn(move || {
            let mut tally = Tally::new(self.input.quiet, bar.clone());
            (
                self.input.read(&wanted, &bar, &mut tally, &mut filler),
                tally,
            )
        })?;
        for places in std::iter::repeat_n(Arc::new(Mutex::new(places)), threads) {
            let (tray, job) = (tray.clone(), job.clone());
            spawn(move || while answer_one_batch(&tray, &places, &*job).is_some() {})?;
        }
        let taken = queue
            .into_iter()
            .try_for_each(|place| take(place.recv().context(THREAD_FAILED)??));
        progress.finish_and_clear();
        taken?;
        let (outcome, mut tally) = reader.join().ok().context(THREAD_FAILED)?;
        ensure!(tray.lock().records.is_empty(), THREAD_FAILED);
        outcome.inspect_err(|_| tally.print_notes())?;
        Ok(tally)
    }
}

fn spawn<T: Send + 'static>(
    work: impl FnOnce() -> T + Send + 'static,
) -> anyhow::Result<JoinHandle<T>> {
    thread::Builder::new()
        .spawn(work)
        .context("cannot start a thread")
}

type Places<T> = Mutex<SyncSender<Receiver<anyhow::Result<T>>>>;

fn answer_one_batch<J: Job>(tray: &Tray, places: &Places<J::Answer>, job: &J) -> Option<()> {
    let (sender, place) = mpsc::channel();
    // Taking a batch and queueing a place for its answer happen under one lock, which keeps the order.
    let places = places.lock().ok()?;
    let batch = tray.take()?;
    places.send(place).ok()?;
    drop(places);
    sender.send(job.answer(batch)).ok()
}

/// The next batch. A free thread takes it however little it holds, so a line that is typed is
/// answered at once, while a file gives full batches.
#[derive(Default)]
struct Tray {
    contents: Mutex<Contents>,
    changed: Condvar,
}

#[derive(Default)]
struct Contents {
    records: Vec<Record>,
    bytes: usize,
    is_last: bool,
}

impl Tray {
    fn lock(&self) -> MutexGuard<'_, Contents> {
        self.contents.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn wait_while(&self, condition: impl Fn(&mut Contents) -> bool) -> MutexGuard<'_, Contents> {
        self.changed
            .wait_while(self.lock(), condition)
            .unwrap_or_else(PoisonError::into_inner)
    }

    fn take(&self) -> Option<Vec<Record>> {
        let mut contents =
            self.wait_while(|contents| contents.records.is_empty() && !contents.is_last);
        contents.bytes = 0;
        self.changed.notify_all();
        Some(mem::take(&mut contents.records)).filter(|records| !records.is_empty())
    }
}

/// The reader's side of the tray.
struct Filler<J> {
    tray: Arc<Tray>,
    job: Arc<J>,
}

impl<J: Job> Sink for Filler<J> {
    fn check(&mut self, record: &Record) -> anyhow::Result<()> {
        self.job.check(record)
    }

    fn take(&mut self, record: Record) -> anyhow::Result<()> {
        let mut contents = self.tray.wait_while(|contents| {
            contents.bytes >= BATCH_BYTES || contents.records.len() >= BATCH_RECORDS
        });
        let beside = record
            .values
            .iter()
            .map(|value| input::cell_text(value).len());
        contents.bytes += record.text.len() + beside.sum::<usize>();
        contents.records.push(record);
        if contents.records.len() == 1 {
            self.tray.changed.notify_all();
        }
        Ok(())
    }
}

impl<J> Drop for Filler<J> {
    fn drop(&mut self) {
        self.tray.lock().is_last = true;
        self.tray.changed.notify_all();
    }
}
