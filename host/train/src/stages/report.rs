//! Evaluation: development splits after each stage, and test splits only when all has ended.

use super::Pipeline;
use crate::cache;
use crate::data::gold::GoldSet;
use crate::data::sentence::Sentence;
use crate::learning::predict::{predict, supertag_accuracy};
use crate::measure::calibration::{self, Mark};
use crate::measure::{self, table};
use crate::network::Model;
use crate::network::student::Student;
use anyhow::Result;
use std::path::Path;
use tagtone_corpus::Labelled;

type Split = fn(&GoldSet) -> &[Labelled];

/// Prints a stage's scores on the development splits when it ends, and keeps them in its folder.
pub fn once(name: &str, folder: &Path, report: impl FnOnce() -> Result<String>) -> Result<()> {
    let path = folder.join("development.md");
    if !path.exists() {
        let text = report()?;
        println!("## {name}, development splits\n\n{text}");
        cache::replace(&path, text.as_bytes())?;
    }
    Ok(())
}

pub fn supertags(model: &dyn Model, gold: &[Sentence]) -> Result<String> {
    Ok(format!(
        "Supertags right: {:.1}% in {} sentences\n",
        100.0 * supertag_accuracy(model, gold)?,
        gold.len()
    ))
}

impl Pipeline {
    pub fn teacher_scores(&self, teacher: &dyn Model, split: Split) -> Result<String> {
        table::scores(self.rows(split), |name, gold| {
            let texts: Vec<_> = gold
                .iter()
                .map(|record| Sentence::new(&record.text))
                .collect();
            let answers = predict(
                teacher,
                &Vec::from_iter(texts.iter().flat_map(Sentence::split)),
                Some(&self.recipe.sets[name].manner),
            )?;
            let mut labels = answers.into_iter().flat_map(|answer| answer.labels);
            Ok(texts
                .into_iter()
                .map(|text| {
                    Sentence {
                        labels: labels.by_ref().take(text.words.len()).collect(),
                        ..text
                    }
                    .spans()
                })
                .collect())
        })
    }

    fn rows(&self, split: Split) -> impl Iterator<Item = (&str, &[Labelled])> {
        self.sets
            .iter()
            .map(move |set| (set.name.as_str(), split(set)))
    }

    fn student_scores(&self, blob: &[u8], split: Split, treebank: &[Sentence]) -> Result<String> {
        let scores = table::scores(self.rows(split), |_, gold| measure::spans(blob, gold))?;
        Ok(format!(
            "{scores}\n{}",
            supertags(&Student::from_blob(blob, self.hardware)?, treebank)?
        ))
    }

    pub fn development_marks(&self, blob: &[u8]) -> Result<Vec<Mark>> {
        let sets = self.sets.iter().filter(|set| set.calibrates);
        Ok(sets
            .map(|set| calibration::marks(blob, &set.dev))
            .collect::<Result<Vec<_>>>()?
            .concat())
    }

    pub fn development_report(&self, blob: &[u8]) -> Result<String> {
        let scores = self.student_scores(blob, |set| &set.dev, &self.treebanks.dev)?;
        Ok(format!(
            "{scores}\n{}",
            calibration::table(&self.development_marks(blob)?)?
        ))
    }

    /// Runs every round, and writes each student's last blob and `report.md`.
    pub fn deliver(&self, out: &Path) -> Result<()> {
        let rounds = &self.recipe.rounds;
        let mut report = String::new();
        for (round, settings) in rounds.iter().enumerate() {
            let (name, blob) = (&settings.student, self.student(round)?);
            if rounds[round + 1..]
                .iter()
                .all(|later| &later.student != name)
            {
                cache::replace(&out.join(format!("{name}.tagtone")), &blob)?;
                report += &format!(
                    "## {name}, test splits\n\n{}\n",
                    self.student_scores(&blob, |set| &set.test, &self.treebanks.test)?
                );
                report += &format!(
                    "## {name}, development splits\n\n{}\n",
                    self.development_report(&blob)?
                );
            }
        }
        if rounds.iter().any(|round| round.label > 0) {
            report += &format!(
                "## teacher, test splits\n\n{}\n",
                self.teacher_scores(&self.teacher()?, |set| &set.test)?
            );
            report += &format!(
                "## supertagger, test split\n\n{}",
                supertags(&self.supertagger()?, &self.treebanks.test)?
            );
        }
        print!("{report}");
        eprintln!("the models and report.md are in {}", out.display());
        cache::replace(&out.join("report.md"), report.as_bytes())
    }
}
