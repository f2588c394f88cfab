//! Numbers the categories that a search meets, and remembers how they combine.

use bytemuck::{Pod, Zeroable};
use xxhash_rust::xxh32::xxh32;

use super::penalty;
use crate::arena::Arena;
use crate::ccg::derivation::Status;
use crate::ccg::{Category, ChartError, Grammar, Slash};

const MOST_STATES: usize = 1 << 13;
const NAME_BYTES: usize = 32 * MOST_STATES;
const PAIR_BITS: u32 = 15;

/// Two neighbours hardly ever combine in more ways. If they do, the dearest are lost.
const MOST_WAYS: usize = 4;

/// A category with its [`Status`], numbered from 1.
pub(super) type State = u16;

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Name {
    start: u32,
    size: u16,
    is_conjunct: u8,
    is_raised: u8,
}

/// Tells at a glance most neighbours that cannot combine. Each bit stands for some shapes of category.
#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Outline {
    /// Its own shape, and those of its results.
    offers: u32,
    wants_on_left: u32,
    wants_on_right: u32,
}

impl Outline {
    fn of(category: Category<'_>) -> Self {
        let bit = |part: Category<'_>| {
            1 << (xxh32(part.without_features().as_category().0, 0) % u32::BITS)
        };
        let wants = |slash| {
            let functor = category.functor().filter(|functor| functor.slash == slash);
            let takes_any =
                category.is_punctuation() || slash == Slash::Forward && category.is_named("conj");
            if takes_any {
                u32::MAX
            } else {
                functor.map_or(0, |functor| bit(functor.argument))
            }
        };
        Self {
            offers: category.spine().fold(0, |bits, part| bits | bit(part)),
            wants_on_left: wants(Slash::Backward),
            wants_on_right: wants(Slash::Forward),
        }
    }

    pub(super) fn may_precede(self, right: Self) -> bool {
        self.wants_on_right & right.offers | right.wants_on_left & self.offers != 0
    }
}

/// What two states make, each with its penalty. State 0 is a blank.
pub(super) type Ways = [[u16; 2]; MOST_WAYS];

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Pair {
    premises: [State; 2],
    ways: Ways,
}

pub(super) struct States<'m> {
    pub(super) grammar: Grammar,
    bytes: &'m mut [u8],
    names: &'m mut [Name],
    outlines: &'m mut [Outline],
    /// A hash table that is never over half full.
    slots: &'m mut [State],
    /// A new pair takes the place of whichever was there.
    pairs: &'m mut [Pair],
    count: usize,
    bytes_used: usize,
}

impl<'m> States<'m> {
    /// It must be cleared before it is used.
    pub(super) fn lay_out(grammar: Grammar, arena: &mut Arena<'m>) -> Self {
        Self {
            grammar,
            bytes: arena.take(NAME_BYTES),
            names: arena.take(MOST_STATES),
            outlines: arena.take(MOST_STATES),
            slots: arena.take(2 * MOST_STATES),
            pairs: arena.take(1 << PAIR_BITS),
            count: 0,
            bytes_used: 0,
        }
    }

    pub(super) fn clear(&mut self) {
        self.slots.fill(0);
        self.pairs.fill(Pair::zeroed());
        (self.count, self.bytes_used) = (1, 0);
    }

    pub(super) fn is_half_full(&self) -> bool {
        2 * self.count > MOST_STATES || 2 * self.bytes_used > NAME_BYTES
    }

    pub(super) fn get(&self, state: State) -> (Category<'_>, Status) {
        let name = self.names[usize::from(state)];
        let status = Status {
            is_conjunct: name.is_conjunct != 0,
            is_raised: name.is_raised != 0,
        };
        (
            Category(&self.bytes[name.start as usize..][..name.size.into()]),
            status,
        )
    }

    pub(super) fn outline(&self, state: State) -> Outline {
        self.outlines[usize::from(state)]
    }

    pub(super) fn number(
        &mut self,
        category: Category<'_>,
        status: Status,
    ) -> Result<State, ChartError> {
        let mut slot = xxh32(category.0, 0) as usize % self.slots.len();
        while self.slots[slot] != 0 {
            if self.get(self.slots[slot]) == (category, status) {
                return Ok(self.slots[slot]);
            }
            slot = (slot + 1) % self.slots.len();
        }
        let place = self.bytes_used..self.bytes_used + category.size();
        if self.count == MOST_STATES || place.end > NAME_BYTES {
            return Err(ChartError::OutOfMemory);
        }
        self.names[self.count] = Name {
            start: place.start as u32,
            size: place.len() as u16,
            is_conjunct: status.is_conjunct.into(),
            is_raised: status.is_raised.into(),
        };
        self.outlines[self.count] = Outline::of(category);
        self.slots[slot] = self.count as State;
        (self.count, self.bytes_used) = (self.count + 1, place.end);
        self.bytes[place].copy_from_slice(category.0);
        Ok(self.slots[slot])
    }

    pub(super) fn combine(&mut self, premises: [State; 2]) -> Result<Ways, ChartError> {
        let key = u32::from(premises[0]) << 16 | u32::from(premises[1]);
        let slot = (key.wrapping_mul(0x9E37_79B1) >> (u32::BITS - PAIR_BITS)) as usize;
        if self.pairs[slot].premises != premises {
            self.pairs[slot] = Pair {
                premises,
                ways: self.work_out(premises)?,
            };
        }
        Ok(self.pairs[slot].ways)
    }

    #[cold]
    fn work_out(&mut self, premises: [State; 2]) -> Result<Ways, ChartError> {
        let [(left, left_status), (right, right_status)] = premises.map(|state| {
            let (category, status) = self.get(state);
            (category.to_buf(), status)
        });
        let (mut ways, mut outcome) = ([[0, u16::MAX]; MOST_WAYS], Ok(()));
        self.grammar
            .combine(left.as_category(), right.as_category(), |rule, made| {
                let Some(status) = Status::after(rule, left_status, right_status) else {
                    return;
                };
                let dearest = &mut ways[MOST_WAYS - 1];
                match self.number(made, status) {
                    Ok(state) if penalty(rule) < dearest[1] => *dearest = [state, penalty(rule)],
                    numbered => outcome = outcome.and(numbered.map(drop)),
                }
                ways.sort_unstable_by_key(|&[state, penalty]| (penalty, state));
            });
        outcome.map(|()| ways)
    }
}
