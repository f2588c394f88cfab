//! Decodes a pass that has run, and tells the listener.

use core::ops::Range;

use super::batch::{Batch, Window};
use super::themes::Themes;
use super::word::labels;
use super::{Event, Listener, Word};
use crate::decode::{self, Decoder, Kind, Probabilities, Stances};
use crate::network::{Pass, Sequence};
use crate::{Blob, Network};

/// What is kept from one window of a sentence to the next.
pub(super) struct Reporter {
    decoder: Decoder,
    /// Where the sentence's last reported word starts.
    last_start: Option<usize>,
    /// Where its last reported opinion ends.
    last_opinion_end: usize,
}

impl Reporter {
    pub(super) fn new(blob: &Blob<'_>) -> Self {
        Self {
            decoder: Decoder::new(blob.metadata().calibration),
            last_start: None,
            last_opinion_end: 0,
        }
    }

    pub(super) fn report(
        &mut self,
        network: &Network<'_>,
        pass: &Pass<'_>,
        batch: &mut Batch<'_>,
        mut themes: Option<&mut Themes<'_>>,
        listener: &mut Listener<'_>,
    ) {
        let has_opinions = network.blob().has_opinions();
        for index in 0..batch.sequences().len() {
            let (sequence, window) = (batch.sequences()[index], batch.windows()[index]);
            decode::mark(batch.marked_mut(sequence), |kind, word| {
                let word = sequence.words().start + word;
                match kind {
                    Kind::Aspect => Some(pass.probabilities(word)),
                    Kind::Opinion => has_opinions.then(|| pass.opinion(word)),
                    Kind::Target => has_opinions.then(|| pass.target(word)),
                }
                .map(labels)
            });
            let read = Read {
                network,
                pass,
                batch,
                sequence,
            };
            self.words_and_aspects(&read, window, listener);
            self.opinions(&read, window, themes.as_deref_mut(), listener);
            if window.ends_sentence() {
                *self = Self::new(network.blob());
            }
        }
    }

    fn words_and_aspects(&mut self, read: &Read<'_>, window: Window, listener: &mut Listener<'_>) {
        let Read {
            network,
            pass,
            batch,
            sequence,
        } = *read;
        for index in window.answers() {
            let mut word = Word::new(network, pass, batch.spans(), sequence, index);
            let range = word.range();
            if self.last_start.replace(range.start) == Some(range.start) {
                continue;
            }
            let marked = batch.marked(sequence)[index - sequence.words().start];
            let ended = self
                .decoder
                .push_marked(range, word.probabilities(), marked);
            if let Some(aspect) = ended {
                listener(window.input, Event::Aspect(aspect));
            }
            word.in_aspect = self.decoder.open_start().is_some();
            listener(window.input, Event::Word(word));
        }
        if let Some(aspect) = window
            .ends_sentence()
            .then(|| self.decoder.finish())
            .flatten()
        {
            listener(window.input, Event::Aspect(aspect));
        }
    }

    /// An opinion at a seam is seen by both windows, and reported by the first that answers for
    /// any of its words.
    fn opinions(
        &mut self,
        read: &Read<'_>,
        window: Window,
        mut themes: Option<&mut Themes<'_>>,
        listener: &mut Listener<'_>,
    ) {
        let Some(head) = read.network.blob().contents().opinions else {
            return;
        };
        let answers = window.answers();
        let is_wanted = |words: &Range<usize>| {
            let is_own =
                read.index(words.start) < answers.end && answers.start < read.index(words.end);
            let is_new = is_own && read.bytes(words.start).start >= self.last_opinion_end;
            if is_new {
                self.last_opinion_end = read.bytes(words.end - 1).end;
            }
            is_new
        };
        let found = |opinion| {
            listener(window.input, Event::Opinion(opinion));
            if let Some(themes) = &mut themes {
                let theme =
                    themes.of_opinion(read.pass, read.batch.spans(), read.sequence, &opinion);
                listener(window.input, Event::Theme(theme));
            }
        };
        decode::opinions(
            read,
            read.batch.marked(read.sequence),
            head.calibration,
            is_wanted,
            found,
        );
    }
}

/// One sequence of a pass that has run.
#[derive(Clone, Copy)]
struct Read<'r> {
    network: &'r Network<'r>,
    pass: &'r Pass<'r>,
    batch: &'r Batch<'r>,
    sequence: Sequence,
}

impl Read<'_> {
    /// The place in the pass of one of the sequence's words.
    fn index(&self, word: usize) -> usize {
        self.sequence.words().start + word
    }
}

impl Stances for Read<'_> {
    fn topics(&self) -> usize {
        self.network.blob().topics().len()
    }

    fn bytes(&self, word: usize) -> Range<usize> {
        let [start, end] = self.batch.spans()[self.index(word)];
        start..end
    }

    fn opinion(&self, word: usize) -> &Probabilities {
        labels(self.pass.opinion(self.index(word)))
    }

    fn topic(&self, word: usize, topic: usize) -> f32 {
        self.pass.topics(self.index(word))[topic]
    }

    fn link(&self, word: usize, about: usize) -> f32 {
        self.pass.link(self.index(word), self.index(about))
    }
}
