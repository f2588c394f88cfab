//! The memory of one pass through the network: several sentences end to end, with no padding.

use core::ops::Range;

use bytemuck::{Pod, Zeroable};

use super::Network;
use super::multiplier::Multiplier;
use super::opinion_head::{link_scale, result_lines};
use crate::arena::Arena;
use crate::kernels::{Attend, Line, in_place, lines};

/// One row of the encoder.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Piece {
    pub(crate) id: u16,
    pub(crate) case: u8,
    /// Its place in its word. The head reads only a word's first piece.
    pub(crate) place: u8,
}

/// Rows that attend to one another: a sentence, or one window of a long one.
#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Sequence {
    pub(crate) first_piece: u16,
    pub(crate) end_piece: u16,
    pub(crate) first_word: u16,
    pub(crate) end_word: u16,
}

impl Sequence {
    pub(crate) fn pieces(&self) -> Range<usize> {
        self.first_piece.into()..self.end_piece.into()
    }

    pub(crate) fn words(&self) -> Range<usize> {
        self.first_word.into()..self.end_word.into()
    }
}

/// How much a pass holds.
#[derive(Clone, Copy, Debug)]
pub(crate) struct PassSize {
    /// Pieces in all: at least one window.
    pub(crate) rows: usize,
    /// A layer runs on whole sequences of at most this many pieces at a time: at least one window.
    pub(crate) group: usize,
    /// Only keys and values are needed for all those at once. The rest runs this many at a time.
    pub(crate) strip: usize,
    pub(crate) explain: bool,
    /// Whether each word's h outlasts the pass.
    pub(crate) keeps_h: bool,
}

/// What the head keeps for each word on request.
pub(crate) struct Explanations<'a> {
    /// A padded row for each word.
    pub(crate) supertag_logits: &'a mut [Line],
    /// The highest of them.
    pub(crate) supertags: &'a mut [u16],
    /// The gate's mean.
    pub(crate) gates: &'a mut [f32],
    /// For each word, a window's length of room for its weights over its sequence's words.
    pub(crate) attention: &'a mut [f32],
}

/// The activations of a pass.
pub(crate) struct Pass<'a> {
    pub(super) network: &'a Network<'a>,
    pub(super) multiplier: Multiplier<'a>,
    pub(super) group: usize,
    pub(super) strip: usize,
    /// The words of the last run.
    pub(super) words: usize,
    pub(super) link_scale: f32,
    /// The encoder's rows, then each word's h.
    pub(super) x: &'a mut [Line],
    /// The keys of the words' links. Without this, they take the place of h.
    pub(super) link_keys: Option<&'a mut [Line]>,
    /// The keys and values of each attention in turn, and at last the heads' results.
    pub(super) shared: &'a mut [Line],
    /// The place in its sequence of each of a group's rows.
    pub(super) positions: &'a mut [u16],
    /// A strip of embeddings, queries, `s`, `e` or `o`.
    pub(super) narrow: &'a mut [Line],
    /// A strip of hidden units, or of `a` and `g`, and attention's spare lines.
    pub(super) wide: &'a mut [Line],
    pub(crate) explanations: Option<Explanations<'a>>,
}

impl<'a> Pass<'a> {
    pub(crate) fn new(network: &'a Network<'a>, size: PassSize, arena: &mut Arena<'a>) -> Self {
        let PassSize {
            rows,
            group,
            strip,
            explain,
            keeps_h,
        } = size;
        let d = network.blob.dimensions();
        let widest = d.width.max(d.head_width);
        let head_strip = strip * lines(d.head_width);
        let spare = |columns| match network.attends_by_row() {
            true => in_place::spare_lines(d.heads, d.window),
            false => Attend::spare_lines(columns, d.window),
        };
        let wide = (strip * lines(d.feed_forward))
            .max(spare(d.width))
            .max(head_strip + head_strip.max(spare(d.head_width)));
        let of_heads = (1 + 2 * lines(d.head_width)).max(result_lines(&network.blob));
        let shared = (group * 2 * lines(d.width)).max(rows * of_heads);
        Self {
            network,
            multiplier: Multiplier::new(
                network,
                strip,
                widest.max(d.rank).max(d.feed_forward),
                arena,
            ),
            group,
            strip,
            words: 0,
            link_scale: link_scale(d),
            x: arena.take(rows * lines(d.width)),
            link_keys: keeps_h.then(|| arena.take(rows * lines(d.link_width()))),
            shared: arena.take(shared),
            positions: arena.take(group),
            narrow: arena.take(strip * lines(widest.max(d.rank))),
            wide: arena.take(wide),
            explanations: explain.then(|| Explanations {
                supertag_logits: arena.take(rows * lines(d.supertags)),
                supertags: arena.take(rows),
                gates: arena.take(rows),
                attention: arena.take(rows * d.window),
            }),
        }
    }
}
