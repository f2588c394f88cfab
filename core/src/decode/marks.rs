//! Settles which words are in which spans, so that none ends inside `don't` or in punctuation.

use core::ops::Range;

use bytemuck::{Pod, Zeroable};

use super::{Probabilities, begin_and_inside};
use crate::text::Form;

/// The kinds of span that a model labels, each apart from the others.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// An aspect, from the head of Tian et al.
    Aspect,
    /// An opinion's words.
    Opinion,
    /// What an opinion is about.
    Target,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Mark {
    Outside,
    Begins,
    /// After a word that is outside, it begins a span too.
    Continues,
}

/// A word's form, and its place in each kind of span.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct Marked {
    form: u8,
    marks: [u8; 3],
}

impl Marked {
    /// A word that is in no span yet.
    pub const fn new(form: Form) -> Self {
        Self {
            form: form as u8,
            marks: [Mark::Outside as u8; 3],
        }
    }

    fn form(self) -> Form {
        Form::from_byte(self.form)
    }

    pub(super) fn is_plain(self) -> bool {
        self.form() == Form::Plain
    }

    pub(super) fn get(self, kind: Kind) -> Mark {
        match self.marks[kind as usize] {
            1 => Mark::Begins,
            2 => Mark::Continues,
            _ => Mark::Outside,
        }
    }

    fn is_in(self, kind: Kind) -> bool {
        self.get(kind) != Mark::Outside
    }

    fn set(&mut self, kind: Kind, mark: Mark) {
        self.marks[kind as usize] = mark as u8;
    }
}

/// Marks a sentence's new `words` from their probabilities. A kind that has none stays outside.
pub fn mark<'p>(
    words: &mut [Marked],
    probabilities: impl Fn(Kind, usize) -> Option<&'p Probabilities>,
) {
    const KINDS: [Kind; 3] = [Kind::Opinion, Kind::Target, Kind::Aspect];
    for kind in KINDS {
        mark_likeliest(words, kind, &probabilities);
    }
    for kind in KINDS {
        mend(words, kind);
    }
}

/// The likeliest marks in which only a word of a span is continued (Viterbi's algorithm). Deciding word
/// by word would cut "not worth it" in two wherever the model doubts one word.
fn mark_likeliest<'p>(
    words: &mut [Marked],
    kind: Kind,
    probabilities: &impl Fn(Kind, usize) -> Option<&'p Probabilities>,
) {
    /// Added to the mark that a word has in a span, if the words so far are likelier with it outside.
    const RATHER_OUTSIDE: u8 = 4;
    /// So much of a continuation's chance may begin a span, so that a sure one is never lost.
    const STRAY_SHARE: f32 = 0.01;
    // A target is told only if an opinion links to it, so a doubtful one costs little.
    let outside_weight = if kind == Kind::Target { 0.7 } else { 1.0 };

    // The chance of the best marks so far that end in a span, over that of the best of all.
    let mut open = 0.0;
    for (index, word) in words.iter_mut().enumerate() {
        let Some(probabilities) = probabilities(kind, index) else {
            return;
        };
        let [begin, inside] = begin_and_inside(probabilities);
        let (begun, continued) = (begin.max(STRAY_SHARE * inside), open * inside);
        let (mark, chance) = match continued > begun {
            true => (Mark::Continues, continued),
            false => (Mark::Begins, begun),
        };
        let outside = outside_weight * probabilities[0];
        (word.marks[kind as usize], open) = match chance > outside {
            true => (mark as u8, 1.0),
            false => (mark as u8 | RATHER_OUTSIDE, chance / outside),
        };
    }
    let mut is_continued = false;
    for word in words.iter_mut().rev() {
        if is_continued {
            word.marks[kind as usize] &= !RATHER_OUTSIDE;
        }
        is_continued = word.get(kind) == Mark::Continues;
    }
}

