//! The rules with one premise: CCGbank's type changing and type raising.

use super::category::{Category, CategoryBuf, Slash};
use crate::category;

const NP: Category = category!("NP");
const PP: Category = category!("PP");
const VP: Category = category!(r"S\NP");
const AFTER_NOUN: Category = category!(r"NP\NP");
const BEFORE_CLAUSE: Category = category!("S/S");
const AFTER_CLAUSE: Category = category!(r"S\S");
const BEFORE_VERB: Category = category!(r"(S\NP)/(S\NP)");
const AFTER_VERB: Category = category!(r"(S\NP)\(S\NP)");

const MODIFIERS: &[Category] = &[
    AFTER_NOUN,
    AFTER_VERB,
    BEFORE_CLAUSE,
    AFTER_CLAUSE,
    BEFORE_VERB,
];

/// Each premise, and what it may become.
const CHANGES: &[(Category, &[Category])] = &[
    (category!("N"), &[NP]),
    (category!("N[num]"), &[NP]),
    (category!(r"S[ng]\NP"), &[NP]),
    (category!(r"S[ng]\NP"), MODIFIERS),
    (category!(r"S[pss]\NP"), MODIFIERS),
    (category!(r"S[to]\NP"), MODIFIERS),
    (
        category!(r"S[adj]\NP"),
        &[AFTER_NOUN, AFTER_VERB, BEFORE_CLAUSE],
    ),
    (category!(r"(S[to]\NP)/NP"), &[AFTER_NOUN]),
    (category!("S[dcl]/NP"), &[AFTER_NOUN]),
    (category!("S[dcl]"), MODIFIERS),
];

/// Each category that may be raised, the direction, and the `T` of `T/(T\X)`.
const RAISINGS: &[(Category, Slash, Category)] = &[
    (NP, Slash::Forward, category!("S")),
    (NP, Slash::Backward, VP),
    (NP, Slash::Backward, category!(r"(S\NP)/NP")),
    (NP, Slash::Backward, category!(r"(S\NP)/PP")),
    (PP, Slash::Backward, VP),
    (category!("NN"), Slash::Forward, category!("VB")),
    (category!("NN"), Slash::Backward, category!(r"VB\NN")),
];

impl Category<'_> {
    /// What type changing can turn this category into: a bare noun into a noun phrase, a participle
    /// into a modifier, and so on.
    pub fn type_changes(self) -> impl Iterator<Item = Category<'static>> {
        let applicable = CHANGES
            .iter()
            .filter(move |(premise, _)| premise.0 == self.0);
        applicable.flat_map(|(_, results)| results.iter().copied())
    }

    /// What the grammar's type raising can turn this category into, and in which direction.
    /// [`Category::raised`] raises over any category.
    pub fn type_raisings(self) -> impl Iterator<Item = (Slash, CategoryBuf)> {
        let applicable = RAISINGS
            .iter()
            .filter(move |(premise, ..)| self.matches(*premise));
        applicable.filter_map(move |&(_, slash, t)| Some((slash, self.raised(slash, t)?)))
    }
}
