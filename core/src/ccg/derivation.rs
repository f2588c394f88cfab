//! Derivations, as items that point to their premises.

use core::fmt;
use core::ops::Range;

use super::category::{Category, CategoryBuf, Slash};
use super::rules::Rule;

/// One slot of a chart's memory: a category over a stretch of words.
#[derive(Clone, Copy, Debug)]
pub struct Item {
    pub(super) category: CategoryBuf,
    pub(super) start: u8,
    pub(super) end: u8,
    pub(super) status: Status,
    pub(super) cost: u32,
    pub(super) origin: Origin,
}

impl Item {
    /// What to fill the memory with.
    pub const EMPTY: Self = Self {
        category: CategoryBuf::EMPTY,
        start: 0,
        end: 0,
        status: Status::PLAIN,
        cost: 0,
        origin: Origin::Word,
    };
}

/// What an item is still waiting for. Keeping these from rules that they were not made for keeps
/// the chart small, and keeps `NP NP` from passing as a phrase.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Status {
    /// `conj X` waits for the first conjunct.
    pub(super) is_conjunct: bool,
    /// A raised argument waits for its functor.
    pub(super) is_raised: bool,
}

impl Status {
    pub(super) const PLAIN: Self = Self {
        is_conjunct: false,
        is_raised: false,
    };

    pub(super) fn of_word(category: Category<'_>) -> Self {
        Self {
            is_conjunct: category.conjunct().is_some(),
            ..Self::PLAIN
        }
    }

    /// The status of what a unary rule makes.
    pub(super) fn after_change(rule: Rule) -> Self {
        Self {
            is_raised: matches!(rule, Rule::TypeRaising(_)),
            ..Self::PLAIN
        }
    }

    /// The status of what `rule` makes, or `None` if it may not be used on these two.
    pub(super) fn after(rule: Rule, left: Self, right: Self) -> Option<Self> {
        let (functor, other) = match rule.functor_slash() {
            Some(Slash::Backward) => (right, left),
            _ => (left, right),
        };
        let is_raised = match rule {
            _ if other.is_conjunct => return None,
            Rule::Application(_) => functor.is_conjunct && other.is_raised,
            _ if functor.is_conjunct => return None,
            Rule::RightPunctuation => left.is_raised,
            _ => other.is_raised,
        };
        Some(Self {
            is_conjunct: rule.is_coordination(),
            is_raised,
        })
    }
}

#[derive(Clone, Copy, Debug)]
pub(super) enum Origin {
    Word,
    Unary(Rule, usize),
    Binary(Rule, usize, usize),
}

/// A node of a derivation from a [`Chart`](super::Chart) or a [`Search`](super::Search).
#[derive(Clone, Copy)]
pub struct Derivation<'c> {
    pub(super) items: &'c [Item],
    pub(super) index: usize,
}

impl<'c> Derivation<'c> {
    fn item(&self) -> &'c Item {
        &self.items[self.index]
    }

    pub(super) fn status(&self) -> Status {
        self.item().status
    }

    /// What the words under this node combine into.
    pub fn category(&self) -> Category<'c> {
        self.item().category.as_category()
    }

    /// The positions of the words under this node.
    pub fn span(&self) -> Range<usize> {
        self.item().start.into()..self.item().end.into()
    }

    /// The sum of [`Rule::cost`] over this node and those under it.
    pub fn cost(&self) -> u32 {
        self.item().cost
    }

    /// The rule that made this node, or `None` for a word.
    pub fn rule(&self) -> Option<Rule> {
        match self.item().origin {
            Origin::Word => None,
            Origin::Unary(rule, _) | Origin::Binary(rule, ..) => Some(rule),
        }
    }

    /// The rule's premises, from left to right.
    pub fn children(&self) -> impl Iterator<Item = Self> + use<'c> {
        let items = self.items;
        let indices = match self.item().origin {
            Origin::Word => [None, None],
            Origin::Unary(_, only) => [Some(only), None],
            Origin::Binary(_, left, right) => [Some(left), Some(right)],
        };
        indices
            .into_iter()
            .flatten()
            .map(move |index| Self { items, index })
    }
}

impl fmt::Debug for Derivation<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} over {:?}", self.category(), self.span())
    }
}
