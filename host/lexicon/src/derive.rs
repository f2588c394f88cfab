//! From one sentence of a treebank to its categories (§3.7).

use tagtone_core::category;
use tagtone_core::ccg::{Category, CategoryBuf};

use crate::assign;
use crate::derivation::{self, Derivation, Failure};
use crate::options::{Atoms, Options};
use crate::preprocess;
use crate::profile::Profile;
use crate::tagged::TaggedWord;
use crate::tree::Tree;
use crate::treebank::Sentence;

/// A preprocessed sentence with a category for every word.
#[derive(Clone, Debug)]
pub struct Derived<'a> {
    pub(crate) tree: Tree<'a>,
    pub(crate) categories: Vec<CategoryBuf>,
    goal: CategoryBuf,
    atoms: Atoms,
}

impl<'a> Derived<'a> {
    /// Preprocesses a sentence and assigns its categories.
    pub fn new(sentence: &Sentence<'a>, profile: &'a Profile, options: Options) -> Self {
        let mut tree = Tree::new(sentence, profile);
        preprocess::run(&mut tree, profile, profile.steps(options.atoms));
        let assignment = match options.atoms {
            Atoms::Pos => assign::pos::assign(&tree, profile, options),
            Atoms::Ccgbank => assign::ccgbank::assign(&mut tree),
        };
        let or_fallback =
            |category: Option<CategoryBuf>| category.unwrap_or(category!(FALLBACK).to_buf());
        let categories = assignment.categories.into_iter().map(or_fallback).collect();
        Self {
            tree,
            categories,
            goal: assignment.goal,
            atoms: options.atoms,
        }
    }

    /// What the categories should combine into.
    pub fn goal(&self) -> Category<'_> {
        self.goal.as_category()
    }

    /// One category for each word.
    pub fn categories(&self) -> &[CategoryBuf] {
        &self.categories
    }

    /// The cheapest way in which the categories combine along the arcs of the preprocessed tree.
    pub fn derivation(&self) -> Result<Derivation, Failure> {
        derivation::find(&self.tree, &self.categories, self.goal(), self.atoms)
    }

    /// The same tree with its categories dealt out at random: a control for [`Self::derivation`].
    pub fn shuffled(&self, seed: u64) -> Self {
        let mut copy = self.clone();
        fastrand::Rng::with_seed(seed).shuffle(&mut copy.categories);
        copy
    }

    /// How many words have the category [`FALLBACK`].
    pub fn fallbacks(&self) -> usize {
        let is_fallback = |category: &&CategoryBuf| category.as_category() == category!(FALLBACK);
        self.categories.iter().filter(is_fallback).count()
    }

    /// The words after preprocessing, which may have joined some.
    pub fn words(&self) -> Vec<TaggedWord> {
        let word = |(index, category): (usize, &CategoryBuf)| TaggedWord {
            form: self.tree[index].form.to_string(),
            pos: self.tree[index].pos.to_owned(),
            category: category.to_string(),
        };
        self.categories.iter().enumerate().map(word).collect()
    }
}

/// The category of a word whose own would pass [`tagtone_core::ccg::MAX_SIZE`]. It combines with
/// nothing and is in no other lexicon, so every measure counts it as a miss.
pub const FALLBACK: &str = "FALLBACK";
