//! How many words have the category that a gold standard gives them.

use super::{Share, without_features};
use crate::tagged::TaggedWord;

/// Two taggings that are not of the same text.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Misaligned {
    /// One has more sentences.
    #[error("there are {ours} sentences, and {gold} in the gold standard")]
    Sentences {
        /// How many we have.
        ours: usize,
        /// How many the gold standard has.
        gold: usize,
    },
    /// One sentence has other words.
    #[error("sentence {sentence} differs from the gold standard's at word {word}")]
    Words {
        /// Counted from 1.
        sentence: usize,
        /// Counted from 1.
        word: usize,
    },
}

/// The words on which two taggings of one text agree.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Serialize)]
pub struct Agreement {
    /// With features.
    pub exact: Share,
    /// Without features.
    pub features_aside: Share,
}

impl Agreement {
    /// Compares the two word by word.
    pub fn of(ours: &[Vec<TaggedWord>], gold: &[Vec<TaggedWord>]) -> Result<Self, Misaligned> {
        if ours.len() != gold.len() {
            return Err(Misaligned::Sentences {
                ours: ours.len(),
                gold: gold.len(),
            });
        }
        let mut agreement = Self::default();
        for (sentence, (ours, gold)) in (1..).zip(ours.iter().zip(gold)) {
            let alike = ours
                .iter()
                .zip(gold)
                .take_while(|(a, b)| is_same_word(a, b))
                .count();
            if alike < ours.len().max(gold.len()) {
                return Err(Misaligned::Words {
                    sentence,
                    word: alike + 1,
                });
            }
            for (ours, gold) in ours.iter().zip(gold) {
                let bare = without_features(&ours.category);
                let agrees = bare.is_some() && bare == without_features(&gold.category);
                agreement.features_aside.add(agrees);
                agreement
                    .exact
                    .add(agrees && ours.category == gold.category);
            }
        }
        Ok(agreement)
    }
}

/// Corpora differ in letter case, in how they join words, and in how they spell punctuation.
fn is_same_word(a: &TaggedWord, b: &TaggedWord) -> bool {
    let letters = |word: &TaggedWord| match word.form.as_str() {
        "-LRB-" | "-RRB-" | "-LCB-" | "-RCB-" | "-LSB-" | "-RSB-" => String::new(),
        form => form
            .to_lowercase()
            .replace(|c: char| !c.is_alphanumeric(), ""),
    };
    letters(a) == letters(b)
}
