//! The sentences that wait for the next pass, cut into windows where they are too long.

use core::ops::Range;

use bytemuck::{Pod, Zeroable};

use crate::arena::Arena;
use crate::blob::Blob;
use crate::decode::Marked;
use crate::network::{Piece, Sequence};
use crate::text::{Form, Vocabulary};

/// A word for the model to read.
#[derive(Clone, Copy)]
pub(super) struct Token<'t> {
    pub(super) text: &'t str,
    /// The start and end to report for it.
    pub(super) span: [usize; 2],
    pub(super) form: Form,
}

/// What to report of one sequence.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Window {
    /// The index of the input that it came from.
    pub(super) input: usize,
    first_answer: usize,
    end_answer: usize,
    /// 1 or 0: a `bool` cannot be cut from arbitrary bytes.
    ends_sentence: usize,
}

impl Window {
    /// The words that this window answers for. The others are only their context.
    pub(super) fn answers(&self) -> Range<usize> {
        self.first_answer..self.end_answer
    }

    pub(super) fn ends_sentence(&self) -> bool {
        self.ends_sentence != 0
    }
}

/// Where the next window of a long sentence starts.
pub(super) struct NextWindow {
    /// This many words later than the last one.
    pub(super) skipped: usize,
    /// This many of its words have their answer already.
    pub(super) answered: usize,
}

pub(super) struct Batch<'a> {
    vocabulary: Vocabulary<'a>,
    /// The most pieces in a sequence.
    window: usize,
    pieces: &'a mut [Piece],
    spans: &'a mut [[usize; 2]],
    marked: &'a mut [Marked],
    sequences: &'a mut [Sequence],
    windows: &'a mut [Window],
    /// The number of sequences, and of windows.
    count: usize,
}

impl<'a> Batch<'a> {
    pub(super) fn new(blob: &Blob<'a>, rows: usize, arena: &mut Arena<'a>) -> Self {
        let (vocabulary, window) = (blob.vocabulary(), blob.dimensions().window);
        // Each sequence has a piece, and one is added only while a whole window would fit.
        let most_sequences = rows - window + 1;
        Self {
            vocabulary,
            window,
            pieces: arena.take(rows),
            spans: arena.take(rows),
            marked: arena.take(rows),
            sequences: arena.take(most_sequences),
            windows: arena.take(most_sequences),
            count: 0,
        }
    }

    fn last(&self) -> Sequence {
        self.sequences().last().copied().unwrap_or_default()
    }

    pub(super) fn pieces(&self) -> &[Piece] {
        &self.pieces[..self.last().pieces().end]
    }

    pub(super) fn spans(&self) -> &[[usize; 2]] {
        &self.spans[..self.last().words().end]
    }

    pub(super) fn marked(&self, sequence: Sequence) -> &[Marked] {
        &self.marked[sequence.words()]
    }

    pub(super) fn marked_mut(&mut self, sequence: Sequence) -> &mut [Marked] {
        &mut self.marked[sequence.words()]
    }

    pub(super) fn sequences(&self) -> &[Sequence] {
        &self.sequences[..self.count]
    }

    pub(super) fn windows(&self) -> &[Window] {
        &self.windows[..self.count]
    }

    /// Whether another window might not fit.
    pub(super) fn is_full(&self) -> bool {
        self.pieces().len() + self.window > self.pieces.len()
    }

    pub(super) fn clear(&mut self) {
        self.count = 0;
    }

    /// Adds as many of a sentence's `tokens` as one window holds, to a batch that is not full. The
    /// first `answered` of them are context, which the window before answered for.
    pub(super) fn add_window<'t>(
        &mut self,
        input: usize,
        tokens: impl Iterator<Item = Token<'t>>,
        answered: usize,
    ) -> Option<NextWindow> {
        let Sequence {
            end_piece: first_piece,
            end_word: first_word,
            ..
        } = self.last();
        let pieces = &mut self.pieces[first_piece.into()..][..self.window];
        let spans = &mut self.spans[first_word.into()..];
        let (mut length, mut words, mut ends_sentence) = (0, 0, true);
        for token in tokens {
            let word = self.vocabulary.encode(token.text);
            // The first new word always gets in, cut short if the window is tiny, so that every
            // window makes progress.
            if length + word.pieces.len() > self.window && words > answered {
                ends_sentence = false;
                break;
            }
            for ((slot, &id), place) in pieces[length..].iter_mut().zip(&word.pieces).zip(0..) {
                *slot = Piece {
                    id,
                    case: word.case as u8,
                    place,
                };
                length += 1;
            }
            spans[words] = token.span;
            self.marked[usize::from(first_word) + words] = Marked::new(token.form);
            words += 1;
        }
        if words == 0 {
            return None;
        }

        let next = (!ends_sentence).then(|| overlap(&pieces[..length], answered, self.window / 4));
        let answers_end = next
            .as_ref()
            .map_or(words, |next| next.skipped + next.answered);
        self.windows[self.count] = Window {
            input,
            first_answer: usize::from(first_word) + answered,
            end_answer: usize::from(first_word) + answers_end,
            ends_sentence: ends_sentence.into(),
        };
        let (end_piece, end_word) = (first_piece + length as u16, first_word + words as u16);
        self.sequences[self.count] = Sequence {
            first_piece,
            end_piece,
            first_word,
            end_word,
        };
        self.count += 1;
        next
    }
}

/// Hands a full window over to the next, so that the words on both sides of the seam are answered
/// with about `margin` pieces of context across it.
fn overlap(pieces: &[Piece], answered: usize, margin: usize) -> NextWindow {
    let starts = || (0..pieces.len()).filter(|&at| pieces[at].place == 0);
    let words_before = |limit| starts().take_while(|&at| at < limit).count();
    let kept = words_before(pieces.len().saturating_sub(margin)).max(answered + 1);
    let seam = starts().nth(kept).unwrap_or(pieces.len());
    let skipped = words_before(seam.saturating_sub(margin));
    NextWindow {
        skipped,
        answered: kept - skipped,
    }
}
