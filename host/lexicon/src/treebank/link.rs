//! From rows that name their heads to a checked tree.

use std::collections::HashMap;

use super::{MAX_WORDS, Sentence, Word};
use crate::error::Result;
use crate::source::Source;

/// A word whose head is still a name.
pub(super) struct Row<'a> {
    pub id: &'a str,
    pub head: &'a str,
    /// A silent element, which takes no category.
    pub is_trace: bool,
    pub word: Word<'a>,
}

pub(super) fn sentence<'a>(
    source: &Source,
    line: usize,
    mut rows: Vec<Row<'a>>,
) -> Result<Sentence<'a>> {
    if rows.len() > MAX_WORDS {
        let problem = format!(
            "the sentence has {} words; the limit is {MAX_WORDS}",
            rows.len()
        );
        return Err(source.error_at(line, problem));
    }
    resolve_heads(source, &mut rows)?;
    reject_cycles(source, &rows)?;
    let mut words = without_traces(rows);
    if words.is_empty() {
        return Err(source.error_at(line, "the sentence has no words"));
    }
    keep_one_root(source, &mut words)?;
    Ok(Sentence { words })
}

fn resolve_heads(source: &Source, rows: &mut [Row]) -> Result<()> {
    let mut index_of = HashMap::with_capacity(rows.len());
    for (index, row) in rows.iter().enumerate() {
        // TUT often repeats a trace's id, which does no harm while nothing hangs on it.
        let is_harmless = || row.is_trace && rows.iter().all(|other| other.head != row.id);
        if index_of.insert(row.id, index).is_some() && !is_harmless() {
            return Err(source.error_at(
                row.word.line,
                format!("a second word has the id {:?}", row.id),
            ));
        }
        if row.word.form.is_empty() {
            return Err(source.error_at(row.word.line, "the word has no form"));
        }
    }
    for row in rows.iter_mut().filter(|row| row.head != "0") {
        let Some(&head) = index_of.get(row.head) else {
            let problem = format!(
                "the head of {:?} is {:?}, which is no word of this sentence",
                row.word.form, row.head
            );
            return Err(source.error_at(row.word.line, problem));
        };
        row.word.head = Some(head);
    }
    Ok(())
}

fn reject_cycles(source: &Source, rows: &[Row]) -> Result<()> {
    // The word from which each word was first reached. Meeting one's own trail is a cycle.
    let mut reached_from = vec![None; rows.len()];
    for start in 0..rows.len() {
        let mut next = Some(start);
        while let Some(index) = next {
            let word = &rows[index].word;
            match reached_from[index] {
                None => reached_from[index] = Some(start),
                Some(origin) if origin == start => {
                    let problem = format!("the heads form a cycle through {:?}", word.form);
                    return Err(source.error_at(word.line, problem));
                }
                Some(_) => break,
            }
            next = word.head;
        }
    }
    Ok(())
}

/// A trace's first dependent takes its place.
fn without_traces(mut rows: Vec<Row<'_>>) -> Vec<Word<'_>> {
    for trace in 0..rows.len() {
        if !rows[trace].is_trace {
            continue;
        }
        let Word { head, relation, .. } = rows[trace].word;
        let mut dependents: Vec<usize> = (0..rows.len())
            .filter(|&i| rows[i].word.head == Some(trace))
            .collect();
        dependents.sort_by_key(|&index| rows[index].is_trace || is_symbol(&rows[index].word));
        if let Some((&heir, others)) = dependents.split_first() {
            (rows[heir].word.head, rows[heir].word.relation) = (head, relation);
            others
                .iter()
                .for_each(|&other| rows[other].word.head = Some(heir));
        }
        rows[trace].word.head = None;
    }
    let mut kept = 0;
    let new_index: Vec<usize> = (rows.iter())
        .map(|row| {
            kept += usize::from(!row.is_trace);
            kept.saturating_sub(1)
        })
        .collect();
    let words = rows
        .into_iter()
        .filter(|row| !row.is_trace)
        .map(|row| row.word);
    words
        .map(|word| Word {
            head: word.head.map(|head| new_index[head]),
            ..word
        })
        .collect()
}

fn is_symbol(word: &Word) -> bool {
    !word.form.chars().any(char::is_alphanumeric)
}

/// Several CoNLL-X treebanks leave punctuation unattached. Any other second root is an error.
fn keep_one_root(source: &Source, words: &mut [Word]) -> Result<()> {
    let mut roots: Vec<usize> = (0..words.len())
        .filter(|&index| words[index].head.is_none())
        .collect();
    roots.sort_by_key(|&index| is_symbol(&words[index]));
    for &other in roots.iter().skip(1) {
        if !is_symbol(&words[other]) {
            let problem = format!(
                "{:?} is a second root, after {:?}",
                words[other].form, words[roots[0]].form
            );
            return Err(source.error_at(words[other].line, problem));
        }
        words[other].head = Some(roots[0]);
    }
    Ok(())
}
