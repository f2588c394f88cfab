//! The Turin University Treebank's own format: `id form (LEMMA POS FEATURES) [head;RELATION]`.

use super::link::Row;
use super::{Line, Word};
use crate::error::Result;
use crate::source::Source;

pub(super) fn is_header(line: &str) -> bool {
    line.starts_with("**")
}

pub(super) fn is_first_line(line: &str) -> bool {
    is_header(line) || (!line.contains('\t') && row(0, line).is_some())
}

pub(super) fn rows<'a>(source: &Source, block: &[Line<'a>]) -> Result<Vec<Row<'a>>> {
    let malformed = |line| {
        source.error_at(
            line,
            "expected `id form (LEMMA POS FEATURES) [head;RELATION]`",
        )
    };
    block
        .iter()
        .map(|&(line, text)| row(line, text).ok_or_else(|| malformed(line)))
        .collect()
}

fn row(line: usize, text: &str) -> Option<Row<'_>> {
    let (id, rest) = text.split_once(char::is_whitespace)?;
    let (described, arc) = rest.trim_start().rsplit_once('[')?;
    let (head, relation) = arc.trim_end_matches(']').split_once([';', ','])?;
    // The form may itself be a parenthesis.
    let (opening, _) = described.char_indices().skip(1).find(|&(_, c)| c == '(')?;
    let form = described[..opening].trim_end();
    let analysis = described[opening + 1..]
        .trim_end()
        .trim_end_matches([')', ']']);
    let (lemma, rest) = analysis.split_once(' ').unwrap_or((analysis, ""));
    let (tag, features) = rest
        .trim_start()
        .split_once(' ')
        .unwrap_or((rest.trim_start(), ""));
    let is_trace = form
        .strip_prefix('t')
        .is_some_and(|index| index.trim_start().starts_with('['));
    let relation = relation.trim();
    let word = Word {
        form,
        lemma,
        coarse_tag: tag,
        fine_tag: tag,
        features,
        head: None,
        relation,
        line,
    };
    Some(Row {
        id,
        head: head.trim(),
        is_trace,
        word,
    })
}
