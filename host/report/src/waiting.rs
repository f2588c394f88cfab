//! Where reviews wait until the ranking is known: in a temporary file, or else in memory.

use std::io::{BufRead, BufReader, BufWriter, Seek, Write};

use anyhow::Context;

use crate::review::Review;

const NO_ROOM: &str = "cannot keep the reviews in a temporary file";

#[cfg(feature = "temporary-files")]
type Store = std::fs::File;
#[cfg(not(feature = "temporary-files"))]
type Store = std::io::Cursor<Vec<u8>>;

pub(crate) struct Waiting(BufWriter<Store>);

impl Waiting {
    pub(crate) fn new() -> anyhow::Result<Self> {
        #[cfg(feature = "temporary-files")]
        let store = tempfile::tempfile().context(NO_ROOM)?;
        #[cfg(not(feature = "temporary-files"))]
        let store = Store::default();
        Ok(Self(BufWriter::new(store)))
    }

    pub(crate) fn push(&mut self, review: &Review) -> anyhow::Result<()> {
        serde_json::to_writer(&mut self.0, review).context(NO_ROOM)?;
        writeln!(self.0).context(NO_ROOM)
    }

    pub(crate) fn into_reviews(
        self,
    ) -> anyhow::Result<impl Iterator<Item = anyhow::Result<Review>>> {
        let mut store = self.0.into_inner().context(NO_ROOM)?;
        store.rewind()?;
        Ok(BufReader::new(store)
            .lines()
            .map(|line| Ok(serde_json::from_str(&line?)?)))
    }
}
