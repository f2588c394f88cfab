//! `word|POS|category`, a sentence a line, as the C&C tools write it.

use std::io::{self, Write};

use super::{TaggedWord, field, word};
use crate::error::{Result, quoted};
use crate::source::Source;

/// Writes one sentence. A word may hold `|` and a tag may not, so a token splits from the right.
pub fn write(out: &mut impl Write, sentence: &[TaggedWord]) -> io::Result<()> {
    for (
        index,
        TaggedWord {
            form,
            pos,
            category,
        },
    ) in sentence.iter().enumerate()
    {
        let space = if index == 0 { "" } else { " " };
        write!(
            out,
            "{space}{}|{}|{category}",
            field(form),
            field(pos).replace('|', "_")
        )?;
    }
    writeln!(out)
}

pub(super) fn is_line(line: &str) -> bool {
    line.split_ascii_whitespace()
        .next()
        .and_then(fields)
        .is_some()
}

pub(super) fn sentences(source: &Source) -> impl Iterator<Item = Result<Vec<TaggedWord>>> {
    source.content_lines().map(|(line, text)| {
        let read = |token| {
            let problem = || format!("expected `word|POS|category`, found {}", quoted(token));
            word(
                source,
                line,
                fields(token).ok_or_else(|| source.error_at(line, problem()))?,
            )
        };
        text.split_ascii_whitespace().map(read).collect()
    })
}

fn fields(token: &str) -> Option<[&str; 3]> {
    let (rest, category) = token.rsplit_once('|')?;
    let (form, pos) = rest.rsplit_once('|')?;
    (!form.is_empty()).then_some([form, pos, category])
}
