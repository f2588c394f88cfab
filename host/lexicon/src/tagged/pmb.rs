//! The Parallel Meaning Bank's layers: token, token, lemma, semantic tag, category, sense, roles.

use super::{NO_TAG, TaggedWord, word};
use crate::error::Result;
use crate::source::Source;

pub(super) fn is_line(line: &str) -> bool {
    fields(line).is_some()
}

pub(super) fn sentences(source: &Source) -> impl Iterator<Item = Result<Vec<TaggedWord>>> {
    // `#` and a tab begin a token's line.
    let is_comment = |line: &str| line.starts_with('#') && !is_line(line);
    source.blocks(is_comment, str::is_empty).map(|block| {
        let read = |&(line, text): &(usize, &str)| {
            let problem = "expected the Parallel Meaning Bank's 7 columns, parted by tabs";
            word(
                source,
                line,
                fields(text).ok_or_else(|| source.error_at(line, problem))?,
            )
        };
        block.iter().map(read).collect()
    })
}

fn fields(line: &str) -> Option<[&str; 3]> {
    match line.split('\t').map(str::trim_ascii).collect::<Vec<_>>()[..] {
        [form, _, _, _, category, _, roles] if roles.starts_with('[') => {
            Some([form, NO_TAG, category])
        }
        _ => None,
    }
}
