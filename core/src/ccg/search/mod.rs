//! The likeliest derivation, where each word has several categories to choose from.
//!
//! It is A* search, as in Lewis and Steedman (2014). A category costs the logarithm of how much less
//! likely it is than its word's best, and phrases are taken up from the cheapest. So the first that
//! covers the sentence is the best.

mod agenda;
mod states;
#[cfg(test)]
mod tests;

use core::fmt;

use micromath::F32;

use super::derivation::{Origin, Status};
use super::{Category, ChartError, Derivation, Grammar, Item, MAX_WORDS, Rule};
use crate::arena::Arena;
use crate::{Error, category};
use agenda::{Agenda, MOST_PHRASES, NONE, Phrase};
use states::States;

/// Costs are whole numbers, so that every machine breaks ties alike. This many make a factor of e.
const STEPS_A_NAT: f32 = 256.0;

/// What a step of [`Rule::cost`] weighs against the categories' probabilities.
const RULE_STEPS: u16 = 48;

fn penalty(rule: Rule) -> u16 {
    RULE_STEPS
        .saturating_mul(rule.cost() as u16)
        .min(u16::MAX - 1)
}

/// A category that a word may have.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Candidate<'c> {
    /// The category.
    pub category: Category<'c>,
    /// From 0 to 1. One of 0 is never chosen.
    pub probability: f32,
}

/// A parser for a supertagger's output, in memory that the caller provides. It gets faster as it learns
/// which categories combine, so keep one for many sentences.
///
/// ```
/// use tagtone_core::category;
/// use tagtone_core::ccg::{Candidate, Grammar, Item, Search};
///
/// let candidate = |category, probability| Candidate { category, probability };
/// let they = [candidate(category!("NP"), 1.0)];
/// let fish = [candidate(category!("N"), 0.7), candidate(category!(r"S[dcl]\NP"), 0.3)];
/// let (mut memory, mut items) = (vec![0; Search::memory_size(1000)], [Item::EMPTY; 16]);
/// let mut search = Search::new(Grammar::default(), 1000, &mut memory)?;
/// let best = search.best(&[&they, &fish], None, &mut items)?;
/// assert_eq!(best.map(|root| root.category()), Some(category!("S[dcl]")));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Search<'m> {
    states: States<'m>,
    agenda: Agenda<'m>,
    /// For each gap between words, the last phrases taken up that start and that end there.
    latest: &'m mut [[u32; 2]],
}

const STARTING: usize = 0;
const ENDING: usize = 1;

impl<'m> Search<'m> {
    /// The bytes that a search needs to try this many phrases for a sentence.
    pub fn memory_size(phrases: usize) -> usize {
        let mut arena = Arena::new(&mut []);
        Search::lay_out(Grammar::default(), phrases, &mut arena);
        arena.needed()
    }

    /// `memory` has [`Search::memory_size`] bytes, at any address and holding anything. No more than
    /// four million phrases are used.
    pub fn new(grammar: Grammar, phrases: usize, memory: &'m mut [u8]) -> Result<Self, Error> {
        let mut arena = Arena::new(memory);
        let mut search = Self::lay_out(grammar, phrases, &mut arena);
        arena.finish()?;
        search.states.clear();
        Ok(search)
    }

    fn lay_out(grammar: Grammar, phrases: usize, arena: &mut Arena<'m>) -> Self {
        Self {
            states: States::lay_out(grammar, arena),
            agenda: Agenda::lay_out(phrases.min(MOST_PHRASES), arena),
            latest: arena.take(MAX_WORDS + 1),
        }
    }

    /// The likeliest derivation of all the words into `goal`, or with none into an atom or a verb phrase.
    /// It is written into `items`, of which six for each word are enough.
    pub fn best<'i>(
        &mut self,
        words: &[&[Candidate<'_>]],
        goal: Option<Category<'_>>,
        items: &'i mut [Item],
    ) -> Result<Option<Derivation<'i>>, ChartError> {
        if words.len() > MAX_WORDS {
            return Err(ChartError::TooLong);
        }
        if self.states.is_half_full() {
            self.states.clear();
        }
        self.agenda.clear();
        self.latest.fill([NONE; 2]);
        for (candidates, place) in words.iter().zip(0..) {
            self.offer_word(candidates, place)?;
        }
        while let Some(index) = self.agenda.take() {
            let phrase = self.agenda.phrases[index as usize];
            if usize::from(phrase.end - phrase.start) == words.len()
                && is_goal(self.states.get(phrase.state), goal)
            {
                return self.write(index, items).map(Some);
            }
            self.change(index)?;
            self.combine(index)?;
        }
        Ok(None)
    }