fn mend(words: &mut [Marked], kind: Kind) {
    trim(words, kind);
    let mut from = 0;
    while let Some(unit) = joined_from(words, from, |form| form == Form::Bond) {
        from = unit.end;
        if words[unit.clone()].iter().any(|word| word.is_in(kind)) {
            fill(&mut words[unit], kind);
        }
    }
    // "check-in" is one thing, but in "food-great" a thing meets its verdict.
    let rival = if kind == Kind::Opinion {
        Kind::Target
    } else {
        Kind::Opinion
    };
    from = 0;
    while let Some(compound) = joined_from(words, from, |form| {
        matches!(form, Form::Bond | Form::Hyphen)
    }) {
        from = compound.end;
        let parts = &mut words[compound];
        let is_claimed = |word: &Marked| word.is_plain() && word.is_in(rival) && !word.is_in(kind);
        if spans(parts, kind).count() == 1 && !parts.iter().any(is_claimed) {
            fill(parts, kind);
        }
    }
    trim(words, kind);
}

/// The next run of words that have a joint between each two.
fn joined_from(words: &[Marked], from: usize, is_joint: fn(Form) -> bool) -> Option<Range<usize>> {
    let joins = |at: usize| at + 1 < words.len() && is_joint(words[at].form());
    let start = (from..words.len()).find(|&at| joins(at + 1))?;
    let mut end = start + 1;
    while joins(end) {
        end += 2;
    }
    Some(start..end)
}

/// Puts all these words in one span.
fn fill(words: &mut [Marked], kind: Kind) {
    let Some((first, rest)) = words.split_first_mut() else {
        return;
    };
    if !first.is_in(kind) {
        first.set(kind, Mark::Begins);
    }
    rest.iter_mut()
        .for_each(|word| word.set(kind, Mark::Continues));
}

/// Takes from the ends of each span whatever is not a plain word.
fn trim(words: &mut [Marked], kind: Kind) {
    let mut from = 0;
    while let Some(span) = span_from(words, kind, from) {
        from = span.end;
        let span = &mut words[span];
        let first = span
            .iter()
            .position(|word| word.is_plain())
            .unwrap_or(span.len());
        let end = span
            .iter()
            .rposition(|word| word.is_plain())
            .map_or(first, |last| last + 1);
        for (index, word) in span.iter_mut().enumerate() {
            if !(first..end).contains(&index) {
                word.set(kind, Mark::Outside);
            } else if index == first && first > 0 {
                word.set(kind, Mark::Begins);
            }
        }
    }
}

fn span_from(words: &[Marked], kind: Kind, from: usize) -> Option<Range<usize>> {
    let start = (from..words.len()).find(|&at| words[at].is_in(kind))?;
    let more = words[start + 1..]
        .iter()
        .take_while(|word| word.get(kind) == Mark::Continues);
    Some(start..start + 1 + more.count())
}

