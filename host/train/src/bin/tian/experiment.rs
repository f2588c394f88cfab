//! Trains and scores one cell of the grid.

use super::grid::{Cell, Grid};
use super::outcome::{self, Outcome, counts};
use super::sets::Set;
use super::{attention, statistics};
use anyhow::Result;
use cpu_time::ProcessTime;
use std::collections::BTreeMap;
use std::path::Path;
use std::time::Instant;
use tagtone_corpus::Score;
use tagtone_train::cache::{self, Key};
use tagtone_train::data::held_out::HeldOut;
use tagtone_train::data::sentence::Sentence;
use tagtone_train::learning::fit::Run;
use tagtone_train::learning::plan::Source;
use tagtone_train::learning::predict::{predict, with_supertags};
use tagtone_train::learning::stopping::Stopping;
use tagtone_train::network::batch::Example;
use tagtone_train::network::systems::{Head, System};
use tagtone_train::network::tuned::Tuned;
use tagtone_train::recipe::{Schedule, Tuning};
use tagtone_train::stages::Pipeline;

pub struct Bench<'a> {
    grid: &'a Grid,
    pipeline: &'a Pipeline,
    sets: BTreeMap<String, Set>,
    /// Each set's sentences with supertags, or with heads, once a run has needed them.
    annotated: BTreeMap<(String, bool), Vec<Sentence>>,
}

impl<'a> Bench<'a> {
    pub fn new(grid: &'a Grid, pipeline: &'a Pipeline, sets: BTreeMap<String, Set>) -> Self {
        Self {
            grid,
            pipeline,
            sets,
            annotated: BTreeMap::new(),
        }
    }

    pub fn key(&self, cell: &Cell) -> Key {
        cache::key(&(
            cell,
            self.pipeline.supertagger_key(),
            self.pipeline.parser_key(&self.grid.parser),
        ))
    }

    fn sentences(&mut self, cell: &Cell) -> Result<&[Sentence]> {
        let needs_heads = cell.system == System::Gat;
        let key = (cell.set.clone(), needs_heads);
        if !self.annotated.contains_key(&key) {
            let annotator = if needs_heads {
                self.pipeline.parser(&self.grid.parser)?
            } else {
                self.pipeline.supertagger()?
            };
            let sentences =
                Vec::from_iter(self.sets[&cell.set].records.iter().map(Sentence::labelled));
            self.annotated
                .insert(key.clone(), with_supertags(&annotator, &sentences)?);
        }
        Ok(&self.annotated[&key])
    }

    pub fn run(&mut self, cell: &Cell, checkpoint: &Path) -> Result<Outcome> {
        let split = self.sets[&cell.set].split(cell.fold);
        let sentences = self.sentences(cell)?;
        let [train, dev, test] = [&split.train, &split.dev, &split.test]
            .map(|part| Vec::from_iter(part.iter().map(|&index| sentences[index].clone())));
        let records = &self.sets[&cell.set].records;
        let scores = |model: &Tuned, indices: &[usize], sentences: &[Sentence]| {
            let answers = indices.iter().zip(predict(model, sentences, None)?);
            let scores = answers.map(|(&index, answer)| {
                let mut score = Score::default();
                score.add(&records[index].spans, &answer.spans());
                score
            });
            anyhow::Ok(Vec::from_iter(scores))
        };
        let score = |model: &Tuned| Ok(statistics::f1(&counts(&scores(model, &split.dev, &dev)?)));
        let (model, dev_f1_by_epoch) = self.train(cell, &train, checkpoint, score)?;
        let dev_f1 = score(&model)?;
        eprintln!("{}: development F1 {dev_f1:.1}", cell.name());
        let (start, cpu_start) = (Instant::now(), ProcessTime::now());
        let test_scores = scores(&model, &split.test, &test)?;
        // Runs often share a core, and time spent waiting for it is not this system's.
        let time = start.elapsed().min(cpu_start.elapsed());
        let sentences_a_second = test.len() as f64 / time.as_secs_f64();

        let mut seen = HeldOut::default();
        train
            .iter()
            .chain(&dev)
            .for_each(|sentence| seen.add_whole(&sentence.text));
        Ok(Outcome {
            version: outcome::VERSION,
            cell: cell.clone(),
            parameters: model.parameters.count(),
            sentences_a_second,
            dev_f1,
            dev_f1_by_epoch,
            test: counts(&test_scores),
            right_spans: Some(
                test_scores
                    .iter()
                    .map(|score| score.span_matches as u32)
                    .sum(),
            ),
            repeated: (0..test.len())
                .filter(|&index| seen.holds_whole(&test[index].text))
                .collect(),
            attention: match cell.system {
                System::Full => {
                    attention::by_supertag(&model, &test, &self.pipeline.treebanks.inventory)?
                }
                _ => Vec::new(),
            },
        })
    }

    /// Gives the model, and its `score` after each epoch if the run may stop early.
    fn train(
        &self,
        cell: &Cell,
        sentences: &[Sentence],
        checkpoint: &Path,
        score: impl Fn(&Tuned) -> Result<f64>,
    ) -> Result<(Tuned, Vec<f64>)> {
        let settings = &self.grid.encoders[&cell.encoder];
        let mut tuning = Tuning {
            start: None,
            encoder: settings.model.clone(),
            adapter_rank: None,
            frozen_layers: 0,
            trains_embeddings: settings.trains_embeddings,
            head_width: settings.head_width,
            schedule: Schedule {
                sentences: settings.epochs * sentences.len(),
                batch_pieces: settings.batch,
                rate: settings.rate,
                head_rate: settings.head_rate,
                weight_decay: 0.01,
                warm_up: settings.warm_up,
                supertag_weight: settings.supertag_weight.unwrap_or(1.0),
                dropout: settings.dropout,
                // A falling rate would end the score's rise by itself.
                holds_rate: settings.patience.is_some(),
                head_dropout: settings.head_dropout.unwrap_or(0.0),
                ..Schedule::default()
            },
        };
        tuning.schedule.check()?;
        tch::manual_seed(cell.seed as i64);
        let mut model = Tuned::new(
            Head::Labels(cell.system),
            &tuning,
            self.pipeline.treebanks.inventory.len(),
            self.pipeline.hardware,
        )?;
        let examples = Example::all(&model, sentences, None);
        // A batch holds as many pieces as that many sentences do on average.
        let pieces: usize = examples.iter().map(Example::len).sum();
        tuning.schedule.batch_pieces *= pieces.div_ceil(examples.len().max(1));
        if settings.supertag_weight.is_none() {
            // The labels' loss is a mean over pieces, and the supertags' over words.
            let words: usize = sentences.iter().map(|sentence| sentence.words.len()).sum();
            tuning.schedule.supertag_weight = words as f64 / pieces.max(1) as f64;
        }
        let run = Run {
            name: &cell.name(),
            schedule: &tuning.schedule,
            seed: cell.seed,
            checkpoint,
        };
        let sources = &[Source {
            examples,
            weight: 1.0,
        }];
        let scores = match settings.patience {
            Some(patience) => Stopping {
                epochs: settings.epochs,
                patience: patience.get(),
            }
            .fit(&run, &model, sources, || score(&model))?,
            None => run.fit(&model, sources).map(|()| Vec::new())?,
        };
        model.parameters.freeze();
        Ok((model, scores))
    }
}
