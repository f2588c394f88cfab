//! Checks a term against the character offsets that a file gives for it.

use std::ops::Range;

/// A text with the byte at which each of its characters starts.
pub(super) struct Indexed<'a> {
    text: &'a str,
    boundaries: Vec<usize>,
}

impl<'a> Indexed<'a> {
    pub(super) fn new(text: &'a str) -> Self {
        Self {
            text,
            boundaries: text
                .char_indices()
                .map(|(at, _)| at)
                .chain([text.len()])
                .collect(),
        }
    }

    /// The bytes of `characters`, less any space at their ends, if they spell `term`.
    pub(super) fn bytes_of(
        &self,
        term: &str,
        characters: Range<usize>,
    ) -> Result<Range<usize>, String> {
        let Range { start, end } = characters;
        let bytes = self
            .boundaries
            .get(start)
            .zip(self.boundaries.get(end))
            .map(|(&start, &end)| start..end);
        let Some(bytes) = bytes.filter(|bytes| !bytes.is_empty()) else {
            return Err(format!(
                "{term:?} is placed at characters {start} to {end} of a text that has {}",
                self.boundaries.len() - 1
            ));
        };
        let found = &self.text[bytes.clone()];
        if !found.split_whitespace().eq(term.split_whitespace()) || term.trim().is_empty() {
            return Err(format!(
                "characters {start} to {end} of the text are {found:?}, not {term:?}"
            ));
        }
        Ok(bytes.end - found.trim_start().len()..bytes.start + found.trim_end().len())
    }
}
