//! The first records of a file, from which its layout is worked out.

use std::iter::Peekable;

const RECORDS: usize = 200;
const BYTES: usize = 4_000_000;

pub struct Sample<T> {
    pub items: Vec<T>,
    bytes: usize,
}

impl<T> Sample<T> {
    pub fn new() -> Self {
        Self {
            items: Vec::new(),
            bytes: 0,
        }
    }

    /// Stops before an error, which is left to be met in its turn.
    pub fn of(
        items: &mut Peekable<impl Iterator<Item = anyhow::Result<T>>>,
        size: impl Fn(&T) -> usize,
    ) -> Self {
        let mut sample = Self::new();
        while !sample.is_full()
            && let Some(Ok(item)) = items.next_if(Result::is_ok)
        {
            sample.push(size(&item), item);
        }
        sample
    }

    pub fn push(&mut self, bytes: usize, item: T) {
        self.bytes += bytes;
        self.items.push(item);
    }

    pub fn is_full(&self) -> bool {
        self.items.len() >= RECORDS || self.bytes >= BYTES
    }
}
