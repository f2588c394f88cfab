//! The sentences that nothing may be trained on.

use super::sentence::RULES;
use std::collections::HashSet;

/// Compares by lower-cased letters and digits, since the sets differ in spacing and punctuation.
#[derive(Default)]
pub struct HeldOut(HashSet<String>);

impl HeldOut {
    pub fn add(&mut self, text: &str) {
        self.0.extend(forms(text));
    }

    /// Holds out this text, but not its sentences where they stand in other texts.
    pub fn add_whole(&mut self, text: &str) {
        self.0.insert(normalise(text));
    }

    pub fn holds_whole(&self, text: &str) -> bool {
        self.0.contains(&normalise(text))
    }

    /// Whether the text, or any sentence of it, is held out.
    pub fn holds(&self, text: &str) -> bool {
        forms(text).any(|form| self.0.contains(&form))
    }
}

fn forms(text: &str) -> impl Iterator<Item = String> {
    let parts = RULES
        .sentences(text)
        .map(|range| &text[range])
        .filter(move |part| part.len() < text.len());
    parts
        .chain([text])
        .map(normalise)
        .filter(|form| !form.is_empty())
}

fn normalise(text: &str) -> String {
    text.to_lowercase()
        .replace(|character: char| !character.is_alphanumeric(), "")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_sentence_is_found_however_it_is_spaced_or_surrounded() {
        let mut held_out = HeldOut::default();
        held_out.add("The soup wasn't hot. We left.");
        for text in [
            "the soup was n't hot .",
            "We waited. The soup wasn’t HOT!",
            "the soup wasnt hot we left",
        ] {
            assert!(held_out.holds(text), "{text}");
        }
        assert!(!held_out.holds("The soup was hot."));
        assert!(!held_out.holds("..."));
    }
}
