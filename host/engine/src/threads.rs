//! Works on batches on several threads, and hands the results on in order.

use std::num::NonZero;
use std::sync::mpsc::{self, Receiver, SyncSender};
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::{io, mem, panic, thread};

/// A stream's batch is full at this much text, a few hundredths of a second's work, or at this many
/// items.
const BATCH_BYTES: usize = 16 * 1024;
const BATCH_ITEMS: usize = 512;

/// A slice is cut finer, so that a short one still keeps every thread busy.
const SHARE_BYTES: usize = 4096;

/// The results of `work` on batches of `items`, joined in order. `bytes` gives an item's amount of
/// text. `watch` runs on the caller's thread between batches, and its error ends the work.
///
/// With no number of `threads` there is one for each core.
pub fn map<'i, T: Sync, A: Send, E: From<io::Error>>(
    threads: Option<NonZero<usize>>,
    items: &'i [T],
    bytes: impl Fn(&T) -> usize,
    work: impl Fn(&'i [T]) -> Vec<A> + Sync,
    mut watch: impl FnMut() -> Result<(), E>,
) -> Result<Vec<A>, E> {
    let mut filled = 0;
    let is_last_of_share = |item: &T| {
        filled += bytes(item);
        let is_full = filled >= SHARE_BYTES;
        filled *= usize::from(!is_full);
        is_full
    };
    let shares: Vec<_> = items.split_inclusive(is_last_of_share).collect();
    if shares.len() <= 1 {
        return Ok(work(items));
    }
    let mut results = Vec::with_capacity(items.len());
    let take = |batch| {
        results.extend(batch);
        watch()
    };
    let threads = count(threads).min(shares.len());
    in_order(threads, shares.into_iter(), work, take, || ())?;
    Ok(results)
}

/// Runs `produce` on a thread of its own and `work` on batches of what it feeds, and gives each
/// result to `take`, in order. Only a few batches a thread are ever in memory.
///
/// When `take` fails this returns without `produce`, which may be waiting for input that never
/// comes. Its next [`Feed::push`] fails.
pub fn stream<T: Send + 'static, A: Send, R: Send + 'static, E: From<io::Error>>(
    threads: Option<NonZero<usize>>,
    produce: impl FnOnce(Feed<T>) -> R + Send + 'static,
    work: impl Fn(Vec<T>) -> A + Sync,
    take: impl FnMut(A) -> Result<(), E>,
) -> Result<R, E> {
    let tray = Arc::new(Tray {
        contents: Mutex::new(Contents {
            items: Vec::new(),
            bytes: 0,
            is_closed: false,
        }),
        changed: Condvar::new(),
    });
    let feed = Feed(tray.clone());
    let producer = thread::Builder::new().spawn(move || produce(feed))?;
    let batches = std::iter::from_fn(|| tray.take());
    in_order(count(threads), batches, work, take, || tray.close())?;
    Ok(producer
        .join()
        .unwrap_or_else(|panic| panic::resume_unwind(panic)))
}

fn count(threads: Option<NonZero<usize>>) -> usize {
    threads
        .or_else(|| thread::available_parallelism().ok())
        .map_or(1, NonZero::get)
}

/// `wake` must end any wait for the next batch.
fn in_order<B, A: Send, E: From<io::Error>>(
    threads: usize,
    batches: impl Iterator<Item = B> + Send,
    work: impl Fn(B) -> A + Sync,
    take: impl FnMut(A) -> Result<(), E>,
    wake: impl Fn(),
) -> Result<(), E> {
    let (places, queue) = mpsc::sync_channel(4 * threads);
    let source = Arc::new(Mutex::new((batches, places)));
    thread::scope(|scope| {
        let (_wake, queue, work) = (OnDrop(wake), queue, &work);
        for source in std::iter::repeat_n(source, threads) {
            thread::Builder::new()
                .spawn_scoped(scope, move || while work_once(&source, work).is_some() {})?;
        }
        // A place stays empty only if its thread panicked, and then so does the scope.
        let mut results = queue.into_iter().map_while(|place| place.recv().ok());
        results.try_for_each(take)
    })
}

