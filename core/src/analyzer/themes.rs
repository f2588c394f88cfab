//! Theme vectors, of opinions and of phrases.

use core::ops::Range;

use super::Analyzer;
use super::batch::Token;
use crate::arena::Arena;
use crate::network::{Pass, Sequence, Themer};
use crate::text::Form;
use crate::{Network, Opinion};

type OfOpinion =
    for<'t> fn(&'t mut Themer<'_>, &Pass<'_>, &[[usize; 2]], Sequence, &Opinion) -> &'t [f32];

/// The head is reached only through this, so a program that never asks for themes does not link it.
#[derive(Clone, Copy, Debug, Eq)]
pub(super) struct WantedThemes(OfOpinion);

impl WantedThemes {
    pub(super) const NEW: Self = Self(|themer, pass, spans, sequence, opinion| {
        let (sentence, first) = (&spans[sequence.words()], sequence.words().start);
        let words_in = |bytes: Range<usize>| {
            let before = |limit| first + sentence.partition_point(|&[start, _]| start < limit);
            before(bytes.start)..before(bytes.end)
        };
        let aspect = opinion.aspect.map(|aspect| words_in(aspect.range()));
        themer.theme(pass, words_in(opinion.range()), aspect, sequence.words())
    });
}

impl PartialEq for WantedThemes {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

pub(super) struct Themes<'a> {
    wanted: WantedThemes,
    themer: Themer<'a>,
}

impl<'a> Themes<'a> {
    pub(super) fn new(
        wanted: WantedThemes,
        network: &'a Network<'a>,
        arena: &mut Arena<'a>,
    ) -> Self {
        Self {
            wanted,
            themer: Themer::new(network, arena),
        }
    }

    /// The vector of an opinion of `sequence`. The `spans` are of every word in the pass.
    pub(super) fn of_opinion(
        &mut self,
        pass: &Pass<'_>,
        spans: &[[usize; 2]],
        sequence: Sequence,
        opinion: &Opinion,
    ) -> &[f32] {
        self.wanted.0(&mut self.themer, pass, spans, sequence, opinion)
    }
}

impl Analyzer<'_> {
    /// Gives the theme vector of each phrase to `found`, in order and with its index. A phrase, such
    /// as `refund never came`, is read as one sentence that is all opinion, so its vector compares
    /// with an [`Event::Theme`](super::Event::Theme). Phrases share passes.
    ///
    /// A phrase with no words gives zeros. One longer than the model's window gives the vector of the
    /// words that fit. There are none at all unless the analyzer has
    /// [`Options::themes`](super::Options::themes) and the model has themes.
    pub fn phrase_themes<'t>(
        &mut self,
        phrases: impl IntoIterator<Item = &'t str>,
        mut found: impl FnMut(usize, &[f32]),
    ) {
        let Self {
            network,
            batch,
            pass,
            themes: Some(Themes { themer, .. }),
            ..
        } = self
        else {
            return;
        };
        batch.clear();
        let mut phrases = phrases.into_iter().enumerate().peekable();
        while let Some((index, phrase)) = phrases.next() {
            let tokens = network.blob().text_rules().words(phrase).map(|word| Token {
                span: [word.start, word.end],
                text: &phrase[word],
                form: Form::Plain,
            });
            let is_empty = tokens.clone().next().is_none();
            batch.add_window(index, tokens, 0);
            if is_empty || batch.is_full() || phrases.peek().is_none() {
                pass.run_without_heads(batch.pieces(), batch.sequences());
                for (sequence, window) in batch.sequences().iter().zip(batch.windows()) {
                    found(
                        window.input,
                        themer.theme(pass, sequence.words(), None, sequence.words()),
                    );
                }
                batch.clear();
            }
            if is_empty {
                found(index, themer.theme(pass, 0..0, None, 0..0));
            }
        }
    }
}
