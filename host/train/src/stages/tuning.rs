//! The stages that fine-tune a pretrained encoder: the supertagger, the teacher and a parser.

use super::Pipeline;
use crate::cache::{self, Key};
use crate::data::trees;
use crate::learning::fit::{Run, Source};
use crate::learning::predict::{supertag_accuracy, with_supertags};
use crate::network::Model;
use crate::network::adapters::{self, Adapters};
use crate::network::batch::Example;
use crate::network::head::{Head, System};
use crate::network::tuned::Tuned;
use crate::recipe::{Labels, Tuning};
use anyhow::{Context, Result};
use std::path::Path;

impl Pipeline {
    pub fn supertagger_key(&self) -> Key {
        cache::key(&(
            self.recipe.seed,
            &self.recipe.supertagger,
            self.keys.treebanks,
        ))
    }

    pub fn teacher_key(&self) -> Key {
        let key = cache::key(&(self.supertagger_key(), &self.recipe.teacher, self.keys.gold));
        self.keys
            .start
            .map_or(key, |start| cache::key(&(key, start)))
    }

    pub fn supertagger(&self) -> Result<Tuned> {
        let sources = |model: &Tuned| {
            Ok(vec![Source {
                examples: Example::all(model, &self.treebanks.train, None),
                weight: 1.0,
            }])
        };
        let report = |model: &Tuned| super::report::supertags(model, &self.treebanks.dev);
        let tuning = self.recipe.supertagger.as_ref();
        let tuning = tuning.context(
            "the recipe has no [supertagger], which a teacher with a supertag_weight needs",
        )?;
        let model = self.untuned(Head::Labels(System::Full), tuning)?;
        let model = self.tune(
            "supertagger",
            self.supertagger_key(),
            tuning,
            model,
            sources,
        )?;
        self.finish("supertagger", self.supertagger_key(), model, report)
    }

    /// The heads that the teacher has learned, from its start or from the sets.
    pub fn teacher_labels(&self) -> Result<Vec<Labels>> {
        let tuning = &self.recipe.teacher;
        let start = tuning.start.as_deref().map(Adapters::read).transpose()?;
        // A head that saw made-up patterns alone would mislabel real reviews.
        let sets = self.sets.iter().filter(|set| {
            let is_real = self.recipe.sets[&set.name].patterns == 0;
            is_real && set.weight > 0.0 && !set.train.is_empty() && !tuning.is_ready_made()
        });
        let learned = Vec::from_iter(
            sets.flat_map(|set| &set.labels)
                .chain(start.iter().flat_map(|start| &start.about.labels)),
        );
        let has_head =
            |labels: &Labels| *labels == Labels::Aspects || !self.recipe.topics.is_empty();
        Ok(Labels::ALL
            .into_iter()
            .filter(|labels| learned.contains(&labels) && has_head(labels))
            .collect())
    }

    pub fn teacher(&self) -> Result<Tuned> {
        self.finish_teacher(self.trained_teacher()?)
    }

    /// The teacher, after writing its adapters into `out` if it has new ones.
    pub fn deliver_teacher(&self, out: &Path) -> Result<Tuned> {
        let (teacher, tuning) = (self.trained_teacher()?, &self.recipe.teacher);
        if tuning.adapter_rank.is_some() && !tuning.is_ready_made() {
            adapters::save(
                &out.join("teacher.safetensors"),
                &teacher,
                &tuning.encoder,
                &self.teacher_labels()?,
            )?;
        }
        self.finish_teacher(teacher)
    }

    fn finish_teacher(&self, teacher: Tuned) -> Result<Tuned> {
        self.finish("teacher", self.teacher_key(), teacher, |model| {
            self.teacher_scores(model, |set| &set.dev)
        })
    }

    /// As in the paper, the teacher may learn the supertags that a supertagger gives its sentences.
    fn trained_teacher(&self) -> Result<Tuned> {
        let tuning = &self.recipe.teacher;
        let mut model = self.untuned(Head::Labels(System::Full), tuning)?;
        if self.teacher_labels()?.contains(&Labels::Opinions) {
            model.add_opinion_head(tuning, &self.recipe.topics);
        }
        if let Some(path) = &tuning.start {
            let applied = Adapters::read(path)?.apply(&mut model, &tuning.encoder);
            applied.with_context(|| format!("the adapters in {}", path.display()))?;
        }
        if tuning.is_ready_made() {
            return Ok(model);
        }
        let sources = |model: &Tuned| {
            let supertagger = (tuning.schedule.supertag_weight > 0.0)
                .then(|| self.supertagger())
                .transpose()?;
            let mut sources = Vec::new();
            for set in self.sets.iter().filter(|set| set.weight > 0.0) {
                let tagged = supertagger
                    .as_ref()
                    .map(|supertagger| with_supertags(supertagger, &set.train))
                    .transpose()?;
                sources.push(Source {
                    examples: Example::all(
                        model,
                        tagged.as_ref().unwrap_or(&set.train),
                        Some(&set.manner),
                    ),
                    weight: set.weight,
                });
            }
            Ok(sources)
        };
        self.tune("teacher", self.teacher_key(), tuning, model, sources)
    }

    pub fn parser_key(&self, tuning: &Tuning) -> Key {
        cache::key(&(self.recipe.seed, tuning, self.keys.treebanks))
    }

    /// Finds each word's head, for the paper's dependency baseline.
    pub fn parser(&self, tuning: &Tuning) -> Result<Tuned> {
        let files = &self.recipe.treebanks;
        let sources = |model: &Tuned| {
            let mut sentences = trees::read(&files.train)?;
            sentences.retain(|sentence| model.tokenize(sentence, None).ids.len() <= model.window());
            Ok(vec![Source {
                examples: Example::all(model, &sentences, None),
                weight: 1.0,
            }])
        };
        let report = |model: &Tuned| {
            Ok(format!(
                "Heads right: {:.1}%\n",
                100.0 * supertag_accuracy(model, &trees::read(&files.dev)?)?
            ))
        };
        let key = self.parser_key(tuning);
        let model = self.tune(
            "parser",
            key,
            tuning,
            self.untuned(Head::Parser, tuning)?,
            sources,
        )?;
        self.finish("parser", key, model, report)
    }

    fn untuned(&self, head: Head, tuning: &Tuning) -> Result<Tuned> {
        tch::manual_seed(self.recipe.seed as i64);
        Tuned::new(head, tuning, self.treebanks.inventory.len(), self.hardware)
    }

    fn tune(
        &self,
        name: &str,
        key: Key,
        tuning: &Tuning,
        model: Tuned,
        sources: impl FnOnce(&Tuned) -> Result<Vec<Source>>,
    ) -> Result<Tuned> {
        let run = Run {
            name,
            schedule: &tuning.schedule,
            seed: self.recipe.seed,
            checkpoint: &self.cache.folder(name, key)?.join("checkpoint.safetensors"),
        };
        if !run.load_if_ended(&model)? {
            run.fit(&model, &sources(&model)?)?;
        }
        Ok(model)
    }

    fn finish(
        &self,
        name: &str,
        key: Key,
        mut model: Tuned,
        report: impl FnOnce(&Tuned) -> Result<String>,
    ) -> Result<Tuned> {
        model.parameters.freeze();
        super::report::once(name, &self.cache.folder(name, key)?, || report(&model))?;
        Ok(model)
    }
}
