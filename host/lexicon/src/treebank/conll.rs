//! The tab-separated formats. CoNLL-U and CoNLL-X agree on every column that is read here.

use super::link::Row;
use super::{Line, Word};
use crate::error::Result;
use crate::source::Source;

/// Where a format keeps each field, counted from 0.
struct Columns {
    form: usize,
    lemma: usize,
    coarse_tag: usize,
    fine_tag: usize,
    features: Option<usize>,
    head: usize,
    relation: usize,
}

const COLUMNS: usize = 10;

const CONLL_U: Columns = Columns {
    form: 1,
    lemma: 2,
    coarse_tag: 3,
    fine_tag: 4,
    features: Some(5),
    head: 6,
    relation: 7,
};

/// The tree is over the split forms, in which a hyphenated word is several.
const CONLL_2008: Columns = Columns {
    form: 5,
    lemma: 6,
    coarse_tag: 7,
    fine_tag: 7,
    features: None,
    head: 8,
    relation: 9,
};

pub(super) fn rows<'a>(source: &Source, block: &[Line<'a>]) -> Result<Vec<Row<'a>>> {
    let mut rows = Vec::with_capacity(block.len());
    let mut fields = Vec::new();
    for &(line, text) in block {
        fields.clear();
        fields.extend(text.split('\t').map(str::trim_ascii));
        // The last two columns may be left off. But where a tab is lost, the head is out of its place.
        let lost_a_tab = || {
            fields.len() < COLUMNS
                && !is_number(fields[CONLL_U.head])
                && !is_range_or_empty_node(fields[0])
        };
        if fields.len() <= CONLL_U.relation || lost_a_tab() {
            let problem = format!(
                "expected {COLUMNS} columns parted by tabs, found {}; the formats are CoNLL-U, CoNLL-X, \
                 CoNLL-2008 and native TUT",
                fields.len()
            );
            return Err(source.error_at(line, problem));
        }
        let id = fields[0];
        if is_range_or_empty_node(id) {
            continue;
        }
        if id.parse() != Ok(rows.len() + 1) {
            let hint = if id == "1" {
                "; a blank line must part sentences"
            } else {
                ""
            };
            let problem = format!(
                "expected word number {}, found {id:?}{hint}",
                rows.len() + 1
            );
            return Err(source.error_at(line, problem));
        }
        let columns = if is_conll_2008(&fields) {
            &CONLL_2008
        } else {
            &CONLL_U
        };
        let optional = |column: usize| {
            if fields[column] == "_" {
                ""
            } else {
                fields[column]
            }
        };
        let mut word = Word {
            form: fields[columns.form],
            lemma: optional(columns.lemma),
            coarse_tag: optional(columns.coarse_tag),
            fine_tag: optional(columns.fine_tag),
            features: columns.features.map_or("", optional),
            head: None,
            relation: optional(columns.relation),
            line,
        };
        // spaCy makes a token of extra white space.
        if let Some(space) = text
            .split('\t')
            .nth(columns.form)
            .filter(|_| word.form.is_empty())
        {
            (word.form, word.coarse_tag, word.fine_tag, word.relation) =
                (space, "PUNCT", ",", "punct");
        }
        rows.push(Row {
            id,
            head: fields[columns.head],
            is_trace: false,
            word,
        });
    }
    Ok(rows)
}

fn is_number(field: &str) -> bool {
    !field.is_empty() && field.bytes().all(|byte| byte.is_ascii_digit())
}

/// `3-4` and `8.1`, which are not words of the basic tree.
fn is_range_or_empty_node(id: &str) -> bool {
    id.split_once(['-', '.'])
        .is_some_and(|(first, second)| is_number(first) && is_number(second))
}

/// CoNLL-X may also have a number in column 9, but then has one in column 7 and no eleventh.
fn is_conll_2008(fields: &[&str]) -> bool {
    fields.len() > CONLL_2008.relation
        && is_number(fields[CONLL_2008.head])
        && (fields.len() > 10 || !is_number(fields[CONLL_U.head]))
}
