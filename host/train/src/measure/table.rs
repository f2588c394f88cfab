//! Scores as Markdown tables, which read well in a terminal and in a model card.

use super::Answer;
use crate::recipe::Labels;
use std::fmt::Write;
use tagtone_corpus::{Labelled, OpinionScore};

/// A model's answers for some labelled texts, and which of their labels count.
pub struct Row<'a> {
    pub name: &'a str,
    pub labels: &'a [Labels],
    pub gold: &'a [Labelled],
    pub answers: Vec<Answer>,
}

/// A table of aspects and one of opinions, as far as the rows have them. `topics` are the model's.
pub fn scores(rows: &[Row<'_>], topics: &[String]) -> String {
    let table = |labels, header: &str, shares: &dyn Fn(&Row<'_>) -> Vec<Option<f64>>| {
        let mut lines = String::new();
        for row in rows
            .iter()
            .filter(|row| !row.gold.is_empty() && row.labels.contains(&labels))
        {
            let cells = shares(row)
                .into_iter()
                .map(|share| share.map_or(" |".into(), |share| format!(" {:.1} |", 100.0 * share)));
            let _ = writeln!(
                lines,
                "| {} | {} |{}",
                row.name,
                row.gold.len(),
                String::from_iter(cells)
            );
        }
        let rule = "--:|".repeat(header.matches('|').count() + 1);
        (!lines.is_empty()).then(|| format!("| Set | Texts | {header}\n|---|{rule}\n{lines}"))
    };
    let aspects = table(
        Labels::Aspects,
        "Precision | Recall | F1 | F1, spans alone | Texts wholly right |",
        &aspects,
    );
    let header = "Triplets, F1 | Overlap: precision | recall | F1 | Topics, F1 | Texts wholly right, by overlap |";
    let opinions = table(Labels::Opinions, header, &|row| opinions(row, topics));
    Vec::from_iter(aspects.into_iter().chain(opinions)).join("\n")
}

fn share_of_texts(row: &Row<'_>, is_right: impl Fn(&Labelled, &Answer) -> bool) -> f64 {
    let right = row
        .gold
        .iter()
        .zip(&row.answers)
        .filter(|(record, answer)| is_right(record, answer));
    right.count() as f64 / row.gold.len() as f64
}

fn aspects(row: &Row<'_>) -> Vec<Option<f64>> {
    let score = super::score(row.gold, row.answers.iter().map(|answer| &answer.spans));
    let exact = score.exact();
    let wholly_right = share_of_texts(row, |record, answer| record.spans == answer.spans);
    [
        exact.precision,
        exact.recall,
        exact.f1,
        score.spans().f1,
        wholly_right,
    ]
    .map(Some)
    .into()
}

fn opinions(row: &Row<'_>, topics: &[String]) -> Vec<Option<f64>> {
    let mut score = OpinionScore::default();
    for (record, answer) in row.gold.iter().zip(&row.answers) {
        score.add(record, &answer.opinions);
    }
    let wholly_right = share_of_texts(row, |record, answer| {
        let mut own = OpinionScore::default();
        own.add(record, &answer.opinions);
        own.gold + own.predicted == 0 || own.overlap().f1 == 1.0
    });
    let (overlap, topics) = (
        score.overlap(),
        score.topics(|name| topics.iter().any(|topic| topic == name)),
    );
    let [triplets, precision, recall, f1] = [
        score.triplets().f1,
        overlap.precision,
        overlap.recall,
        overlap.f1,
    ]
    .map(Some);
    vec![
        triplets,
        precision,
        recall,
        f1,
        topics.map(|measures| measures.f1),
        Some(wholly_right),
    ]
}
