//! CCGweb's derivations: a Prolog term for each sentence, with a node on each line. A leaf is
//! `t(category, 'word', [attributes])`.

use super::{NO_TAG, TaggedWord, word};
use crate::error::Result;
use crate::source::Source;

pub(super) fn is_first_line(line: &str) -> bool {
    is_header(line) || is_directive(line)
}

fn is_header(line: &str) -> bool {
    line.starts_with("ccg(")
}

fn is_directive(line: &str) -> bool {
    line.starts_with(":- ")
}

pub(super) fn sentences(source: &Source) -> impl Iterator<Item = Result<Vec<TaggedWord>>> {
    source.blocks(is_directive, is_header).map(|block| {
        if let Some(&(line, _)) = block.last().filter(|(_, text)| !text.ends_with(").")) {
            return Err(source.error_at(line, "the derivation does not end in `).`"));
        }
        let leaves = block
            .iter()
            .filter_map(|&(line, text)| Some((line, text.strip_prefix("t(")?)));
        let read = |(line, leaf)| {
            let malformed =
                || source.error_at(line, "expected `t(category, 'word', [attributes])`");
            let (category, form) = category_and_form(leaf).ok_or_else(malformed)?;
            word(source, line, [&form, NO_TAG, category])
        };
        leaves.map(read).collect()
    })
}

fn category_and_form(leaf: &str) -> Option<(&str, String)> {
    let (category, rest) = leaf.split_once(", '")?;
    let mut characters = rest.chars();
    let mut form = String::new();
    loop {
        match characters.next()? {
            '\'' => return (!form.is_empty()).then_some((category, form)),
            '\\' => form.push(characters.next()?),
            character => form.push(character),
        }
    }
}
