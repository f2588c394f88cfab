//! Answers as a table: a row for each aspect or opinion, and one for a review that has none.

use std::io::Write;

use tagtone_engine::presented::{Aspect, Judged, Opinion, Term};
use tagtone_exports::cell_text;
use tagtone_exports::escape::{CELL_UNITS, fits_cell, for_cell};

use super::review::attends_in_words;
use super::{BYTE_ORDER_MARK, Detail, Review, Rows};

/// A cell of more bytes, as every cut one is, stands only in its review's first row. Repeating it
/// for every aspect would make the table grow with the square of its length.
const LONGEST_REPEATED_TEXT: usize = CELL_UNITS - 2;

fn answer_columns(detail: Detail) -> Vec<&'static str> {
    let more: &[_] = match detail.rows {
        Rows::Opinions => &["topic", "aspect", "aspect_start", "aspect_end"],
        Rows::Aspects if detail.query.explain => &["gate", "attends"],
        Rows::Aspects => &[],
    };
    [&["term", "start", "end", "polarity", "confidence"], more].concat()
}

pub fn heading(detail: Detail, kept: &[String]) -> anyhow::Result<Vec<u8>> {
    let mut ours = Vec::from_iter(detail.names_files.then_some("file"));
    ours.extend(["row", "text"]);
    ours.extend(detail.query.words.then_some("labels"));
    ours.extend(answer_columns(detail));
    // It stands last, so that every other column keeps its place and its name.
    let is_taken = kept
        .iter()
        .any(|name| name.eq_ignore_ascii_case("language"));
    let language = if is_taken {
        "found language"
    } else {
        "language"
    };
    let kept =
        kept.iter().map(
            |name| match ours.iter().any(|our| our.eq_ignore_ascii_case(name)) {
                true => format!("input {name}"),
                false => for_cell(name),
            },
        );
    let mut table =
        csv::Writer::from_writer(Vec::from(if detail.bom { BYTE_ORDER_MARK } else { &[] }));
    table.write_record(
        ours.iter()
            .map(|&name| name.into())
            .chain(kept)
            .chain(detail.language.then(|| language.into())),
    )?;
    Ok(table.into_inner()?)
}

pub fn is_cut(review: &Review<'_>) -> bool {
    let mut kept = review.columns.values.iter();
    !fits_cell(review.text)
        || !kept.all(|value| fits_cell(&cell_text(value)))
        || review
            .answer
            .words
            .as_ref()
            .is_some_and(|words| !fits_cell(&words.labels.join(" ")))
}

pub fn write(reviews: &[Review<'_>], detail: Detail, out: impl Write) -> anyhow::Result<()> {
    let mut table = csv::Writer::from_writer(out);
    for review in reviews {
        let file = review.file.map(for_cell);
        let place: Vec<_> = file.into_iter().chain([review.row.to_string()]).collect();
        let labels = review
            .answer
            .words
            .iter()
            .map(|words| for_cell(&words.labels.join(" ")));
        let mut content: Vec<_> = [for_cell(review.text)].into_iter().chain(labels).collect();

        let mut kept: Vec<_> = review
            .columns
            .values
            .iter()
            .map(|value| for_cell(&cell_text(value)))
            .chain(detail.language.then(|| review.answer.language.into()))
            .collect();

        let mut answers: Vec<_> = match detail.rows {
            Rows::Aspects => review.answer.aspects.iter().map(aspect_cells).collect(),
            Rows::Opinions => review
                .answer
                .opinions
                .iter()
                .flatten()
                .map(opinion_cells)
                .collect(),
        };
        if answers.is_empty() {
            answers.push(vec![String::new(); answer_columns(detail).len()]);
        }
        for answer in &answers {
            table.write_record(place.iter().chain(&content).chain(answer).chain(&kept))?;
            for cell in content
                .iter_mut()
                .chain(&mut kept)
                .filter(|cell| cell.len() > LONGEST_REPEATED_TEXT)
            {
                cell.clear();
            }
        }
    }
    Ok(table.flush()?)
}

fn term_cells(Term { term, start, end }: Term<'_>) -> [String; 3] {
    [for_cell(term), start.to_string(), end.to_string()]
}

fn judged_cells(judged: Judged<'_>) -> Vec<String> {
    let mut cells = Vec::from(term_cells(judged.term));
    cells.extend([judged.polarity.into(), judged.confidence.to_string()]);
    cells
}

fn opinion_cells(opinion: &Opinion<'_>) -> Vec<String> {
    let mut cells = judged_cells(opinion.judged);
    cells.push(for_cell(opinion.topic));
    cells.extend(opinion.aspect.map(term_cells).unwrap_or_default());
    cells
}

fn aspect_cells(aspect: &Aspect<'_>) -> Vec<String> {
    let mut cells = judged_cells(aspect.judged);
    if let Some(reasons) = &aspect.reasons {
        cells.extend([
            reasons.gate.to_string(),
            for_cell(&attends_in_words(reasons)),
        ]);
    }
    cells
}
