//! A table of strings that is read in place: a blob's vocabulary and its supertag inventory.
//!
//! The bytes are a count, the end offset of each string, then the strings' UTF-8 run together.
//! The count and the offsets are little-endian `u32`s at any alignment.

const FIELD: usize = size_of::<u32>();

/// A borrowed, validated table of strings.
#[derive(Clone, Copy, Debug)]
pub struct Strings<'a> {
    ends: &'a [[u8; FIELD]],
    text: &'a str,
}

impl<'a> Strings<'a> {
    pub(crate) const EMPTY: Self = Self {
        ends: &[],
        text: "",
    };

    /// Reads a table that fills `bytes` exactly. Gives `None` if it is malformed.
    pub fn parse(bytes: &'a [u8]) -> Option<Self> {
        let (count, rest) = bytes.split_first_chunk::<FIELD>()?;
        let (ends, text) = rest.split_at_checked(field(count).checked_mul(FIELD)?)?;
        let table = Self {
            ends: ends.as_chunks().0,
            text: core::str::from_utf8(text).ok()?,
        };
        let mut start = 0;
        for end in table.ends.iter().map(field) {
            table.text.get(start..end)?;
            start = end;
        }
        (start == text.len()).then_some(table)
    }

    /// The bytes that [`Strings::write`] needs for `strings`.
    pub fn encoded_len<S: AsRef<str>>(strings: &[S]) -> usize {
        FIELD
            + strings
                .iter()
                .map(|string| FIELD + string.as_ref().len())
                .sum::<usize>()
    }

    /// Writes `strings` as a table at the start of `out` and gives its length, or `None` if `out`
    /// is too short.
    pub fn write<S: AsRef<str>>(strings: &[S], out: &mut [u8]) -> Option<usize> {
        let len = Self::encoded_len(strings);
        let (fields, text) = out
            .get_mut(..len)?
            .split_at_mut_checked(FIELD * (strings.len() + 1))?;
        let (count, ends) = fields.as_chunks_mut::<FIELD>().0.split_first_mut()?;
        *count = u32::try_from(strings.len()).ok()?.to_le_bytes();
        let mut start = 0;
        for (string, end_field) in strings.iter().zip(ends) {
            let end = start + string.as_ref().len();
            text.get_mut(start..end)?
                .copy_from_slice(string.as_ref().as_bytes());
            *end_field = u32::try_from(end).ok()?.to_le_bytes();
            start = end;
        }
        Some(len)
    }

    /// The number of strings.
    pub fn len(&self) -> usize {
        self.ends.len()
    }

    /// Whether the table holds no string.
    pub fn is_empty(&self) -> bool {
        self.ends.is_empty()
    }

    /// The string at `index`.
    #[inline]
    pub fn get(&self, index: usize) -> Option<&'a str> {
        let end = field(self.ends.get(index)?);
        let start = match index.checked_sub(1) {
            Some(previous) => field(self.ends.get(previous)?),
            None => 0,
        };
        self.text.get(start..end)
    }

    /// Every string, in order.
    pub fn iter(&self) -> impl Iterator<Item = &'a str> + use<'a> {
        let table = *self;
        (0..self.len()).filter_map(move |index| table.get(index))
    }
}

#[inline]
fn field(bytes: &[u8; FIELD]) -> usize {
    u32::from_le_bytes(*bytes) as usize
}

#[cfg(test)]
pub(crate) mod tests {
    use super::*;
    use std::{vec, vec::Vec};

    pub(crate) fn encode(strings: &[&str]) -> Vec<u8> {
        let mut bytes = vec![0; Strings::encoded_len(strings)];
        assert_eq!(Strings::write(strings, &mut bytes), Some(bytes.len()));
        bytes
    }

    #[test]
    fn a_table_reads_back() {
        let strings = ["", "café", "(S\\NP)/NP"];
        let bytes = encode(&strings);
        let table = Strings::parse(&bytes).unwrap();
        assert_eq!(table.iter().collect::<Vec<_>>(), strings);
        assert_eq!(table.get(3), None);
    }

    #[test]
    fn a_cut_or_padded_table_is_refused() {
        let mut bytes = encode(&["one", "two"]);
        assert!((0..bytes.len()).all(|len| Strings::parse(&bytes[..len]).is_none()));
        bytes.push(b'x');
        assert!(Strings::parse(&bytes).is_none());
    }

    #[test]
    fn an_offset_inside_a_character_is_refused() {
        let mut bytes = encode(&["é", "a"]);
        bytes[4] = 1;
        assert!(Strings::parse(&bytes).is_none());
    }

    #[test]
    fn a_short_buffer_is_not_written() {
        assert_eq!(Strings::write(&["one"], &mut [0; 10]), None);
    }
}
