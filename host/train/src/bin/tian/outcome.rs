//! One run's result, as it is stored. It holds counts, and no text of any data set.

use super::grid::Cell;
use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};
use std::path::{Path, PathBuf};
use tagtone_corpus::Score;
use tagtone_train::cache;

pub const VERSION: u32 = 1;

/// For one sentence: its aspects in the labels, in the answer, and in both.
pub type Counts = [u32; 3];

#[derive(Deserialize, Serialize)]
pub struct Outcome {
    pub version: u32,
    pub cell: Cell,
    pub parameters: usize,
    /// On the test part, in batches, without the time to supertag or parse it.
    pub sentences_a_second: f64,
    pub dev_f1: f64,
    /// Only of a run that may stop early.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub dev_f1_by_epoch: Vec<f64>,
    pub test: Vec<Counts>,
    /// How many answers on the test part have the right span, whatever their polarity.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub right_spans: Option<u32>,
    /// The indices in `test` of the sentences that also occur outside the test part.
    pub repeated: Vec<usize>,
    /// Figure 3: categories, and the mean attention that an aspect's word pays to a word of each.
    pub attention: Vec<(String, f64)>,
}

fn path(cell: &Cell, folder: &Path) -> PathBuf {
    folder.join(format!("{}.json", cell.name()))
}

/// Finished runs may be joined into this file, a line each.
const JOINED: &str = "results.jsonl";

pub fn counts(scores: &[Score]) -> Vec<Counts> {
    let counts = |score: &Score| [score.gold, score.predicted, score.exact_matches];
    Vec::from_iter(
        scores
            .iter()
            .map(|score| counts(score).map(|count| count as u32)),
    )
}

impl Outcome {
    /// The test part's totals, if the run counted its right spans.
    pub fn score(&self) -> Option<Score> {
        let mut score = Score::default();
        score.span_matches = self.right_spans? as usize;
        [score.gold, score.predicted, score.exact_matches] =
            [0, 1, 2].map(|index| self.test.iter().map(|counts| counts[index] as usize).sum());
        Some(score)
    }

    /// From the run's own file, or else from the joined one.
    pub fn read(cell: &Cell, folder: &Path) -> Result<Option<Self>> {
        let paths = [path(cell, folder), folder.join(JOINED)];
        for path in paths.iter().filter(|path| path.exists()) {
            let found = Self::find(cell, path).with_context(|| path.display().to_string())?;
            if found.is_some() {
                return Ok(found);
            }
        }
        Ok(None)
    }

    fn find(cell: &Cell, path: &Path) -> Result<Option<Self>> {
        let text = tagtone_corpus::read_text(path)?;
        for outcome in serde_json::Deserializer::from_str(&text).into_iter() {
            let outcome: Self = outcome?;
            ensure!(
                outcome.version == VERSION,
                "version {} is unknown: this trainer reads {VERSION}",
                outcome.version
            );
            if outcome.cell.name() == cell.name() {
                ensure!(
                    &outcome.cell == cell,
                    "{} was run with other settings: delete it, or name another folder with --results",
                    cell.name()
                );
                return Ok(Some(outcome));
            }
        }
        Ok(None)
    }

    pub fn write(&self, folder: &Path) -> Result<()> {
        cache::replace(
            &path(&self.cell, folder),
            (serde_json::to_string(self)? + "\n").as_bytes(),
        )
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::statistics::f1;

    #[test]
    fn a_version_1_result_is_read_unless_its_settings_changed() {
        let stored = include_str!("../../../fixtures/tian-result-1.json");
        let other = stored.replace(r#""seed":1"#, r#""seed":2"#);
        for (name, text) in [
            ("bert-plain-full-1.json", stored.to_owned()),
            (JOINED, other + stored),
        ] {
            let mut cell = serde_json::from_str::<Outcome>(stored).unwrap().cell;
            let folder = tempfile::tempdir().unwrap();
            std::fs::write(folder.path().join(name), text).unwrap();
            let outcome = Outcome::read(&cell, folder.path()).unwrap().unwrap();
            assert_eq!(format!("{:.1}", f1(&outcome.test)), "67.6");

            cell.settings.epochs += 1;
            let error = Outcome::read(&cell, folder.path()).err().unwrap();
            assert!(format!("{error:#}").contains("other settings"));
            cell.seed = 3;
            assert!(Outcome::read(&cell, folder.path()).unwrap().is_none());
        }
    }
}
