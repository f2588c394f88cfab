//! How many entries of one lexicon have an equivalent in another (Table 4).

use serde::Serialize;
use tagtone_core::ccg::{Atom, Category, CategoryBuf};

use super::{Share, comparable, f_score};
use crate::lexicon::{Entries, Lexicon};

/// Appendix C: a part-of-speech atom, and CCGbank's atom with the feature that it must have.
const MAPPING: [(&str, &str, Option<&str>); 7] = [
    ("TO", "S", Some("to")),
    ("VB", "S", None),
    ("R", "S", None),
    ("EX", "NP", Some("thr")),
    ("IN", "PP", None),
    ("NN", "NP", None),
    ("NN", "N", None),
];

/// Shares of pairs of a word and a category.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Scores {
    /// Ours that have an equivalent in the reference.
    pub precision: f64,
    /// The reference's that have an equivalent in ours.
    pub recall: f64,
    /// The harmonic mean of the two.
    pub f_score: f64,
}

impl Scores {
    fn of(found: Share, recalled: Share) -> Self {
        let (precision, recall) = (found.fraction(), recalled.fraction());
        Self {
            precision,
            recall,
            f_score: f_score(precision, recall),
        }
    }
}

/// One lexicon against another.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Similarity {
    /// Over every word, as in the thesis, whose two lexicons come from one text.
    pub all_words: Scores,
    /// Over the words that both have, which says more when the texts differ.
    pub shared_words: Scores,
    /// How many words both have.
    pub words_in_both: usize,
    /// How many only we have: the thesis's "unique words".
    pub words_only_ours: usize,
    /// How many only the reference has.
    pub words_only_reference: usize,
}

impl Similarity {
    /// Two categories are equivalent if they have the same slashes, and each pair of atoms has the
    /// same name or is in Appendix C.
    pub fn of(ours: &Lexicon, reference: &Lexicon) -> Self {
        let (mut found, mut recalled, mut words_in_both) = (Share::default(), Share::default(), 0);
        for (word, own) in ours.words() {
            if let Some(other) = reference.get(word) {
                words_in_both += 1;
                count_equivalents(own, other, &mut found);
                count_equivalents(other, own, &mut recalled);
            }
        }
        let of_all = |share, lexicon: &Lexicon| Share {
            total: lexicon.entries().count(),
            ..share
        };
        Self {
            all_words: Scores::of(of_all(found, ours), of_all(recalled, reference)),
            shared_words: Scores::of(found, recalled),
            words_in_both,
            words_only_ours: ours.words().len() - words_in_both,
            words_only_reference: reference.words().len() - words_in_both,
        }
    }
}

fn count_equivalents(entries: &Entries, others: &Entries, share: &mut Share) {
    let others: Vec<CategoryBuf> = others
        .keys()
        .filter_map(|other| comparable(other))
        .collect();
    for category in entries.keys() {
        share.add(comparable(category).is_some_and(|own| {
            others
                .iter()
                .any(|other| is_equivalent(own.as_category(), other.as_category()))
        }));
    }
}

fn is_equivalent(a: Category, b: Category) -> bool {
    if let (Some(a), Some(b)) = (a.functor(), b.functor()) {
        return a.slash == b.slash
            && is_equivalent(a.argument, b.argument)
            && is_equivalent(a.result, b.result);
    }
    a.atom()
        .zip(b.atom())
        .is_some_and(|(a, b)| a.name == b.name || maps_to(a, b) || maps_to(b, a))
}

fn maps_to(tag: Atom, atom: Atom) -> bool {
    MAPPING.iter().any(|&(from, to, feature)| {
        (from, to) == (tag.name, atom.name) && (feature.is_none() || feature == atom.feature)
    })
}