    fn offer_word(&mut self, candidates: &[Candidate<'_>], place: u8) -> Result<(), ChartError> {
        let possible = candidates
            .iter()
            .filter(|candidate| candidate.probability > 0.0);
        let best = possible
            .clone()
            .fold(0.0, |best, candidate| candidate.probability.max(best));
        for &Candidate {
            category,
            probability,
        } in possible
        {
            let cost = STEPS_A_NAT * F32((best / probability).min(1e30)).ln().0;
            let state = self.states.number(category, Status::of_word(category))?;
            self.agenda.offer(Phrase::new(
                state,
                [place, place + 1],
                cost as u32,
                [NONE; 2],
            ))?;
        }
        Ok(())
    }

    fn change(&mut self, index: u32) -> Result<(), ChartError> {
        let Phrase {
            state,
            start,
            end,
            cost,
            ..
        } = self.agenda.phrases[index as usize];
        let (category, Status::PLAIN) = self.states.get(state) else {
            return Ok(());
        };
        let (category, mut outcome) = (category.to_buf(), Ok(()));
        self.states
            .grammar
            .change(category.as_category(), |rule, made| {
                let cost = cost + u32::from(penalty(rule));
                let state = self.states.number(made, Status::after_change(rule));
                outcome = outcome.and(state).and_then(|state| {
                    self.agenda
                        .offer(Phrase::new(state, [start, end], cost, [index, NONE]))
                });
            });
        outcome
    }

    /// Meets a phrase with each neighbour that was taken up before it.
    fn combine(&mut self, index: u32) -> Result<(), ChartError> {
        let phrase = &mut self.agenda.phrases[index as usize];
        let gaps = [phrase.start, phrase.end].map(usize::from);
        phrase.outline = self.states.outline(phrase.state);
        phrase.earlier = [STARTING, ENDING]
            .map(|side| core::mem::replace(&mut self.latest[gaps[side]][side], index));
        let outline = phrase.outline;
        for (side, gap) in [(ENDING, gaps[STARTING]), (STARTING, gaps[ENDING])] {
            let mut other = self.latest[gap][side];
            while let Some(neighbour) = self.agenda.phrases.get(other as usize) {
                let earlier = neighbour.earlier[side];
                match side {
                    ENDING if neighbour.outline.may_precede(outline) => {
                        self.join([other, index])?
                    }
                    STARTING if outline.may_precede(neighbour.outline) => {
                        self.join([index, other])?
                    }
                    _ => {}
                }
                other = earlier;
            }
        }
        Ok(())
    }

    fn join(&mut self, premises: [u32; 2]) -> Result<(), ChartError> {
        let [left, right] = premises.map(|index| self.agenda.phrases[index as usize]);
        let ways = self.states.combine([left.state, right.state])?;
        for [state, penalty] in ways.into_iter().take_while(|way| way[0] != 0) {
            let cost = left.cost + right.cost + u32::from(penalty);
            self.agenda
                .offer(Phrase::new(state, [left.start, right.end], cost, premises))?;
        }
        Ok(())
    }

    /// Writes a phrase and all under it, level by level.
    fn write<'i>(&self, root: u32, items: &'i mut [Item]) -> Result<Derivation<'i>, ChartError> {
        // Until an item is written, its cost is the number of its phrase.
        items.first_mut().ok_or(ChartError::OutOfMemory)?.cost = root;
        let (mut written, mut used) = (0, 1);
        while written < used {
            let phrase = &self.agenda.phrases[items[written].cost as usize];
            let first = used;
            for premise in phrase
                .premises
                .into_iter()
                .filter(|&premise| premise != NONE)
            {
                items.get_mut(used).ok_or(ChartError::OutOfMemory)?.cost = premise;
                used += 1;
            }
            let origin = match self.rule(phrase) {
                None => Origin::Word,
                Some(rule) if used == first + 1 => Origin::Unary(rule, first),
                Some(rule) => Origin::Binary(rule, first, first + 1),
            };
            let (category, status) = self.states.get(phrase.state);
            items[written] = Item {
                category: category.to_buf(),
                start: phrase.start,
                end: phrase.end,
                status,
                cost: 0,
                origin,
            };
            written += 1;
        }
        for index in (0..used).rev() {
            items[index].cost = match items[index].origin {
                Origin::Word => 0,
                Origin::Unary(rule, only) => rule.cost() + items[only].cost,
                Origin::Binary(rule, left, right) => {
                    rule.cost() + items[left].cost + items[right].cost
                }
            };
        }
        Ok(Derivation { items, index: 0 })
    }

    /// The cheapest rule that makes a phrase of its premises.
    fn rule(&self, phrase: &Phrase) -> Option<Rule> {
        let premise = |index: u32| {
            Some(
                self.states
                    .get(self.agenda.phrases.get(index as usize)?.state),
            )
        };
        let ((left, left_status), right) =
            (premise(phrase.premises[0])?, premise(phrase.premises[1]));
        let (wanted, mut best) = (self.states.get(phrase.state), None::<Rule>);
        let mut consider = |rule: Rule, made: Category<'_>, status| {
            if (made, status) == (wanted.0, Some(wanted.1))
                && best.is_none_or(|best| rule.cost() < best.cost())
            {
                best = Some(rule);
            }
        };
        match right {
            None => self.states.grammar.change(left, |rule, made| {
                consider(rule, made, Some(Status::after_change(rule)))
            }),
            Some((right, right_status)) => {
                self.states.grammar.combine(left, right, |rule, made| {
                    consider(rule, made, Status::after(rule, left_status, right_status));
                })
            }
        }
        best
    }
}

fn is_goal((category, status): (Category<'_>, Status), goal: Option<Category<'_>>) -> bool {
    match goal {
        Some(goal) => !status.is_conjunct && category.matches(goal),
        None => {
            status == Status::PLAIN
                && (category.functor().is_none() || category.matches(category!(r"S\NP")))
        }
    }
}

impl fmt::Debug for Search<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Search")
            .field("grammar", &self.states.grammar)
            .finish_non_exhaustive()
    }
}