/// The words of each span of a kind.
pub(super) fn spans(words: &[Marked], kind: Kind) -> impl Iterator<Item = Range<usize>> {
    core::iter::successors(span_from(words, kind, 0), move |last| {
        span_from(words, kind, last.end)
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::text::Rules;
    use std::vec::Vec;

    /// `labels` has a letter for each word: `B` or `I` for a target, `b` or `i` for an opinion.
    fn mended<'t>(text: &'t str, labels: &str, kind: Kind) -> Vec<&'t str> {
        const LABELS: [Probabilities; 3] = [
            [1.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0],
            [0.0, 1.0, 0.0, 0.0, 0.0, 0.0, 0.0],
            [0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 0.0],
        ];
        let ranges: Vec<_> = Rules::V3.words(text).collect();
        assert_eq!(ranges.len(), labels.len(), "{text}");
        let mut words = Vec::from_iter(
            ranges
                .iter()
                .map(|word| Marked::new(Form::of(Rules::V3, text, word.clone()))),
        );
        mark(&mut words, |kind, word| {
            let letters = if kind == Kind::Opinion { ".bi" } else { ".BI" };
            LABELS.get(letters.find(&labels[word..=word]).unwrap_or(0))
        });
        let bytes = |span: Range<usize>| &text[ranges[span.start].start..ranges[span.end - 1].end];
        spans(&words, kind).map(bytes).collect()
    }

    /// Each word's chances of being outside, of beginning and of continuing.
    fn likeliest(words: &[[f32; 3]], kind: Kind) -> Vec<(usize, usize)> {
        let labels = Vec::from_iter(words.iter().map(|&[o, b, i]| [o, b, i, 0.0, 0.0, 0.0, 0.0]));
        let mut words = std::vec![Marked::new(Form::Plain); labels.len()];
        mark(&mut words, |_, word| labels.get(word));
        Vec::from_iter(spans(&words, kind).map(|span| (span.start, span.end)))
    }

    #[test]
    fn a_doubtful_word_is_taken_in_if_a_sure_one_continues_it() {
        let [begin, inside, outside] = [[0.1, 0.9, 0.0], [0.1, 0.0, 0.9], [1.0, 0.0, 0.0]];
        let [perhaps_begin, perhaps_inside] = [[0.6, 0.4, 0.0], [0.6, 0.0, 0.4]];
        for (words, expected) in [
            (&[begin, perhaps_inside, inside][..], &[(0, 3)][..]),
            (&[outside, perhaps_begin, inside], &[(1, 3)]),
            (&[begin, perhaps_inside, outside], &[(0, 1)]),
            (&[begin, begin, inside], &[(0, 1), (1, 3)]),
            (&[outside, [0.4, 0.0, 0.6]], &[]),
            (&[outside, [0.0, 0.0, 1.0]], &[(1, 2)]),
            (&[[f32::NAN; 3], [0.0; 3], begin], &[(2, 3)]),
        ] {
            assert_eq!(likeliest(words, Kind::Opinion), expected, "{words:?}");
        }
    }

    #[test]
    fn a_target_needs_less_than_an_aspect() {
        let word = [[0.55, 0.45, 0.0]];
        assert_eq!(likeliest(&word, Kind::Target), [(0, 1)]);
        assert_eq!(likeliest(&word, Kind::Aspect), []);
    }

    #[test]
    fn a_span_holds_a_compound_whole() {
        for labels in ["BI..", "B...", "..B.", "BII."] {
            assert_eq!(
                mended("Check-out easy", labels, Kind::Target),
                ["Check-out"]
            );
        }
        assert_eq!(
            mended("a state-of-the-art oven", ".bi......", Kind::Opinion),
            ["state-of-the-art"]
        );
    }

    #[test]
    fn a_hyphen_between_a_thing_and_its_verdict_joins_nothing() {
        assert_eq!(mended("food-great", "BIb", Kind::Target), ["food"]);
        assert_eq!(mended("food-great", "B.b", Kind::Opinion), ["great"]);
        assert_eq!(mended("soup-salad", "B.B", Kind::Aspect), ["soup", "salad"]);
    }

    #[test]
    fn no_span_ends_inside_a_contraction_or_a_number() {
        assert_eq!(
            mended("It doesn't work", "...bi", Kind::Opinion),
            ["doesn't work"]
        );
        assert_eq!(mended("I don't", ".b..", Kind::Opinion), ["don't"]);
        assert_eq!(mended("Food 2/10", "Bb.b", Kind::Opinion), ["2/10"]);
    }

    #[test]
    fn an_elided_article_stays_out_of_a_span_and_a_negation_in() {
        assert_eq!(mended("L'hôtel", "..B", Kind::Target), ["hôtel"]);
        assert_eq!(mended("dell’app", ".BI", Kind::Target), ["app"]);
        assert_eq!(mended("n'est pas", "..bi", Kind::Opinion), ["n'est pas"]);
        assert_eq!(mended("O'Hare", "..B", Kind::Target), ["O'Hare"]);
        assert_eq!(Form::of(Rules::V2, "l'app", 1..2), Form::Bond);
    }

    #[test]
    fn no_span_starts_or_ends_in_punctuation_or_a_possessive() {
        assert_eq!(
            mended("(the chef's) -", "BIIIIIB", Kind::Aspect),
            ["the chef"]
        );
        assert_eq!(
            mended("chef's special", "BIII", Kind::Aspect),
            ["chef's special"]
        );
        assert_eq!(mended("on check-in", "..B.", Kind::Aspect), [""; 0]);
        assert_eq!(mended("Camera 👍!", "Bbi", Kind::Opinion), ["👍"]);
    }
}
