//! Rewriting a tree so that each word's head is the one that CCG needs (§3.6).

mod coordination;
mod extraction;
mod function_words;
mod merging;
mod noun_phrases;
mod punctuation;

use crate::profile::{Profile, Step};
use crate::tree::Tree;
pub(crate) use coordination::conjunct_of;
pub(crate) use punctuation::punctuation_name;

pub(crate) fn run(tree: &mut Tree, profile: &Profile, steps: &[Step]) {
    punctuation::set_aside(tree);
    for step in steps {
        match step {
            Step::Hyphens => merging::join_hyphenated(tree),
            Step::Contractions => merging::join_contractions(tree),
            Step::Money => noun_phrases::head_money_by_number(tree),
            Step::Articles => noun_phrases::demote_articles(tree),
            Step::PrenominalAdjectives => noun_phrases::demote_prenominal_adjectives(tree),
            Step::Names => noun_phrases::head_names_by_last_word(tree),
            Step::Coordination => coordination::link_conjuncts(tree, profile),
            Step::ChainConjuncts => coordination::chain_conjuncts(tree),
            Step::Juxtaposition => coordination::link_juxtaposed(tree),
            Step::Expletives => function_words::settle_expletives(tree),
            Step::FunctionWords => function_words::raise(tree),
            Step::Extraction => extraction::raise_wh_words(tree),
        }
    }
    punctuation::reattach(tree);
}
