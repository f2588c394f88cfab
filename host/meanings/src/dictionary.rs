//! The English for the words of other languages, by which their phrases share one table.

use crate::entries::{Entries, words};

const HEADER: &str = "tagtone dictionary 1";

/// The same text with `l'hôtel` as two words. In English an apostrophe parts none.
pub fn unelided(text: &str) -> String {
    text.replace(['\'', '’', '`', '´'], "' ")
}

/// A word or two of English for each common word of Spanish, French, German, Italian and Portuguese.
#[derive(Debug)]
pub struct Dictionary<'a> {
    entries: Entries<'a>,
    english: Vec<&'a str>,
}

impl<'a> Dictionary<'a> {
    /// Gives `None` unless `text` came from [`Dictionary::write`].
    pub fn parse(text: &'a str) -> Option<Self> {
        let mut lines = text.lines();
        lines.next().filter(|&header| header == HEADER)?;
        let pairs = lines.map(|line| line.split_once(' '));
        let (foreign, english): (Vec<_>, _) = pairs.collect::<Option<_>>()?;
        Some(Self {
            entries: Entries::new(foreign),
            english,
        })
    }

    /// The file: after its header, a line for each word and its English.
    pub fn write<'w>(pairs: impl IntoIterator<Item = (&'w str, &'w str)>) -> String {
        let lines = pairs
            .into_iter()
            .map(|(word, english)| format!("{word} {english}\n"));
        format!("{HEADER}\n{}", String::from_iter(lines))
    }

    /// The [`words`] of a phrase, put into English one by one. One that it lacks stays as it is.
    pub fn translate(&self, text: &str) -> Vec<String> {
        let english = |word: String| match self.entries.row(&word) {
            Some(row) => self.english[row].split(' ').map(String::from).collect(),
            None => vec![word],
        };
        words(&unelided(text))
            .into_iter()
            .flat_map(english)
            .collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn version_1_translates_word_by_word() {
        let stored = "tagtone dictionary 1\nl the\nhôtel hotel\nkundendienst customer service\n";
        let pairs = [
            ("l", "the"),
            ("hôtel", "hotel"),
            ("kundendienst", "customer service"),
        ];
        assert_eq!(Dictionary::write(pairs), stored);
        assert_eq!(
            Dictionary::parse(stored)
                .unwrap()
                .translate("L’Hôtel, Kundendienstes Acme"),
            ["the", "hotel", "customer", "service", "acme"]
        );
        assert!(Dictionary::parse(&stored.replace('1', "2")).is_none());
    }
}
