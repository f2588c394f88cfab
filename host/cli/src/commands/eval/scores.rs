//! Runs a model on labelled texts as `analyze` would, and counts its answers.

use std::collections::HashMap;
use std::io;
use std::num::NonZero;

use tagtone_corpus::{Labelled, LabelledOpinion, OpinionScore, Score, Span};
use tagtone_engine::language::Usual;
use tagtone_engine::{Aspect, Opinion, Query, Router, markup, threads};

pub struct Scores {
    pub texts: usize,
    /// Unless the file labels only opinions.
    pub aspects: Option<Score>,
    pub given: Confusion,
    pub opinions: OpinionScore,
}

impl Scores {
    pub fn of(
        router: &Router,
        query: &Query,
        mut gold: Vec<Labelled>,
        threads: Option<NonZero<usize>>,
    ) -> io::Result<Self> {
        gold.iter_mut().for_each(clean);
        let bytes = |record: &Labelled| record.text.len();
        let usual = Usual::of(gold.iter().map(|record| &*record.text));
        let answers = threads::map(
            threads,
            &gold,
            bytes,
            |batch| {
                let found =
                    router.analyze(batch.iter().map(|record| (&*record.text, usual)), query);
                Vec::from_iter(found.into_iter().zip(batch).map(|(found, record)| {
                    let labelled = Vec::from_iter(record.spans.iter().map(Span::range));
                    let mut given = found.model.answer_about_spans([(found.text, &*labelled)]);
                    (found, given.remove(0))
                }))
            },
            || io::Result::Ok(()),
        )?;

        let mut scores = Self {
            texts: gold.len(),
            aspects: None,
            given: Confusion::default(),
            opinions: OpinionScore::default(),
        };
        for (record, (found, given)) in gold.iter().zip(answers) {
            if !record.lacks_aspects {
                let spans = Vec::from_iter(found.answer.aspects.into_iter().map(Span::from));
                let score = scores.aspects.get_or_insert_default();
                score.add(&record.spans, &spans);
                scores.given.add(&record.spans, &given.aspects);
            }
            let named =
                |opinion: &Opinion| LabelledOpinion::answered(opinion, found.model.topic(opinion));
            let opinions = Vec::from_iter(found.answer.opinions.iter().map(named));
            scores.opinions.add(record, &opinions);
        }
        Ok(scores)
    }
}

/// Takes the markup out of a text, and moves its labels along.
fn clean(record: &mut Labelled) {
    let spans = record.spans.iter_mut();
    let opinions = record.opinions.iter_mut().flatten();
    let ranges = opinions.flat_map(|opinion| [&mut opinion.words, &mut opinion.aspect]);
    let offsets = spans
        .flat_map(|span| [&mut span.start, &mut span.end])
        .chain(
            ranges
                .flatten()
                .flat_map(|range| [&mut range.start, &mut range.end]),
        );
    record.text = markup::clean_marked(&record.text, offsets);
}

/// The labelled aspects of each polarity, by the verdict that they got. The last is no verdict,
/// which an aspect gets if it holds no word.
#[derive(Default)]
pub struct Confusion([[usize; 4]; 3]);

impl Confusion {
    fn add(&mut self, gold: &[Span], verdicts: &[Aspect]) {
        let placed = |aspect: &Aspect| (aspect.range(), aspect.polarity as usize);
        let verdicts: HashMap<_, _> = verdicts.iter().map(placed).collect();
        for span in gold {
            self.0[span.polarity as usize][*verdicts.get(&span.range()).unwrap_or(&3)] += 1;
        }
    }

    pub fn accuracy(&self) -> f64 {
        let right: usize = (0..3).map(|polarity| self.0[polarity][polarity]).sum();
        right as f64 / self.0.iter().flatten().sum::<usize>().max(1) as f64
    }

    /// The mean F1 of the polarities that are among the labels or the verdicts.
    pub fn macro_f1(&self) -> f64 {
        let f1 = |polarity: usize| {
            let labelled: usize = self.0[polarity].iter().sum();
            let answered: usize = self.0.iter().map(|row| row[polarity]).sum();
            let both = labelled + answered;
            (both > 0).then(|| 2.0 * self.0[polarity][polarity] as f64 / both as f64)
        };
        let scores = Vec::from_iter((0..3).filter_map(f1));
        scores.iter().fold(0.0, |sum, f1| sum + f1) / scores.len().max(1) as f64
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_rare_polarity_weighs_as_much_as_a_common_one_in_macro_f1() {
        let confusion = Confusion([[8, 0, 0, 0], [1, 0, 0, 1], [0; 4]]);
        assert_eq!(confusion.accuracy(), 0.8);
        assert_eq!(confusion.macro_f1(), 8.0 / 17.0);
    }
}
