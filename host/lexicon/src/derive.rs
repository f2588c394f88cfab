//! From one sentence of a treebank to its categories (§3.7).

use std::path::Path;

use tagtone_core::category;
use tagtone_core::ccg::{Category, CategoryBuf};

use crate::assign;
use crate::derivation::{self, Derivation, Failure};
use crate::error::Result;
use crate::preprocess;
use crate::profile::Profile;
use crate::source::Source;
use crate::tree::Tree;
use crate::treebank::{self, Sentence};

/// What categories are built from.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Atoms {
    /// Part-of-speech tags, as in the thesis: `(VB\NN)/NN`.
    #[default]
    Pos,
    /// CCGbank's atoms and features: `(S[dcl]\NP)/NP`.
    Ccgbank,
}

/// How to derive. The default is the thesis's final algorithm.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Options {
    /// What categories are built from.
    pub atoms: Atoms,
    /// With [`Atoms::Pos`], whether adjuncts are simplified by composition (§3.4).
    pub composition: bool,
    /// With [`Atoms::Pos`], whether similar tags become one (§3.5).
    pub collapse: bool,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            atoms: Atoms::Pos,
            composition: true,
            collapse: true,
        }
    }
}

impl From<Atoms> for Options {
    fn from(atoms: Atoms) -> Self {
        Self {
            atoms,
            ..Self::default()
        }
    }
}

/// A word and its supertag.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct TaggedWord {
    /// The word as written.
    pub form: String,
    /// The treebank's own tag, or else the coarse one.
    pub pos: String,
    /// The category, in CCGbank's notation.
    pub category: String,
}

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
    pub fn derivation(&self) -> std::result::Result<Derivation, Failure> {
        derivation::find(&self.tree, &self.categories, self.goal(), self.atoms)
    }

    /// Deals the categories out to the words at random, as a control for [`Derived::derivation`].
    pub fn shuffle(&mut self, random: &mut fastrand::Rng) {
        random.shuffle(&mut self.categories);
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

/// Every sentence of a UTF-8 treebank, plain or `.gz`, under the built-in profile that fits it.
/// The first broken tree is an error.
pub fn supertag_treebank(path: impl AsRef<Path>, atoms: Atoms) -> Result<Vec<Vec<TaggedWord>>> {
    let source = Source::open(path)?;
    let sentences = treebank::sentences(&source).collect::<Result<Vec<_>>>()?;
    let profile = Profile::best_for(&sentences);
    Ok(sentences
        .iter()
        .map(|sentence| Derived::new(sentence, &profile, atoms.into()).words())
        .collect())
}
