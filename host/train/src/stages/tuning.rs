//! The stages that fine-tune a pretrained encoder: the supertagger, the teacher and a parser.

use super::Pipeline;
use crate::cache::{self, Key};
use crate::data::trees;
use crate::learning::fit::{Run, Source};
use crate::learning::predict::{supertag_accuracy, with_supertags};
use crate::network::Model;
use crate::network::batch::Example;
use crate::network::head::{Head, System};
use crate::network::tuned::Tuned;
use crate::recipe::Tuning;
use anyhow::Result;

impl Pipeline {
    pub fn supertagger_key(&self) -> Key {
        cache::key(&(
            self.recipe.seed,
            &self.recipe.supertagger,
            self.keys.treebanks,
        ))
    }

    pub fn teacher_key(&self) -> Key {
        cache::key(&(self.supertagger_key(), &self.recipe.teacher, self.keys.gold))
    }

    pub fn supertagger(&self) -> Result<Tuned> {
        let sources = |model: &Tuned| {
            Ok(vec![Source {
                examples: Example::all(model, &self.treebanks.train, None),
                weight: 1.0,
            }])
        };
        let report = |model: &Tuned| super::report::supertags(model, &self.treebanks.dev);
        self.tune(
            "supertagger",
            Head::Labels(System::Full),
            self.supertagger_key(),
            &self.recipe.supertagger,
            sources,
            report,
        )
    }

    /// As in the paper, the teacher learns the supertags that a supertagger gives its sentences.
    pub fn teacher(&self) -> Result<Tuned> {
        let sources = |model: &Tuned| {
            let supertagger = self.supertagger()?;
            let mut sources = Vec::new();
            for set in &self.sets {
                let sentences = with_supertags(&supertagger, &set.train)?;
                sources.push(Source {
                    examples: Example::all(model, &sentences, Some(&set.manner)),
                    weight: set.weight,
                });
            }
            Ok(sources)
        };
        let report = |model: &Tuned| self.teacher_scores(model, |set| &set.dev);
        self.tune(
            "teacher",
            Head::Labels(System::Full),
            self.teacher_key(),
            &self.recipe.teacher,
            sources,
            report,
        )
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
        self.tune(
            "parser",
            Head::Parser,
            self.parser_key(tuning),
            tuning,
            sources,
            report,
        )
    }

    fn tune(
        &self,
        name: &str,
        head: Head,
        key: Key,
        tuning: &Tuning,
        sources: impl FnOnce(&Tuned) -> Result<Vec<Source>>,
        report: impl FnOnce(&Tuned) -> Result<String>,
    ) -> Result<Tuned> {
        let folder = self.cache.folder(name, key)?;
        tch::manual_seed(self.recipe.seed as i64);
        let mut model = Tuned::new(head, tuning, self.treebanks.inventory.len(), self.hardware)?;
        let run = Run {
            name,
            schedule: &tuning.schedule,
            seed: self.recipe.seed,
            checkpoint: &folder.join("checkpoint.safetensors"),
        };
        if !run.load_if_ended(&model)? {
            run.fit(&model, &sources(&model)?)?;
        }
        model.parameters.freeze();
        super::report::once(name, &folder, || report(&model))?;
        Ok(model)
    }
}
