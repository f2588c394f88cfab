//! A CKY parser over categories, in memory that the caller provides.
//!
//! Items are stored by the word at which they end and then from the shortest to the longest, so a
//! cell is a run of the slice and needs no index.

use core::cmp::Reverse;
use core::fmt;
use core::ops::Range;

use super::category::Category;
use super::derivation::{Derivation, Item, Origin, Status};
use super::rules::Grammar;

/// The most categories that one call may combine.
pub const MAX_WORDS: usize = 250;

/// The most categories that one stretch of words may have.
pub const MAX_CELL: usize = 512;

/// Why the parser gave no answer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ChartError {
    /// There are more than [`MAX_WORDS`] categories.
    TooLong,
    /// One stretch of words has more than [`MAX_CELL`] categories.
    TooAmbiguous,
    /// The caller's memory is full.
    OutOfMemory,
}

impl fmt::Display for ChartError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::TooLong => write!(f, "there are more than {MAX_WORDS} categories"),
            Self::TooAmbiguous => write!(f, "one stretch combines in more than {MAX_CELL} ways"),
            Self::OutOfMemory => f.write_str("the chart is full"),
        }
    }
}

impl core::error::Error for ChartError {}

/// Every category that each stretch of a sequence combines into, each by its cheapest derivation.
///
/// ```
/// use tagtone_core::category;
/// use tagtone_core::ccg::{Chart, Grammar, Item};
///
/// let words = [category!("NP"), category!(r"(S[dcl]\NP)/NP"), category!("N")];
/// let mut memory = [Item::EMPTY; 64];
/// let chart = Chart::parse(Grammar::default(), &words, &mut memory)?;
/// assert_eq!(chart.best().map(|root| root.category()), Some(category!("S[dcl]")));
/// # Ok::<(), tagtone_core::ccg::ChartError>(())
/// ```
#[derive(Debug)]
pub struct Chart<'m> {
    items: &'m mut [Item],
    used: usize,
    words: u8,
}

impl<'m> Chart<'m> {
    /// Combines `words` in every way that `grammar` allows.
    pub fn parse(
        grammar: Grammar,
        words: &[Category<'_>],
        memory: &'m mut [Item],
    ) -> Result<Self, ChartError> {
        if words.len() > MAX_WORDS {
            return Err(ChartError::TooLong);
        }
        let mut chart = Self {
            items: memory,
            used: 0,
            words: words.len() as u8,
        };
        for (word, last) in words.iter().zip(0..) {
            let (column, end) = (chart.used, last + 1);
            chart.add(
                column,
                Item {
                    category: word.to_buf(),
                    start: last,
                    end,
                    status: Status::of_word(*word),
                    ..Item::EMPTY
                },
            )?;
            chart.change_all(grammar, column)?;
            for start in (0..last).rev() {
                let cell = chart.used;
                for right in column..cell {
                    for left in chart.cell(start, chart.items[right].start) {
                        chart.combine(grammar, cell, left, right)?;
                    }
                }
                chart.change_all(grammar, cell)?;
            }
        }
        Ok(chart)
    }

    /// One derivation for each category that the whole sequence combines into.
    pub fn derivations(&self) -> impl Iterator<Item = Derivation<'_>> {
        let items = &*self.items;
        let whole = self
            .cell(0, self.words)
            .map(move |index| Derivation { items, index });
        whole.filter(|root| !root.status().is_conjunct)
    }

    /// The cheapest derivation of the whole sequence that leaves no raised argument unused.
    pub fn best(&self) -> Option<Derivation<'_>> {
        let complete = self.derivations().filter(|root| !root.status().is_raised);
        complete.min_by_key(Derivation::cost)
    }

    /// The cheapest derivation of a category that unifies with `goal`.
    pub fn best_for(&self, goal: Category<'_>) -> Option<Derivation<'_>> {
        let matching = self
            .derivations()
            .filter(|root| root.category().matches(goal));
        matching.min_by_key(Derivation::cost)
    }

    /// How many slots of the memory were needed.
    pub fn items_used(&self) -> usize {
        self.used
    }

    fn cell(&self, start: u8, end: u8) -> Range<usize> {
        let place = |item: &Item| (item.end, Reverse(item.start));
        let (items, wanted) = (&self.items[..self.used], (end, Reverse(start)));
        let first = items.partition_point(|item| place(item) < wanted);
        first
            ..first
                + items[first..]
                    .iter()
                    .take_while(|item| place(item) == wanted)
                    .count()
    }

    fn combine(
        &mut self,
        grammar: Grammar,
        cell: usize,
        left: usize,
        right: usize,
    ) -> Result<(), ChartError> {
        let (first, second) = (self.items[left], self.items[right]);
        let mut outcome = Ok(());
        grammar.combine(
            first.category.as_category(),
            second.category.as_category(),
            |rule, made| {
                if let Some(status) = Status::after(rule, first.status, second.status) {
                    let item = Item {
                        category: made.to_buf(),
                        start: first.start,
                        end: second.end,
                        status,
                        cost: first.cost + second.cost + rule.cost(),
                        origin: Origin::Binary(rule, left, right),
                    };
                    outcome = outcome.and(self.add(cell, item));
                }
            },
        );
        outcome
    }

    /// Applies the unary rules to the cell that is being filled, and to what they add to it.
    fn change_all(&mut self, grammar: Grammar, cell: usize) -> Result<(), ChartError> {
        let mut outcome = Ok(());
        let mut index = cell;
        while index < self.used {
            let premise = self.items[index];
            if premise.status == Status::PLAIN {
                grammar.change(premise.category.as_category(), |rule, made| {
                    let item = Item {
                        category: made.to_buf(),
                        status: Status::after_change(rule),
                        cost: premise.cost + rule.cost(),
                        origin: Origin::Unary(rule, index),
                        ..premise
                    };
                    outcome = outcome.and(self.add(cell, item));
                });
            }
            index += 1;
        }
        outcome
    }

    /// Adds to the cell that begins at `cell` and runs to the last item.
    fn add(&mut self, cell: usize, item: Item) -> Result<(), ChartError> {
        let is_same = |old: &&mut Item| old.category == item.category && old.status == item.status;
        if let Some(old) = self.items[cell..self.used].iter_mut().find(is_same) {
            if item.cost < old.cost {
                *old = item;
            }
            return Ok(());
        }
        if self.used - cell == MAX_CELL {
            return Err(ChartError::TooAmbiguous);
        }
        *self
            .items
            .get_mut(self.used)
            .ok_or(ChartError::OutOfMemory)? = item;
        self.used += 1;
        Ok(())
    }
}
