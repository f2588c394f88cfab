//! The stages that fine-tune a pretrained encoder: the supertagger, the teacher and a parser.

use super::Pipeline;
use crate::cache::{self, Key};
use crate::data::gold::GoldSet;
use crate::data::sentence::Sentence;
use crate::data::themes::Names;
use crate::data::trees;
use crate::learning::fit::Run;
use crate::learning::plan::Source;
use crate::learning::predict::{name_vectors, supertag_accuracy, with_supertags};
use crate::network::Model;
use crate::network::adapters::{self, Adapters};
use crate::network::batch::Example;
use crate::network::systems::{Head, System};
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
        let recipe = &self.recipe;
        let sets =
            (self.teacher_sets()).map(|set| (&set.manner, set.weight, self.keys.sets[&set.name]));
        cache::key(&(
            (recipe.seed, &recipe.topics, recipe.theme_width.is_some()),
            (&recipe.teacher, self.keys.teacher_start),
            (recipe.teacher.schedule.supertag_weight > 0.0).then(|| self.supertagger_key()),
            self.treebanks.inventory.len(),
            Vec::from_iter(sets),
        ))
    }

    /// The sets that the teacher learns from.
    pub fn teacher_sets(&self) -> impl Iterator<Item = &GoldSet> {
        (self.sets.iter()).filter(|set| set.weight > 0.0 && !set.train.is_empty())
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
        let sets = (self.teacher_sets())
            .filter(|set| self.recipe.sets[&set.name].patterns == 0 && !tuning.is_ready_made());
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

    fn finish_teacher(&self, mut teacher: Tuned) -> Result<Tuned> {
        teacher.parameters.freeze();
        self.narrow_themes(&mut teacher)?;
        self.finish("teacher", self.teacher_key(), teacher, |model| {
            self.teacher_scores(model, |set| &set.dev)
        })
    }

    fn untrained_teacher(&self) -> Result<Tuned> {
        let tuning = &self.recipe.teacher;
        let mut model = self.untuned(Head::Labels(System::Full), tuning)?;
        if self.teacher_labels()?.contains(&Labels::Opinions) {
            model.add_opinion_head(tuning, &self.recipe.topics);
            model.has_themes = self.recipe.theme_width.is_some();
        }
        if let Some(path) = &tuning.start {
            let applied = Adapters::read(path)?.apply(&mut model, &tuning.encoder);
            applied.with_context(|| format!("the adapters in {}", path.display()))?;
        }
        Ok(model)
    }

    /// What each name means before training, which tells the teacher which names are synonyms.
    fn plain_names(&self) -> Result<Names> {
        if self.recipe.theme_width.is_none() {
            return Ok(Names::new());
        }
        let mut model = self.untrained_teacher()?;
        model.parameters.freeze();
        name_vectors(
            &model,
            &Sentence::theme_names(self.teacher_sets().flat_map(|set| &set.train)),
        )
    }

    /// As in the paper, the teacher may learn the supertags that a supertagger gives its sentences.
    fn trained_teacher(&self) -> Result<Tuned> {
        let (model, tuning) = (self.untrained_teacher()?, &self.recipe.teacher);
        if tuning.is_ready_made() {
            return Ok(model);
        }
        let sources = |model: &Tuned| {
            let supertagger = (tuning.schedule.supertag_weight > 0.0)
                .then(|| self.supertagger())
                .transpose()?;
            let (names, mut sources) = (self.plain_names()?, Vec::new());
            for set in self.teacher_sets() {
                let mut train = match &supertagger {
                    Some(supertagger) => with_supertags(supertagger, &set.train)?,
                    None => set.train.clone(),
                };
                train
                    .iter_mut()
                    .for_each(|sentence| sentence.point_at(&names));
                sources.push(Source {
                    examples: Example::all(model, &train, Some(&set.manner)),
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
