//! Scores as a Markdown table, which reads well in a terminal and in a model card.

use anyhow::Result;
use std::fmt::Write;
use tagtone_corpus::{Labelled, Span};

/// A row for each named set that has any text, as `answer` answers it.
pub fn scores<'a>(
    rows: impl IntoIterator<Item = (&'a str, &'a [Labelled])>,
    mut answer: impl FnMut(&str, &[Labelled]) -> Result<Vec<Vec<Span>>>,
) -> Result<String> {
    let mut table = String::from(
        "| Set | Texts | Precision | Recall | F1 | F1, spans alone | Texts wholly right |\n|---|--:|--:|--:|--:|--:|--:|\n",
    );
    for (name, gold) in rows.into_iter().filter(|(_, gold)| !gold.is_empty()) {
        let answers = answer(name, gold)?;
        let score = super::score(gold, &answers);
        let wholly_right = gold
            .iter()
            .zip(&answers)
            .filter(|(record, answer)| &record.spans == *answer)
            .count();
        let exact = score.exact();
        write!(table, "| {name} | {} |", gold.len())?;
        for share in [
            exact.precision,
            exact.recall,
            exact.f1,
            score.spans().f1,
            wholly_right as f64 / gold.len() as f64,
        ] {
            write!(table, " {:.1} |", 100.0 * share)?;
        }
        table.push('\n');
    }
    Ok(table)
}
