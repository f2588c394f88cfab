//! A round of a student's training, and its export.

use super::Pipeline;
use crate::cache::{self, Key};
use crate::data::joining::join_opposites;
use crate::data::recasing::recase;
use crate::data::sentence::Sentence;
use crate::data::swapping::swap_aspects;
use crate::learning::fit::{Run, Source};
use crate::measure::calibration;
use crate::network::batch::Example;
use crate::network::pretrained::Pretrained;
use crate::network::student::Student;
use crate::network::student_start;
use anyhow::{Context, Result};
use fastrand::Rng;
use std::fs;
use std::iter;
use std::path::Path;
use tagtone_core::decode::Calibration;

/// How many copies of each labelled sentence, with its aspects swapped, a student sees with their labels.
const SWAPPED_COPIES: usize = 8;

/// The share of a set's weight that goes to those copies.
const SWAPPED_SHARE: f64 = 0.3;

fn is_blob(start: &str) -> bool {
    Path::new(start)
        .extension()
        .is_some_and(|extension| extension == "tagtone")
}

impl Pipeline {
    pub fn student_key(&self, round: usize) -> Key {
        let settings = &self.recipe.rounds[round];
        let student = &self.recipe.students[&settings.student];
        let before = self
            .recipe
            .round_before(round)
            .map(|before| self.student_key(before));
        let start_blob =
            is_blob(&student.start).then(|| cache::file_key(Path::new(&student.start)).ok());
        let weights = Vec::from_iter(
            self.sets
                .iter()
                .filter(|set| !set.train.is_empty())
                .map(|set| set.student_weight),
        );
        let inputs = (
            self.keys.gold,
            weights,
            self.keys.treebanks,
            self.keys.given,
            self.labels_key(round),
        );
        cache::key(&(
            self.recipe.seed,
            settings,
            student,
            start_blob,
            before,
            inputs,
        ))
    }

    /// The student's blob after this round.
    pub fn student(&self, round: usize) -> Result<Vec<u8>> {
        let name = self.recipe.round_name(round);
        let folder = self.cache.folder(&name, self.student_key(round))?;
        let path = folder.join("model.tagtone");
        if !path.exists() {
            let student = self.distil(round, &folder.join("checkpoint.safetensors"))?;
            cache::replace(&path, &self.export(round, &student)?)?;
        }
        let blob = fs::read(&path).with_context(|| path.display().to_string())?;
        super::report::once(&name, &folder, || self.development_report(&blob))?;
        Ok(blob)
    }

    fn distil(&self, round: usize, checkpoint: &Path) -> Result<Student> {
        let settings = &self.recipe.rounds[round];
        let seed = self.recipe.seed.wrapping_add(round as u64);
        let labels = self.labels(round)?;
        let (files, mut soft): (Vec<_>, Vec<_>) = self
            .given
            .iter()
            .chain(&labels)
            .flat_map(|(place, sentence)| iter::repeat(place.file).zip(sentence.split()))
            .filter(|(_, sentence)| !self.held_out.holds(&sentence.text))
            .unzip();
        drop(labels);
        let student = self.start(round, &soft)?;

        let mut random = Rng::with_seed(seed);
        let count = (settings.joined_share * settings.schedule.sentences as f64) as usize;
        let mut joined = join_opposites(files.into_iter().zip(&soft), count, &mut random);
        joined.retain(|sentence| !self.held_out.holds(&sentence.text));
        for sentence in soft.iter_mut().chain(&mut joined) {
            if random.f64() < settings.recased_share {
                recase(sentence, &mut random);
            }
        }
        let source = |sentences: &[Sentence], weight| Source {
            examples: Example::all(&student, sentences, None),
            weight,
        };
        let joined_share = if joined.is_empty() {
            0.0
        } else {
            settings.joined_share
        };
        let soft_share = 1.0 - settings.gold_share - settings.treebank_share - joined_share;
        let gold_share = settings.gold_share + if soft.is_empty() { soft_share } else { 0.0 };
        eprintln!(
            "{}: {} sentences with soft labels",
            self.recipe.round_name(round),
            soft.len()
        );
        let mut sources = vec![
            source(&soft, soft_share),
            source(&joined, joined_share),
            source(&self.treebanks.train, settings.treebank_share),
        ];
        drop((soft, joined));

        let sets = self
            .sets
            .iter()
            .filter(|set| !set.train.is_empty() && set.student_weight > 0.0);
        let total_weight: f64 = sets.clone().map(|set| set.student_weight).sum();
        for set in sets {
            let weight = gold_share * set.student_weight / total_weight;
            let mut swapped = swap_aspects(&set.train, SWAPPED_COPIES, seed);
            swapped.retain(|sentence| !self.held_out.holds(&sentence.text));
            sources.extend([
                source(&set.train, weight * (1.0 - SWAPPED_SHARE)),
                source(&swapped, weight * SWAPPED_SHARE),
            ]);
        }
        Run {
            name: &self.recipe.round_name(round),
            schedule: &settings.schedule,
            seed,
            checkpoint,
        }
        .fit(&student, &sources)?;
        Ok(student)
    }

    fn start(&self, round: usize, soft: &[Sentence]) -> Result<Student> {
        let name = &self.recipe.rounds[round].student;
        let settings = &self.recipe.students[name];
        let inventory = &self.treebanks.inventory;
        let mut student = match self.recipe.round_before(round) {
            Some(before) => Student::from_blob(&self.student(before)?, self.hardware)?,
            None if is_blob(&settings.start) => {
                Student::open(Path::new(&settings.start), self.hardware)?.0
            }
            None => {
                let shape = settings.shape.with_context(|| {
                    format!("[students.{name}] needs a shape, or a .tagtone file as its start")
                })?;
                let source = Pretrained::load(&settings.start)?;
                let texts = soft
                    .iter()
                    .chain(self.sets.iter().flat_map(|set| &set.train))
                    .map(|sentence| sentence.text.as_str());
                tch::manual_seed(self.recipe.seed as i64);
                student_start::cut(
                    &source,
                    shape,
                    settings.copy_layers,
                    inventory,
                    texts,
                    self.hardware,
                )
                .with_context(|| format!("[students.{name}]"))?
            }
        };
        student.set_supertags(inventory.clone());
        Ok(student)
    }

    fn export(&self, round: usize, student: &Student) -> Result<Vec<u8>> {
        let name = &self.recipe.rounds[round].student;
        let sets = Vec::from_iter(
            self.sets
                .iter()
                .filter(|set| !set.train.is_empty())
                .map(|set| set.name.as_str()),
        );
        let mut provenance = format!(
            "Round {}, trained on {}",
            self.recipe.round_name(round),
            sets.join(", ")
        );
        if self.labels_key(round).is_some() {
            let teacher = Path::new(&self.recipe.teacher.encoder)
                .file_name()
                .unwrap_or_default();
            provenance += &format!(", text labelled by a {} teacher", teacher.display());
        }
        if !self.given.is_empty() {
            provenance += ", supplied soft labels";
        }
        provenance += ". The terms of its training data apply.";
        let uncorrected = student.to_blob(name, &provenance, Calibration::IDENTITY)?;
        student.to_blob(
            name,
            &provenance,
            calibration::fit(&self.development_marks(&uncorrected)?),
        )
    }
}
