//! The phrases that a search has found, and the order in which it takes them up.

use bytemuck::{Pod, Zeroable};

use super::states::{Outline, State};
use crate::arena::Arena;
use crate::ccg::ChartError;

/// No phrase.
pub(super) const NONE: u32 = u32::MAX;

const INDEX_BITS: u32 = 24;
pub(super) const MOST_PHRASES: usize = 1 << 22;

/// A state over a stretch of words, by its cheapest derivation so far.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Phrase {
    pub(super) cost: u32,
    pub(super) state: State,
    pub(super) start: u8,
    pub(super) end: u8,
    /// A word has none, and a unary rule has only the first.
    pub(super) premises: [u32; 2],
    /// Once it is taken up: its outline, and the last phrases before it to start and to end where it does.
    pub(super) outline: Outline,
    pub(super) earlier: [u32; 2],
    is_taken: u32,
    next_in_bucket: u32,
}

impl Phrase {
    pub(super) fn new(state: State, [start, end]: [u8; 2], cost: u32, premises: [u32; 2]) -> Self {
        Self {
            cost,
            state,
            start,
            end,
            premises,
            ..Self::zeroed()
        }
    }

    fn key(&self) -> u32 {
        u32::from(self.state) << 16 | u32::from(self.start) << 8 | u32::from(self.end)
    }
}

pub(super) struct Agenda<'m> {
    pub(super) phrases: &'m mut [Phrase],
    /// The last phrase of each hash. They are never cleared: one that is stale is told by its phrase.
    buckets: &'m mut [u32],
    /// A binary heap of costs, each with its phrase. A phrase that gets cheaper is entered again.
    heap: &'m mut [u64],
    count: usize,
    waiting: usize,
}

impl<'m> Agenda<'m> {
    pub(super) fn lay_out(phrases: usize, arena: &mut Arena<'m>) -> Self {
        Self {
            phrases: arena.take(phrases),
            buckets: arena.take(phrases),
            heap: arena.take(phrases),
            count: 0,
            waiting: 0,
        }
    }

    pub(super) fn clear(&mut self) {
        (self.count, self.waiting) = (0, 0);
    }

    fn bucket(&self, phrase: &Phrase) -> usize {
        ((u64::from(phrase.key().wrapping_mul(0x9E37_79B1)) * self.buckets.len() as u64) >> 32)
            as usize
    }

    /// Enters a phrase, unless one like it is already as cheap.
    pub(super) fn offer(&mut self, phrase: Phrase) -> Result<(), ChartError> {
        if self.count == self.phrases.len() || self.waiting == self.heap.len() {
            return Err(ChartError::OutOfMemory);
        }
        let (bucket, known) = (self.bucket(&phrase), &self.phrases[..self.count]);
        let last = known
            .get(self.buckets[bucket] as usize)
            .filter(|last| self.bucket(last) == bucket);
        let last = last.map_or(NONE, |_| self.buckets[bucket]);
        let mut index = last;
        while let Some(other) = known
            .get(index as usize)
            .filter(|other| other.key() != phrase.key())
        {
            index = other.next_in_bucket;
        }
        let next_in_bucket = match known.get(index as usize) {
            Some(alike) if alike.cost <= phrase.cost => return Ok(()),
            Some(alike) => alike.next_in_bucket,
            None => {
                index = self.count as u32;
                (self.buckets[bucket], self.count) = (index, self.count + 1);
                last
            }
        };
        self.phrases[index as usize] = Phrase {
            next_in_bucket,
            ..phrase
        };
        // Of two that cost the same, the longer is nearer to the goal.
        let shortness = u64::from(!(phrase.end - phrase.start));
        self.push(u64::from(phrase.cost) << 32 | shortness << INDEX_BITS | u64::from(index));
        Ok(())
    }

    /// The cheapest phrase that has not been taken. No cheaper derivation of it can come later.
    pub(super) fn take(&mut self) -> Option<u32> {
        loop {
            let index = self.pop()? as u32 % (1 << INDEX_BITS);
            if core::mem::replace(&mut self.phrases[index as usize].is_taken, 1) == 0 {
                return Some(index);
            }
        }
    }

    fn push(&mut self, entry: u64) {
        let mut place = self.waiting;
        self.waiting += 1;
        while place > 0 && self.heap[(place - 1) / 2] > entry {
            self.heap[place] = self.heap[(place - 1) / 2];
            place = (place - 1) / 2;
        }
        self.heap[place] = entry;
    }

    fn pop(&mut self) -> Option<u64> {
        self.waiting = self.waiting.checked_sub(1)?;
        let (least, last, mut place) = (self.heap[0], self.heap[self.waiting], 0);
        while 2 * place + 1 < self.waiting {
            let child =
                2 * place + 1 + usize::from(self.heap[2 * place + 2] < self.heap[2 * place + 1]);
            if self.heap[child] >= last {
                break;
            }
            (self.heap[place], place) = (self.heap[child], child);
        }
        self.heap[place] = last;
        Some(least)
    }
}
