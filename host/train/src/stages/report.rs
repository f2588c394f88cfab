//! Evaluation: development splits after each stage, and test splits only when all has ended.

use super::Pipeline;
use crate::cache;
use crate::data::gold::GoldSet;
use crate::data::sentence::{RULES, Sentence};
use crate::learning::predict::{predict, supertag_accuracy};
use crate::measure::calibration::{self, Mark};
use crate::measure::table::{self, Row};
use crate::measure::themes::ThemeScore;
use crate::measure::{self, Answer};
use crate::network::Model;
use crate::network::student::Student;
use crate::recipe::Labels;
use anyhow::Result;
use std::path::Path;
use tagtone_corpus::{Labelled, Span};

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

/// A tch model's answers, decoded as `core` would decode them.
fn answers(model: &dyn Model, gold: &[Labelled], manner: &str) -> Result<Vec<Answer>> {
    let (mut places, mut sentences) = (Vec::new(), Vec::new());
    for (index, record) in gold.iter().enumerate() {
        for range in RULES.sentences(&record.text) {
            places.push((index, range.start));
            sentences.push(Sentence::new(&record.text[range]));
        }
    }
    let mut answers = vec![Answer::default(); gold.len()];
    for ((index, shift), found) in places
        .into_iter()
        .zip(predict(model, &sentences, Some(manner))?)
    {
        let moved = |span: Span| Span {
            start: span.start + shift,
            end: span.end + shift,
            ..span
        };
        answers[index]
            .spans
            .extend(found.spans().into_iter().map(moved));
        answers[index].opinions.extend(
            found
                .opinions()
                .iter()
                .map(|opinion| opinion.answer(shift, model.topics())),
        );
    }
    Ok(answers)
}

impl Pipeline {
    pub fn teacher_scores(&self, teacher: &dyn Model, split: Split) -> Result<String> {
        let scores = self.scores(split, &self.teacher_labels()?, |set| {
            answers(teacher, split(set), &set.manner)
        })?;
        Ok(scores + &self.theme_scores(teacher, split)?)
    }

    fn theme_scores(&self, model: &dyn Model, split: Split) -> Result<String> {
        let mut lines = String::new();
        for set in &self.sets {
            if let Some(score) = ThemeScore::of(model, split(set))? {
                lines += &format!("\nThemes of {}: {score}\n", set.name);
            }
        }
        Ok(lines)
    }

    /// The tables of the sets that have any of these labels.
    fn scores(
        &self,
        split: Split,
        labels: &[Labels],
        answer: impl Fn(&GoldSet) -> Result<Vec<Answer>>,
    ) -> Result<String> {
        let mut rows = Vec::new();
        for set in &self.sets {
            let shared = if labels.iter().all(|kind| set.labels.contains(kind)) {
                labels
            } else {
                &set.labels
            };
            if shared.iter().any(|kind| labels.contains(kind)) {
                rows.push(Row {
                    name: &set.name,
                    labels: shared,
                    gold: split(set),
                    answers: answer(set)?,
                });
            }
        }
        Ok(table::scores(&rows, &self.recipe.topics))
    }

    fn student_scores(&self, blob: &[u8], split: Split, treebank: &[Sentence]) -> Result<String> {
        let scores = self.scores(split, &Labels::ALL, |set| {
            measure::answers(blob, split(set))
        })?;
        let student = Student::from_blob(blob, self.hardware)?;
        let themes = self.theme_scores(&student, split)?;
        Ok(format!(
            "{scores}{themes}\n{}",
            supertags(&student, treebank)?
        ))
    }

    pub fn development_marks(&self, blob: &[u8], labels: Labels) -> Result<Vec<Mark>> {
        let sets = self
            .sets
            .iter()
            .filter(|set| set.calibrates && set.labels.contains(&labels));
        Ok(sets
            .map(|set| calibration::marks(blob, &set.dev, labels))
            .collect::<Result<Vec<_>>>()?
            .concat())
    }

    pub fn development_report(&self, blob: &[u8]) -> Result<String> {
        let mut report = self.student_scores(blob, |set| &set.dev, &self.treebanks.dev)?;
        for labels in Labels::ALL {
            let marks = self.development_marks(blob, labels)?;
            if !marks.is_empty() {
                report += &format!("\n{}", calibration::table(&marks, labels)?);
            }
        }
        Ok(report)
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
                self.teacher_scores(&self.deliver_teacher(out)?, |set| &set.test)?
            );
        }
        if self.recipe.teacher.schedule.supertag_weight > 0.0
            && rounds.iter().any(|round| round.label > 0)
        {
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
