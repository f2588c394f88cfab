//! Which rows of a table a phrase is made of.

use std::collections::HashMap;

/// An unknown word takes the row of its longest known start, if that has this many letters.
const SHORTEST_STEM: usize = 5;
const LONGEST_STEM: usize = 20;

/// The words of a phrase as a table lists them: in lower case, with `can't` as `cant`, and every
/// number as `0`.
pub fn words(text: &str) -> Vec<String> {
    let plain = text.to_lowercase().replace(['\'', '’', '`', '´'], "");
    let words = plain.split(|letter: char| !letter.is_alphanumeric());
    let listed = |word: &str| match word.starts_with(|first: char| first.is_ascii_digit()) {
        true => "0".into(),
        false => word.into(),
    };
    words.filter(|word| !word.is_empty()).map(listed).collect()
}

/// The words that have rows, and the pairs, each written with a space.
#[derive(Debug)]
pub struct Entries<'a> {
    words: HashMap<&'a str, usize>,
    pairs: HashMap<(&'a str, &'a str), usize>,
}

impl<'a> Entries<'a> {
    /// From each row's entry, in order.
    pub fn new(entries: impl IntoIterator<Item = &'a str>) -> Self {
        let (mut words, mut pairs) = (HashMap::new(), HashMap::new());
        for (row, entry) in entries.into_iter().enumerate() {
            match entry.split_once(' ') {
                Some(pair) => pairs.insert(pair, row),
                None => words.insert(entry, row),
            };
        }
        Self { words, pairs }
    }

    /// The row of each of these [`words`], or the word if it has none, then those of their pairs.
    pub fn rows<'w, W: AsRef<str>>(
        &'w self,
        words: &'w [W],
    ) -> impl Iterator<Item = Result<usize, &'w str>> {
        let (singles, pairs): (&Entries<'w>, _) = (self, words.windows(2));
        let pairs =
            pairs.filter_map(|pair| singles.pairs.get(&(pair[0].as_ref(), pair[1].as_ref())));
        let words = words
            .iter()
            .map(|word| singles.row(word.as_ref()).ok_or(word.as_ref()));
        words.chain(pairs.copied().map(Ok))
    }

    pub(crate) fn row(&self, word: &str) -> Option<usize> {
        let stems = (SHORTEST_STEM..word.len().min(LONGEST_STEM)).rev();
        let mut spellings = [word]
            .into_iter()
            .chain(stems.filter_map(|len| word.get(..len)));
        spellings.find_map(|spelling| self.words.get(spelling).copied())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_phrase_is_its_words_and_its_known_pairs() {
        let entries = Entries::new(["cant", "log", "in", "log in", "crash", "0"]);
        let words = words("Can’t LOG-IN, 24h crashhh! cras");
        assert_eq!(
            Vec::from_iter(entries.rows(&words)),
            [Ok(0), Ok(1), Ok(2), Ok(5), Ok(4), Err("cras"), Ok(3)]
        );
    }
}