fn work_once<B, A>(
    source: &Mutex<(impl Iterator<Item = B>, SyncSender<Receiver<A>>)>,
    work: impl Fn(B) -> A,
) -> Option<()> {
    let (sender, place) = mpsc::channel();
    // Taking a batch and queueing a place for its result happen under one lock, which keeps the order.
    let mut source = source.lock().ok()?;
    let batch = source.0.next()?;
    source.1.send(place).ok()?;
    drop(source);
    sender.send(work(batch)).ok()
}

struct OnDrop<F: Fn()>(F);

impl<F: Fn()> Drop for OnDrop<F> {
    fn drop(&mut self) {
        self.0();
    }
}

/// The next batch. A free thread takes it however little it holds, so a line that is typed is
/// answered at once, while a file gives full batches.
struct Tray<T> {
    contents: Mutex<Contents<T>>,
    changed: Condvar,
}

struct Contents<T> {
    items: Vec<T>,
    bytes: usize,
    is_closed: bool,
}

impl<T> Tray<T> {
    fn wait_while(&self, condition: impl Fn(&Contents<T>) -> bool) -> MutexGuard<'_, Contents<T>> {
        let contents = self.contents.lock().unwrap_or_else(PoisonError::into_inner);
        self.changed
            .wait_while(contents, |now| !now.is_closed && condition(now))
            .unwrap_or_else(PoisonError::into_inner)
    }

    fn take(&self) -> Option<Vec<T>> {
        let mut contents = self.wait_while(|contents| contents.items.is_empty());
        contents.bytes = 0;
        self.changed.notify_all();
        Some(mem::take(&mut contents.items)).filter(|items| !items.is_empty())
    }

    fn close(&self) {
        self.wait_while(|_| false).is_closed = true;
        self.changed.notify_all();
    }
}

/// Where a [`stream`]'s items go in. Dropping it ends the stream.
pub struct Feed<T>(Arc<Tray<T>>);

/// Nobody takes a stream's results any more.
#[derive(Debug, thiserror::Error)]
#[error("the work was stopped")]
pub struct Stopped;

impl<T> Feed<T> {
    /// Adds an item that holds this many bytes of text, once there is room.
    pub fn push(&mut self, item: T, bytes: usize) -> Result<(), Stopped> {
        let mut contents = self.0.wait_while(|contents| {
            contents.bytes >= BATCH_BYTES || contents.items.len() >= BATCH_ITEMS
        });
        if contents.is_closed {
            return Err(Stopped);
        }
        contents.bytes += bytes;
        contents.items.push(item);
        if contents.items.len() == 1 {
            self.0.changed.notify_all();
        }
        Ok(())
    }
}

impl<T> Drop for Feed<T> {
    fn drop(&mut self) {
        self.0.close();
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn results_come_in_order() {
        let numbers = Vec::from_iter(0..5000);
        let doubled = |batch: &[i32]| batch.iter().map(|number| 2 * number).collect();
        let mapped = map(
            NonZero::new(3),
            &numbers,
            |_| 100,
            doubled,
            || io::Result::Ok(()),
        );
        assert_eq!(mapped.unwrap(), doubled(&numbers));
    }

    #[test]
    fn a_failure_stops_an_endless_producer() {
        let (sender, ended) = mpsc::channel();
        let produce = move |mut feed: Feed<u8>| {
            while feed.push(0, 1).is_ok() {}
            sender.send(()).unwrap();
        };
        let outcome = stream(NonZero::new(2), produce, drop, |()| {
            Err(io::Error::other("full"))
        });
        assert_eq!(outcome.unwrap_err().to_string(), "full");
        ended.recv().unwrap();
    }
}
