//! A round of a student's training, and its export.

use super::Pipeline;
use crate::cache::{self, Key};
use crate::data::patterns;
use crate::data::sentence::Sentence;
use crate::learning::fit::Run;
use crate::learning::plan::Source;
use crate::measure::calibration;
use crate::measure::themes::ThemeScore;
use crate::network::batch::Example;
use crate::network::pretrained::Pretrained;
use crate::network::student::{Calibrations, Student};
use crate::network::{adapters, renewal, sparsity, student_start, vocabulary};
use crate::recipe::Labels;
use anyhow::{Context, Result};
use std::fs;
use std::path::Path;

/// A vocabulary is chosen again from about this many lines of the corpus, shared by the files' weights.
const VOCABULARY_LINES: f64 = 400_000.0;

/// An encoder is imitated, and hidden units are grouped, on about this many sentences.
const SAMPLE_SENTENCES: usize = 1500;

fn sample<'a>(sentences: impl Iterator<Item = &'a Sentence> + Clone) -> Vec<Sentence> {
    let step = sentences.clone().count().div_ceil(SAMPLE_SENTENCES);
    sentences.step_by(step.max(1)).cloned().collect()
}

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
        let recipe = &self.recipe;
        let weights = Vec::from_iter(
            self.student_sets(round)
                .map(|(set, weight)| (self.keys.sets[&set.name], weight)),
        );
        cache::key(&(
            (recipe.seed, &recipe.languages, &recipe.topics),
            recipe.theme_width.map(|width| (width, self.teacher_key())),
            recipe
                .aspects_from
                .as_deref()
                .map(|path| cache::file_key(path).ok()),
            (settings, student, start_blob, before),
            (
                weights,
                self.keys.treebanks,
                self.keys.given,
                self.labels_key(round),
            ),
        ))
    }

    /// The student's blob after this round.
    pub fn student(&self, round: usize) -> Result<Vec<u8>> {
        let name = self.recipe.round_name(round);
        let folder = self.cache.folder(&name, self.student_key(round))?;
        let path = folder.join("model.tagtone");
        if !path.exists() {
            let mut student = self.distil(round, &folder.join("checkpoint.safetensors"))?;
            self.group_units(round, &mut student)?;
            cache::replace(&path, &self.export(round, &student)?)?;
        }
        let blob = fs::read(&path).with_context(|| path.display().to_string())?;
        super::report::once(&name, &folder, || self.development_report(&blob))?;
        Ok(blob)
    }

    fn distil(&self, round: usize, checkpoint: &Path) -> Result<Student> {
        let settings = &self.recipe.rounds[round];
        let seed = self.recipe.seed.wrapping_add(round as u64);
        let parts = self.mixture(round, seed)?;
        let student = self.start(round, &parts[0].0, checkpoint)?;
        let sources = Vec::from_iter(parts.into_iter().map(|(sentences, weight)| Source {
            examples: Example::all(&student, &sentences, None),
            weight,
        }));
        Run {
            name: &self.recipe.round_name(round),
            schedule: &settings.schedule,
            seed,
            checkpoint,
        }
        .fit(&student, &sources)?;
        Ok(student)
    }

    fn start(&self, round: usize, soft: &[Sentence], checkpoint: &Path) -> Result<Student> {
        let name = &self.recipe.rounds[round].student;
        let settings = &self.recipe.students[name];
        let inventory = &self.treebanks.inventory;
        let gold = self.student_sets(round).flat_map(|(set, _)| &set.train);
        let mut student = match self.recipe.round_before(round) {
            Some(before) => Student::from_blob(&self.student(before)?, self.hardware)?,
            None if is_blob(&settings.start) => {
                let (mut student, _) = Student::open(Path::new(&settings.start), self.hardware)?;
                if let Some(vocabulary) = &settings.vocabulary {
                    let texts = gold
                        .map(|sentence| sentence.text.as_str())
                        .chain(self.corpus_sample());
                    let stored = checkpoint.with_file_name("pieces.txt");
                    renewal::renew(&mut student, vocabulary, &Vec::from_iter(texts), &stored)?;
                }
                student
            }
            None => {
                let shape = settings.shape.with_context(|| {
                    format!("[students.{name}] needs a shape, or a .tagtone file as its start")
                })?;
                let source = Pretrained::load(&settings.start)?;
                let sentences = soft.iter().chain(gold);
                let texts = sentences.clone().map(|sentence| sentence.text.as_str());
                let has_patterns = self.recipe.sets.values().any(|set| set.patterns > 0);
                let emoji = Vec::from_iter(patterns::emoji().filter(|_| has_patterns));
                let sample = settings.copy_layers.then(|| sample(sentences));
                tch::manual_seed(self.recipe.seed as i64);
                vocabulary::commonest_pieces(&source, shape.vocabulary, &emoji, texts)
                    .and_then(|pieces| {
                        student_start::cut(
                            &source,
                            shape,
                            pieces,
                            inventory,
                            sample.as_deref(),
                            self.hardware,
                        )
                    })
                    .with_context(|| format!("[students.{name}]"))?
            }
        };
        if !self.recipe.languages.is_empty() {
            student.languages = self.recipe.languages.join(" ");
        }
        student.set_supertags(inventory.clone());
        tch::manual_seed(self.recipe.seed as i64);
        student.set_topics(self.recipe.topics.clone());
        if let Some(width) = self.recipe.theme_width {
            student.ensure_themes(width);
        }
        Ok(student)
    }

    fn corpus_sample(&self) -> impl Iterator<Item = &str> {
        let total_weight: f64 = self
            .corpus
            .files
            .iter()
            .map(|file| file.settings.weight)
            .sum();
        self.corpus.files.iter().flat_map(move |file| {
            let count = VOCABULARY_LINES * file.settings.weight / total_weight;
            file.lines.iter().take(count as usize).map(String::as_str)
        })
    }

    fn group_units(&self, round: usize, student: &mut Student) -> Result<()> {
        let name = self.recipe.round_name(round);
        let sentences = sample(self.student_sets(round).flat_map(|(set, _)| &set.train));
        let examples = Example::all(student, &sentences, None);
        let share = sparsity::group_units(student, &examples)?;
        eprintln!(
            "{name}: {:.0}% of the quads of hidden units fire",
            100.0 * share
        );
        Ok(())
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
        if is_blob(&self.recipe.students[name].start) {
            provenance += ", going on from an earlier model";
        }
        if self.labels_key(round).is_some() {
            let teacher = adapters::short_name(&self.recipe.teacher.encoder);
            provenance += &format!(", text labelled by a teacher made from {teacher}");
        }
        if !self.given.is_empty() {
            provenance += ", supplied soft labels";
        }
        provenance += ". The terms of its training data apply.";
        let uncorrected = student.to_blob(name, &provenance, Calibrations::IDENTITY)?;
        let [aspects, opinions] =
            Labels::ALL.map(|labels| self.development_marks(&uncorrected, labels));
        let calibrating = self.sets.iter().filter(|set| set.calibrates);
        let themes = ThemeScore::of(student, calibrating.flat_map(|set| &set.dev))?;
        let calibrations = Calibrations {
            theme_cut: (themes.and_then(|score| score.cut()))
                .unwrap_or(Calibrations::IDENTITY.theme_cut),
            aspects: calibration::fit(&aspects?),
            opinions: calibration::fit(&opinions?),
        };
        student.to_blob(name, &provenance, calibrations)
    }
}
