//! Seeing why: each word's label and supertag, and what each aspect attended to.

use std::collections::BTreeMap;
use std::ops::Range;

use tagtone_core::decode::{LABELS, label_index};
use tagtone_core::strings::Strings;
use tagtone_core::{Aspect, Event, Opinion, Word};

/// The most words that an explanation names.
const ATTENDED_WORDS: usize = 3;

/// All that [`Model::inspect`](crate::Model::inspect) finds in one input.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Inspection<'m> {
    /// Its words, in order.
    pub words: Vec<TaggedWord<'m>>,
    /// Its aspects, in order.
    pub aspects: Vec<ExplainedAspect<'m>>,
    /// Its opinions, in order.
    pub opinions: Vec<Opinion>,
}

/// A word and its tags.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct TaggedWord<'m> {
    /// Its bytes.
    pub range: Range<usize>,
    /// `O`, or `B-` or `I-` and its aspect's polarity: `POS`, `NEG` or `NEU`.
    pub label: &'static str,
    /// Its CCG category, unless the model has no supertags.
    pub supertag: Option<&'m str>,
}

/// An aspect and the reasons for it, averaged over its words.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct ExplainedAspect<'m> {
    /// The aspect.
    pub aspect: Aspect,
    /// Near 1 the answer rests on the words' own encoding, and near 0 on the supertags of the words
    /// that they attend to.
    pub gate: f32,
    /// The few words that it attends to most, strongest first.
    pub attends: Vec<AttendedWord<'m>>,
}

/// A word that an aspect attends to.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct AttendedWord<'m> {
    /// Its bytes.
    pub range: Range<usize>,
    /// Its CCG category, unless the model has no supertags.
    pub supertag: Option<&'m str>,
    /// Its share of the aspect's attention, from 0 to 1.
    pub weight: f32,
}

/// Builds inspections from an analyzer's events.
pub(crate) struct Inspector<'m> {
    supertags: Strings<'m>,
    inspections: Vec<Inspection<'m>>,
    open: OpenAspect<'m>,
}

/// Sums over the words of the aspect that is being read.
#[derive(Default)]
struct OpenAspect<'m> {
    words: usize,
    gate: f32,
    /// By each attended word's start.
    attention: BTreeMap<usize, AttendedWord<'m>>,
}

impl<'m> Inspector<'m> {
    pub(crate) fn new(supertags: Strings<'m>, inputs: usize) -> Self {
        Self {
            supertags,
            inspections: vec![Inspection::default(); inputs],
            open: OpenAspect::default(),
        }
    }

    pub(crate) fn note(&mut self, input: usize, event: Event<'_>) {
        match event {
            Event::Word(word) => self.add_word(input, word),
            Event::Aspect(aspect) => self.close_aspect(input, aspect),
            Event::Opinion(opinion) => self.inspections[input].opinions.push(opinion),
            _ => {}
        }
    }

    pub(crate) fn finish(self) -> Vec<Inspection<'m>> {
        self.inspections
    }

    fn add_word(&mut self, input: usize, word: Word<'_>) {
        let explanation = word
            .explanation()
            .expect("inspections ask for explanations");
        let supertag = self.supertags.get(explanation.supertag());
        self.inspections[input].words.push(TaggedWord {
            range: word.range(),
            label: LABELS[0],
            supertag,
        });
        if !word.in_aspect() {
            return;
        }
        self.open.words += 1;
        self.open.gate += explanation.gate();
        for paid in explanation.attention() {
            let supertag = self.supertags.get(paid.supertag);
            let sum = self.open.attention.entry(paid.range.start);
            sum.or_insert(AttendedWord {
                range: paid.range,
                supertag,
                weight: 0.0,
            })
            .weight += paid.weight;
        }
    }

    fn close_aspect(&mut self, input: usize, aspect: Aspect) {
        let OpenAspect {
            words,
            gate,
            attention,
        } = std::mem::take(&mut self.open);
        let inspection = &mut self.inspections[input];
        for word in inspection.words.iter_mut().rev().take(words) {
            word.label = LABELS[label_index(aspect.polarity, word.range.start == aspect.start)];
        }
        let mut ranked: Vec<_> = attention.into_values().collect();
        ranked.sort_by(|a, b| b.weight.total_cmp(&a.weight));
        let strongest = ranked.iter().take(ATTENDED_WORDS).cloned();
        let attends = strongest
            .map(|word| AttendedWord {
                weight: word.weight / words as f32,
                ..word
            })
            .collect();
        inspection.aspects.push(ExplainedAspect {
            aspect,
            gate: gate / words as f32,
            attends,
        });
    }
}
