//! Which categories each word takes, and how often.

use std::collections::BTreeMap;
use std::io::{self, Write};

use crate::error::{Result, quoted};
use crate::source::Source;
use crate::tagged::{TaggedWord, field, read_category};

const HEADER: &str = "# tagtone lexicon";
const VERSION: &str = "1";

/// A word's categories, in CCGbank's notation, each with its count.
pub type Entries = BTreeMap<String, u64>;

/// Words, their categories and the counts of both.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Lexicon {
    words: BTreeMap<String, Entries>,
}

impl Lexicon {
    /// Counts every word of a sentence.
    pub fn add_sentence(&mut self, sentence: &[TaggedWord]) {
        for word in sentence {
            self.add(&word.form, &word.category, 1);
        }
    }

    /// Counts `count` more uses of `word` with `category`. A space in a word becomes `_`.
    pub fn add(&mut self, word: &str, category: &str, count: u64) {
        let entries = self.words.entry(field(word).into_owned()).or_default();
        let total = entries.entry(category.to_owned()).or_default();
        *total = total.saturating_add(count);
    }

    /// Each word with its entries, in the order of their bytes.
    pub fn words(&self) -> impl ExactSizeIterator<Item = (&str, &Entries)> {
        self.words
            .iter()
            .map(|(word, entries)| (word.as_str(), entries))
    }

    /// The entries of one word.
    pub fn get(&self, word: &str) -> Option<&Entries> {
        self.words.get(word)
    }

    /// Every word, category and count.
    pub fn entries(&self) -> impl Iterator<Item = (&str, &str, u64)> {
        self.words().flat_map(|(word, entries)| {
            entries
                .iter()
                .map(move |(category, &count)| (word, category.as_str(), count))
        })
    }

    /// The same lexicon with every word in lower case.
    pub fn to_lowercase(&self) -> Self {
        let mut folded = Self::default();
        for (word, category, count) in self.entries() {
            folded.add(&word.to_lowercase(), category, count);
        }
        folded
    }

    /// Writes the header, then a word, a category and a count on each line, parted by tabs.
    pub fn write(&self, out: &mut impl Write) -> io::Result<()> {
        writeln!(out, "{HEADER} {VERSION}")?;
        self.entries()
            .try_for_each(|(word, category, count)| writeln!(out, "{word}\t{category}\t{count}"))
    }

    /// Whether `source` begins as a lexicon of any version does.
    pub fn is_in(source: &Source) -> bool {
        let first = source.lines().find(|(_, line)| !line.is_empty());
        first.is_some_and(|(_, line)| line.starts_with(HEADER))
    }

    /// Adds the entries of a file that [`Lexicon::write`] made.
    pub fn read(&mut self, source: &Source) -> Result<()> {
        if !Self::is_in(source) {
            return Err(source.error(format!("a lexicon begins with `{HEADER} {VERSION}`")));
        }
        for (line, text) in source.lines().filter(|(_, line)| !line.is_empty()) {
            let fail = |problem: String| Err(source.error_at(line, problem));
            // Files that were joined with `cat` repeat the header.
            if let Some(version) = text.strip_prefix(HEADER).map(str::trim) {
                if version == VERSION {
                    continue;
                }
                let version = quoted(version);
                return fail(format!(
                    "the lexicon has version {version}; this build reads version {VERSION}"
                ));
            }
            let [word, category, count] = text.split_ascii_whitespace().collect::<Vec<_>>()[..]
            else {
                return fail("expected a word, a category and a count, parted by tabs".into());
            };
            let Ok(count @ 1..) = count.parse::<u64>() else {
                return fail(format!(
                    "expected a count of 1 or more in plain digits, found {}",
                    quoted(count)
                ));
            };
            self.add(
                word,
                &read_category(source, line, category)?.to_string(),
                count,
            );
        }
        Ok(())
    }
}
