//! CoNLL columns: a word, its tag and perhaps its supertag on each line, and a blank line after
//! each sentence.

use super::tags::{Tag, spans};
use crate::{Fault, Labelled, Supertag, join_tokens};

pub(super) fn parse(text: &str) -> Result<Vec<Labelled>, Fault> {
    let rows: Vec<(usize, Vec<&str>)> = (1..)
        .zip(text.lines().map(|line| line.split_whitespace().collect()))
        .collect();
    rows.split(|(_, cells)| cells.is_empty())
        .filter(|rows| !rows.is_empty())
        .map(sentence)
        .collect()
}

/// Whether this is surely a category and no word, as `S\NP` is and `w/o` is not.
fn is_functor(cell: &str) -> bool {
    ["\\NP", "NP/N", "]/", "\\np", "np/n"]
        .iter()
        .any(|part| cell.contains(part))
}

fn sentence(rows: &[(usize, Vec<&str>)]) -> Result<Labelled, Fault> {
    let (first_line, first_cells) = &rows[0];
    let mut tags = Vec::new();
    for (line, cells) in rows {
        let tag = match cells.len() {
            3 if is_functor(cells[0]) && !cells[2].contains(['/', '\\']) => Err(format!(
                "{:?} looks like a supertag: the columns are the word, its tag, its supertag",
                cells[0]
            )),
            2 | 3 if cells.len() == first_cells.len() => Tag::parse(cells[1]),
            2 | 3 => Err("some words of this sentence have a supertag and some have none".to_owned()),
            _ => Err("expected a word, its tag and perhaps its supertag; other labelled formats are tagged lines, JSON lines and SemEval XML".to_owned()),
        };
        tags.push(tag.map_err(|cause| Fault { line: *line, cause })?);
    }
    let (text, tokens) = join_tokens(rows.iter().map(|(_, cells)| cells[0]));
    let mut labelled = Labelled::new(*first_line, text, spans(&tokens, &tags));
    let categories = rows.iter().filter_map(|(_, cells)| cells.get(2));
    labelled.supertags = tokens
        .into_iter()
        .zip(categories)
        .map(|(token, &category)| Supertag {
            token,
            category: category.to_owned(),
        })
        .collect();
    Ok(labelled)
}
