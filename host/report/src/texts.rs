//! Where the reviews' texts wait until they are quoted: in a temporary file, or else in memory.

use std::io::{self, BufWriter, Read, Seek, SeekFrom, Write};
use std::ops::Range;
use std::sync::{Mutex, PoisonError};

use crate::error::explained;

const NO_ROOM: &str = "cannot keep the reviews in a temporary file";

#[cfg(feature = "temporary-files")]
type Store = std::fs::File;
#[cfg(not(feature = "temporary-files"))]
type Store = std::io::Cursor<Vec<u8>>;

/// Where a text lies.
#[derive(Clone, Copy, Default)]
pub struct Place {
    start: u64,
    pub len: u32,
}

pub struct TextWriter {
    store: BufWriter<Store>,
    written: u64,
}

impl TextWriter {
    pub fn new() -> io::Result<Self> {
        #[cfg(feature = "temporary-files")]
        let store = tempfile::tempfile().map_err(explained(NO_ROOM))?;
        #[cfg(not(feature = "temporary-files"))]
        let store = Store::default();
        Ok(Self {
            store: BufWriter::with_capacity(1 << 16, store),
            written: 0,
        })
    }

    pub fn push(&mut self, text: &str) -> io::Result<Place> {
        let place = Place {
            start: self.written,
            len: text.len().try_into().map_err(io::Error::other)?,
        };
        self.store
            .write_all(text.as_bytes())
            .map_err(explained(NO_ROOM))?;
        self.written += u64::from(place.len);
        Ok(place)
    }

    pub fn finish(self) -> io::Result<Texts> {
        let store = self.store.into_inner().map_err(io::Error::from);
        Ok(Texts(Mutex::new(store.map_err(explained(NO_ROOM))?)))
    }
}

pub struct Texts(Mutex<Store>);

impl Texts {
    pub fn whole(&self, place: Place) -> io::Result<String> {
        self.part(place, 0..place.len)
    }

    pub fn part(&self, place: Place, bytes: Range<u32>) -> io::Result<String> {
        let mut store = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let mut text = vec![0; bytes.len()];
        store.seek(SeekFrom::Start(place.start + u64::from(bytes.start)))?;
        store.read_exact(&mut text)?;
        String::from_utf8(text).map_err(io::Error::other)
    }
}
