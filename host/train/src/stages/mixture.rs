//! What a student reads in a round, and how much of each.

use super::Pipeline;
use crate::data::corpus::Place;
use crate::data::gold::GoldSet;
use crate::data::joining::join_opposites;
use crate::data::recasing::recase;
use crate::data::sentence::Sentence;
use crate::data::swapping::swap_aspects;
use crate::data::themes::Names;
use crate::measure;
use anyhow::{Context, Result};
use fastrand::Rng;
use rayon::prelude::*;
use std::collections::HashMap;
use std::{fs, iter};

/// The most copies of each labelled sentence, with its aspects swapped, that a student sees.
const SWAPPED_COPIES: usize = 8;

/// The share of a set's weight that goes to those copies.
const SWAPPED_SHARE: f64 = 0.3;

/// Sentences, and their share of a round.
pub type Part = (Vec<Sentence>, f64);

impl Pipeline {
    /// The sets that a round learns from, and their weights in it.
    pub fn student_sets(&self, round: usize) -> impl Iterator<Item = (&GoldSet, f64)> + Clone {
        let own = &self.recipe.rounds[round].weights;
        (self.sets.iter())
            .map(|set| {
                (
                    set,
                    own.get(&set.name).copied().unwrap_or(set.student_weight),
                )
            })
            .filter(|&(set, weight)| weight > 0.0 && !set.train.is_empty())
    }

    /// The first part has the soft labels.
    pub fn mixture(&self, round: usize, seed: u64) -> Result<Vec<Part>> {
        let settings = &self.recipe.rounds[round];
        let draws = |share: f64| (share * settings.schedule.sentences as f64) as usize;
        let aspect_teacher = self
            .recipe
            .aspects_from
            .as_ref()
            .map(|path| fs::read(path).with_context(|| path.display().to_string()));
        let aspect_teacher = aspect_teacher.transpose()?;
        let fill = |sentences: &mut [Sentence]| {
            aspect_teacher
                .as_ref()
                .map_or(Ok(()), |blob| measure::fill_labels(blob, sentences))
        };

        let labels = self.labels_with_given_aspects(round)?;
        let pooled = self
            .given
            .iter()
            .filter(|_| settings.supplied_share.is_none());
        let (files, mut soft) = self.sentences(pooled.chain(&labels));
        drop(labels);
        fill(&mut soft)?;
        let (_, supplied) = self.sentences(
            self.given
                .iter()
                .filter(|_| settings.supplied_share.is_some()),
        );
        eprintln!(
            "{}: {} sentences with soft labels",
            self.recipe.round_name(round),
            soft.len() + supplied.len()
        );

        let mut random = Rng::with_seed(seed);
        let mut joined = join_opposites(
            files.into_iter().zip(&soft),
            draws(settings.joined_share),
            &mut random,
        );
        joined.retain(|sentence| !self.held_out.holds(&sentence.text));
        for sentence in soft.iter_mut().chain(&mut joined) {
            if random.f64() < settings.recased_share {
                recase(sentence, &mut random);
            }
        }
        let share_of =
            |sentences: &[Sentence], share| if sentences.is_empty() { 0.0 } else { share };
        let joined_share = share_of(&joined, settings.joined_share);
        let supplied_share = share_of(&supplied, settings.supplied_share.unwrap_or(0.0));
        let names = match settings.schedule.theme_weight > 0.0 {
            true => self.names()?,
            false => Names::new(),
        };
        let phrases = Sentence::phrases(&names);
        let name_share = share_of(&phrases, settings.name_share);
        let other_shares = settings.treebank_share + joined_share + supplied_share + name_share;
        let soft_share = 1.0 - settings.gold_share - other_shares;
        let gold_share = settings.gold_share + soft_share - share_of(&soft, soft_share);
        let mut parts = vec![
            (soft, soft_share),
            (joined, joined_share),
            (self.treebanks.train.clone(), settings.treebank_share),
            (supplied, supplied_share),
            (phrases, name_share),
        ];

        let sets = self.student_sets(round);
        let total_weight: f64 = sets.clone().map(|(_, weight)| weight).sum();
        for (set, weight) in sets {
            let weight = gold_share * weight / total_weight;
            let copies = (2 * draws(weight * SWAPPED_SHARE)).div_ceil(set.train.len());
            let mut swapped = swap_aspects(&set.train, copies.min(SWAPPED_COPIES), seed);
            swapped.retain(|sentence| !self.held_out.holds(&sentence.text));
            let mut train = set.train.clone();
            fill(&mut train)?;
            train
                .iter_mut()
                .for_each(|sentence| sentence.point_at(&names));
            parts.extend([
                (train, weight * (1.0 - SWAPPED_SHARE)),
                (swapped, weight * SWAPPED_SHARE),
            ]);
        }
        Ok(parts)
    }

    /// The teacher's labels. Where it gives no aspects, those of `--soft-labels` stand in.
    fn labels_with_given_aspects(&self, round: usize) -> Result<Vec<(Place, Sentence)>> {
        let given: HashMap<_, _> = self
            .given
            .iter()
            .map(|(place, sentence)| (place, &sentence.labels))
            .collect();
        let mut labels = self.labels(round)?;
        for (place, sentence) in labels
            .iter_mut()
            .filter(|(_, sentence)| sentence.labels.is_empty())
        {
            sentence.labels = given
                .get(place)
                .map_or(Vec::new(), |&labels| labels.clone());
        }
        Ok(labels)
    }

    /// Each sentence of these lines that is not held out, and its file.
    fn sentences<'a>(
        &self,
        lines: impl Iterator<Item = &'a (Place, Sentence)>,
    ) -> (Vec<usize>, Vec<Sentence>) {
        let held_out = &self.held_out;
        Vec::from_iter(lines)
            .into_par_iter()
            .flat_map_iter(|(place, sentence)| iter::repeat(place.file).zip(sentence.split()))
            .filter(|(_, sentence)| !held_out.holds(&sentence.text))
            .unzip()
    }
}
