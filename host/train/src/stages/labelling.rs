//! The teacher labels the corpus, a shard at a time. Runs that share a cache share the work.

use super::Pipeline;
use super::choosing::{Candidates, Offer};
use crate::cache::{self, Key};
use crate::data::corpus::Place;
use crate::data::sentence::Sentence;
use crate::data::soft_labels;
use crate::learning::predict::predict;
use crate::network::tuned::Tuned;
use crate::progress;
use crate::recipe::Labels;
use anyhow::Result;
use rayon::prelude::*;
use std::collections::HashSet;
use std::path::PathBuf;

const SHARD_LINES: usize = 5000;

/// A line longer than this many bytes is a document, not a sentence, and is left unlabelled.
const LONGEST_LINE: usize = 4000;

impl Pipeline {
    /// The key of every label that the teacher has given up to this round.
    pub fn labels_key(&self, round: usize) -> Option<Key> {
        let last = self.recipe.rounds[..=round]
            .iter()
            .rposition(|round| round.label > 0)?;
        Some(cache::key(&(
            self.shards_key(last),
            self.recipe.rounds[last].label,
        )))
    }

    /// It leaves out the round's count, so that raising the count keeps the shards already made.
    fn shards_key(&self, round: usize) -> Key {
        let chooser = self
            .recipe
            .round_before(round)
            .map(|before| self.student_key(before));
        let earlier = round
            .checked_sub(1)
            .and_then(|before| self.labels_key(before));
        let teacher = (self.teacher_key(), self.recipe.theme_width);
        let files = self.keys.corpus.iter().zip(self.corpus_weights(round));
        let files = Vec::from_iter(files.filter(|&(_, weight)| weight > 0.0));
        cache::key(&(teacher, files, chooser, earlier))
    }

    fn corpus_weights(&self, round: usize) -> Vec<f64> {
        let own = &self.recipe.rounds[round].weights;
        let files = self.corpus.files.iter();
        Vec::from_iter(
            files.map(|file| own.get(&file.name).copied().unwrap_or(file.settings.weight)),
        )
    }

    /// Every label that the teacher has given up to this round.
    pub fn labels(&self, round: usize) -> Result<Vec<(Place, Sentence)>> {
        let mut labelled = Vec::new();
        for round in (0..=round).filter(|&round| self.recipe.rounds[round].label > 0) {
            let done: HashSet<_> = labelled.iter().map(|&(place, _)| place).collect();
            let (corpus, topics) = (&self.corpus, &self.recipe.topics);
            let shards = self.make_shards(round, &done)?.into_par_iter();
            let read = shards.map(|shard| soft_labels::read(&shard, corpus, topics));
            labelled.extend(read.collect::<Result<Vec<_>>>()?.into_iter().flatten());
        }
        Ok(labelled)
    }

    /// Has the teacher give this round's labels, and reads no more of them than that needs.
    pub fn make_labels(&self, round: usize) -> Result<()> {
        let earlier = round.checked_sub(1).map(|before| self.labels(before));
        let done = earlier.transpose()?.into_iter().flatten();
        self.make_shards(round, &done.map(|(place, _)| place).collect())
            .map(drop)
    }

    fn make_shards(&self, round: usize, done: &HashSet<Place>) -> Result<Vec<PathBuf>> {
        let name = format!("labels-{}", self.recipe.round_name(round));
        let folder = self.cache.folder("labels", self.shards_key(round))?;
        let student = self
            .recipe
            .round_before(round)
            .map(|before| self.student(before))
            .transpose()?;
        let mut candidates = Candidates::new(
            &self.corpus,
            self.corpus_weights(round),
            self.recipe.seed,
            |place| {
                let text = self.corpus.text(place);
                !done.contains(&place)
                    && !text.trim().is_empty()
                    && text.len() <= LONGEST_LINE
                    && !self.held_out.holds(text)
            },
        );
        if !self.teacher_labels()?.contains(&Labels::Aspects) {
            let given: HashSet<_> = self.given.iter().map(|&(place, _)| place).collect();
            candidates.prefer(|place| given.contains(place));
        }
        let wanted = self.recipe.rounds[round].label;
        let mut shards = Vec::new();
        for first in (0..wanted).step_by(SHARD_LINES) {
            let count = SHARD_LINES.min(wanted - first);
            let offers = candidates.next(count, student.is_some());
            if offers.is_empty() {
                eprintln!("{name}: the corpus has no more lines to label; --corpus adds text");
                break;
            }
            shards.push((folder.join(format!("{first}+{count}.jsonl")), Some(offers)));
        }

        let bar = progress::bar(&name, shards.len());
        let (mut teacher, total) = (None, shards.len());
        // The first pass leaves to other runs the shards that they have begun; the second waits for them.
        for waits in [false, true] {
            for (number, (path, offers)) in (1..).zip(&mut shards) {
                let lock = cache::lock_file(path)?;
                if waits {
                    lock.lock()?;
                } else if lock.try_lock().is_err() {
                    continue;
                }
                if let Some(offers) = offers.take().filter(|_| !path.exists()) {
                    let teacher = match &mut teacher {
                        Some(teacher) => teacher,
                        empty => empty.insert(self.teacher()?),
                    };
                    let labelled = self.label(teacher, student.as_deref(), offers)?;
                    soft_labels::write(
                        path,
                        &self.corpus,
                        &self.recipe.topics,
                        labelled.iter().map(|(place, sentence)| (*place, sentence)),
                    )?;
                    bar.suspend(|| eprintln!("{name}: shard {number} of {total}"));
                }
                bar.set_position(number);
            }
        }
        bar.finish_and_clear();
        Ok(shards.into_iter().map(|(path, _)| path).collect())
    }

    fn label(
        &self,
        teacher: &Tuned,
        student: Option<&[u8]>,
        offers: Vec<Offer>,
    ) -> Result<Vec<(Place, Sentence)>> {
        let mut chosen = Vec::new();
        for offer in offers {
            chosen.extend(offer.choose(&self.corpus, student)?);
        }
        let manner = |place: &Place| {
            let settings = &self.corpus.files[place.file].settings;
            (settings.manner.as_str(), settings.aspect_manner.as_deref())
        };
        chosen.sort_by_key(manner);
        let mut labelled = Vec::new();
        for places in chosen.chunk_by(|left, right| manner(left) == manner(right)) {
            let sentences: Vec<_> = places
                .iter()
                .map(|&place| Sentence::new(self.corpus.text(place)))
                .collect();
            let (manner, aspect_manner) = manner(&places[0]);
            let mut answers = predict(teacher, &sentences, Some(manner))?;
            if aspect_manner.is_some() {
                let others = predict(teacher, &sentences, aspect_manner)?;
                for (answer, other) in answers.iter_mut().zip(others) {
                    answer.labels = other.labels;
                }
            }
            labelled.extend(places.iter().copied().zip(answers));
        }
        if !self.teacher_labels()?.contains(&Labels::Aspects) {
            labelled
                .iter_mut()
                .for_each(|(_, sentence)| sentence.labels.clear());
        }
        Ok(labelled)
    }
}
