//! Reads a recipe, finds its files and refuses what cannot be run.

use super::{Labels, Recipe, Round, Schedule, Student, Treebanks, including};
use crate::finder::Finder;
use anyhow::{Context, Result, ensure};
use std::path::Path;
use tagtone_core::blob::MAX_TOPICS;

/// Version 2 adds opinions, and version 3 themes and `include`. Every recipe is one of each later version too.
const VERSION: u32 = 3;

const MOST_SPLICED: f64 = 100.0;

impl Recipe {
    pub fn read(path: &Path, data: &Path) -> Result<Self> {
        let mut recipe =
            Self::checked(including::read(path)?).with_context(|| path.display().to_string())?;
        let finder = Finder {
            naming_file: path,
            data,
        };
        recipe.sets.retain(|name, set| {
            let mut files = [&set.train, &set.dev, &set.test].into_iter().flatten();
            let missing =
                files.find(|&file| set.optional && finder.file(&mut file.clone()).is_err());
            missing
                .inspect(|file| eprintln!("{name}: left out, since there is no {}", file.display()))
                .is_none()
        });
        let Treebanks {
            train, dev, test, ..
        } = &mut recipe.treebanks;
        let sets = recipe
            .sets
            .values_mut()
            .flat_map(|set| [&mut set.train, &mut set.dev, &mut set.test]);
        for file in sets
            .chain([train, dev, test, &mut recipe.held_out])
            .chain(recipe.corpus.values_mut().map(|file| &mut file.files))
            .flatten()
            .chain(&mut recipe.aspects_from)
            .chain(&mut recipe.teacher.start)
        {
            finder.file(file)?;
        }
        for Student {
            start, vocabulary, ..
        } in recipe.students.values_mut()
        {
            finder.model(start);
            vocabulary
                .iter_mut()
                .for_each(|renewal| finder.model(&mut renewal.from));
        }
        for tuning in recipe.supertagger.iter_mut().chain([&mut recipe.teacher]) {
            finder.model(&mut tuning.encoder);
        }
        Ok(recipe)
    }

    fn checked(recipe: Self) -> Result<Self> {
        ensure!(
            (1..=VERSION).contains(&recipe.version),
            "version {} is unknown: this trainer reads 1 to {VERSION}",
            recipe.version
        );
        let weights = recipe
            .sets
            .values()
            .flat_map(|set| [set.weight, set.student_weight.unwrap_or(0.0)]);
        ensure!(
            weights
                .chain(recipe.corpus.values().map(|file| file.weight))
                .chain(
                    recipe
                        .rounds
                        .iter()
                        .flat_map(|round| round.weights.values().copied())
                )
                .all(|weight| weight.is_finite() && weight >= 0.0),
            "a weight is negative or not finite"
        );
        ensure!(
            recipe.corpus.values().all(|file| file.candidates > 0),
            "candidates must be at least 1"
        );
        ensure!(
            (recipe.corpus.values()).all(|file| (0.0..=MOST_SPLICED).contains(&file.spliced)),
            "spliced must be from 0 to {MOST_SPLICED}"
        );
        for tag in &recipe.languages {
            ensure!(
                (2..=3).contains(&tag.len()) && tag.bytes().all(|byte| byte.is_ascii_lowercase()),
                "the language {tag:?} is not a tag such as \"es\""
            );
        }
        ensure!(
            recipe.topics.len() <= MAX_TOPICS,
            "there are more than {MAX_TOPICS} topics"
        );
        if let Some(width) = recipe.theme_width {
            ensure!(
                width > 0 && !recipe.topics.is_empty(),
                "theme_width must be above 0, and needs topics"
            );
        }
        for (name, set) in &recipe.sets {
            ensure!(
                !(recipe.topics.is_empty() && set.labels.contains(&Labels::Opinions)),
                "[sets.{name}] has opinions, so the recipe needs topics"
            );
        }
        if let Some(supertagger) = &recipe.supertagger {
            ensure!(
                supertagger.start.is_none(),
                "[supertagger]: only the teacher takes a start"
            );
            supertagger.schedule.check().context("[supertagger]")?;
        }
        if !recipe.teacher.is_ready_made() {
            recipe.teacher.schedule.check().context("[teacher]")?;
        }
        for (name, student) in &recipe.students {
            if let Some(shape) = student.shape {
                shape
                    .dimensions(recipe.treebanks.categories)
                    .check()
                    .with_context(|| format!("[students.{name}]"))?;
            }
        }
        for (round, number) in recipe.rounds.iter().zip(1..) {
            recipe
                .check_round(round)
                .with_context(|| format!("round {number}"))?;
        }
        Ok(recipe)
    }

