//! The stored table.

use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_128;

use crate::{Entries, Meaning, WIDTH};

const VERSION: u32 = 1;

/// The file, in postcard's encoding.
#[derive(Serialize, Deserialize)]
struct Stored<'a> {
    version: u32,
    /// One a line.
    entries: &'a str,
    /// The length of an unknown word's vector.
    unknown: f32,
    /// What each row's values are multiplied by.
    scales: Vec<f32>,
    /// [`WIDTH`] signed bytes a row.
    values: &'a [u8],
}

/// A vector for each common word and pair of words, read in place.
#[derive(Debug)]
pub struct Table<'a> {
    entries: Entries<'a>,
    unknown: f32,
    scales: Vec<f32>,
    values: &'a [[u8; WIDTH]],
}

impl<'a> Table<'a> {
    /// Gives `None` unless `bytes` came from [`Table::write`].
    pub fn parse(bytes: &'a [u8]) -> Option<Self> {
        let stored: Stored<'a> = postcard::from_bytes(bytes).ok()?;
        let rows = stored.scales.len();
        let is_whole =
            stored.entries.lines().count() == rows && stored.values.len() == rows * WIDTH;
        (stored.version == VERSION && is_whole).then(|| Self {
            entries: Entries::new(stored.entries.lines()),
            unknown: stored.unknown,
            scales: stored.scales,
            values: stored.values.as_chunks().0,
        })
    }

    /// The file for these [`Entries`] and their vectors.
    pub fn write(entries: &[&str], rows: &[Meaning]) -> Vec<u8> {
        let largest = |row: &Meaning| {
            row.0
                .iter()
                .fold(f32::MIN_POSITIVE, |most, value| value.abs().max(most))
        };
        let scales = Vec::from_iter(rows.iter().map(|row| largest(row) / 127.0));
        let values = rows.iter().zip(&scales);
        let values =
            values.flat_map(|(row, scale)| row.0.map(|value| (value / scale).round() as i8 as u8));
        let mut lengths = Vec::from_iter(rows.iter().map(|row| row.dot(row).sqrt()));
        lengths.sort_by(f32::total_cmp);
        let stored = Stored {
            version: VERSION,
            entries: &entries.join("\n"),
            unknown: lengths.get(lengths.len() / 2).copied().unwrap_or(1.0),
            values: &Vec::from_iter(values),
            scales,
        };
        postcard::to_extend(&stored, Vec::new()).expect("a vector has room")
    }

    /// What these [`words`](crate::words) mean together. An unknown word is like itself alone.
    pub fn sum<W: AsRef<str>>(&self, words: &[W]) -> Meaning {
        let mut sum = Meaning::NONE;
        for row in self.entries.rows(words) {
            match row {
                Ok(row) => {
                    let values = self.values[row].map(|byte| f32::from(byte as i8));
                    sum.add(&Meaning(values), self.scales[row]);
                }
                Err(word) => {
                    let bits = xxh3_128(word.as_bytes());
                    let signs = std::array::from_fn(|at| (bits >> at & 1) as u8 as f32 * 2.0 - 1.0);
                    sum.add(&Meaning(signs), self.unknown / (WIDTH as f32).sqrt());
                }
            }
        }
        sum
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rows_survive_storage_and_a_cut_file_is_refused() {
        let row = Meaning(std::array::from_fn(|at| (at as f32).sin()));
        let bytes = Table::write(&["late"], std::slice::from_ref(&row));
        let table = Table::parse(&bytes).unwrap();
        assert!(table.sum(&["late"]).unit().dot(&row.unit()) > 0.9999);
        let [one, other] = ["zork", "blip"].map(|word| table.sum(&[word]).unit());
        assert!(one.dot(&other).abs() < 0.3 && one.dot(&one) > 0.99);
        assert!(Table::parse(&bytes[..bytes.len() - 1]).is_none());
    }
}
