//! Joins the reader to the engine's threads, so that memory does not grow with a file.

use std::io;
use std::num::NonZero;

use tagtone_engine::threads::{self, Feed};
use tagtone_exports::{Reader, Sink, Summary};

use crate::rows::{Row, Rows};

/// Reads a front end's files, each by one call of the reader. It runs on a thread of its own.
pub trait Files<E>: FnOnce(&mut Reader, &mut dyn Sink) -> Result<(), E> + Send + 'static {}

impl<E, F: FnOnce(&mut Reader, &mut dyn Sink) -> Result<(), E> + Send + 'static> Files<E> for F {}

/// Has `work` answer batches of the files' rows on any thread, and gives `take` the results in order.
/// The rows of the file that is `awaited`, as a pipe's writer does, are never held back.
pub fn stream<A: Send, E: From<io::Error> + From<crate::Error> + Send + 'static>(
    mut reader: Reader,
    files: impl Files<E>,
    awaited: Option<&'static str>,
    threads: Option<NonZero<usize>>,
    work: impl Fn(Vec<Row>) -> A + Sync,
    take: impl FnMut(A) -> Result<(), E>,
) -> Result<Summary, E> {
    let read = move |mut feed: Feed<Row>| {
        let mut rows = Rows::new(awaited, |row: Row| {
            let bytes = row.0.size();
            Ok(feed.push(row, bytes)?)
        });
        files(&mut reader, &mut rows)?;
        Ok(reader.finish().map_err(crate::Error::from)?)
    };
    threads::stream(threads, read, work, take)?
}