    fn check_round(&self, round: &Round) -> Result<()> {
        ensure!(
            self.students.contains_key(&round.student),
            "there is no [students.{}]",
            round.student
        );
        let shares = [
            round.gold_share,
            round.treebank_share,
            round.joined_share,
            round.supplied_share.unwrap_or(0.0),
            round.name_share,
        ];
        ensure!(
            round.gold_share > 0.0
                && shares.iter().all(|&share| share >= 0.0)
                && shares.iter().sum::<f64>() <= 1.0 + 1e-9,
            "gold_share must be above 0, and add up with the treebank, joined, supplied and name shares to at most 1"
        );
        for name in round.weights.keys() {
            ensure!(
                self.sets.contains_key(name) || self.corpus.contains_key(name),
                "weights: there is no [sets.{name}] or [corpus.{name}]"
            );
        }
        ensure!(
            round.schedule.neighbours.is_none(),
            "only a teacher or a supertagger takes neighbours"
        );
        ensure!(
            (0.0..=1.0).contains(&round.recased_share),
            "recased_share must be from 0 to 1"
        );
        round.schedule.check()
    }
}

impl Schedule {
    pub fn check(&self) -> Result<()> {
        ensure!(
            ![
                Some(self.sentences),
                Some(self.batch_pieces),
                self.batches_a_step,
                self.neighbours
            ]
            .contains(&Some(0)),
            "sentences, batch_pieces, batches_a_step and neighbours must be above 0"
        );
        let rates = [Some(self.rate), self.head_rate, self.muon_rate];
        ensure!(
            rates.into_iter().flatten().all(|rate| rate > 0.0),
            "a rate must be above 0"
        );
        ensure!(
            self.topic_weight.is_none_or(|weight| weight >= 0.0) && self.theme_weight >= 0.0,
            "topic_weight and theme_weight must not be below 0"
        );
        ensure!(
            [
                self.warm_up,
                self.dropout,
                self.head_dropout,
                self.masking,
                self.sparsity
            ]
            .iter()
            .all(|share| (0.0..1.0).contains(share)),
            "warm_up, dropout, masking and sparsity must be from 0 to below 1"
        );
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const QUICK: &str = include_str!("../../../../models/recipes/quick.toml");

    fn parse(text: &str) -> Result<Recipe> {
        Recipe::checked(toml::from_str(text)?)
    }

    fn refusal(from: &str, to: &str) -> String {
        assert!(QUICK.contains(from));
        format!("{:#}", parse(&QUICK.replacen(from, to, 1)).err().unwrap())
    }

    #[test]
    fn rounds_are_named_and_chained_by_student() {
        let recipe = parse(&format!(
            "{QUICK}{}",
            &QUICK[QUICK.find("[[rounds]]").unwrap()..]
        ))
        .unwrap();
        let third = (0..recipe.rounds.len())
            .find(|&round| recipe.round_name(round) == "quick-3")
            .unwrap();
        assert_eq!(
            recipe.round_name(recipe.round_before(third).unwrap()),
            "quick-2"
        );
    }

    #[test]
    fn the_recipes_that_include_others_are_whole() {
        for name in ["default", "multi", "tian-supertagger"] {
            let path = format!(
                "{}/../../models/recipes/{name}.toml",
                env!("CARGO_MANIFEST_DIR")
            );
            let recipe = including::read(path.as_ref());
            assert_eq!(Recipe::checked(recipe.unwrap()).unwrap().topics.len(), 27);
        }
    }

    #[test]
    fn recipes_of_versions_1_and_2_are_read() {
        let first = parse(include_str!("../../fixtures/recipe-1.toml")).unwrap();
        let second = parse(include_str!("../../fixtures/recipe-2.toml")).unwrap();
        assert_eq!((first.rounds[0].label, first.theme_width), (50, None));
        assert_eq!(second.rounds[0].supplied_share, Some(0.2));
    }

    #[test]
    fn mistakes_are_named() {
        assert!(refusal("version = 3", "version = 4").contains("version 4 is unknown"));
        assert!(refusal("warm_up", "warmup").contains("unknown field `warmup`"));
        assert!(
            refusal("student = \"quick\"", "student = \"quack\"")
                .contains("round 1: there is no [students.quack]")
        );
        assert!(refusal("heads = 2", "heads = 3").contains("heads do not divide"));
    }
}
