//! CCGbank's AUTO format: a header line, then a derivation in brackets.

use std::io::{self, Write};

use super::{TaggedWord, field, word};
use crate::derivation::{Derivation, Step};
use crate::error::Result;
use crate::source::Source;

/// Words that would be taken for the format's own brackets.
const BRACKETS: [(&str, &str); 2] = [("(", "-LRB-"), (")", "-RRB-")];

/// Writes one sentence. One without a derivation has `NUMPARSE=0` and an empty line.
pub fn write(
    out: &mut impl Write,
    id: &str,
    words: &[TaggedWord],
    derivation: Option<&Derivation>,
) -> io::Result<()> {
    writeln!(
        out,
        "ID={} PARSER=TAGTONE NUMPARSE={}",
        field(id),
        u8::from(derivation.is_some())
    )?;
    let Some(derivation) = derivation else {
        return writeln!(out);
    };
    // `None` closes a bracket. A stack, because a derivation can be as deep as its sentence is long.
    let mut pending = vec![Some(derivation.root())];
    while let Some(next) = pending.pop() {
        match next.map(|node| (derivation.category(node), derivation.step(node))) {
            None => write!(out, ")")?,
            Some((category, Step::Word(index))) => {
                let [form, pos] = [&words[index].form, &words[index].pos].map(|text| escaped(text));
                write!(out, "(<L {category} {pos} {pos} {form} {category}>)")?;
            }
            Some((category, Step::Unary(_, child))) => {
                write!(out, "(<T {category} 0 1>")?;
                pending.extend([None, Some(child)]);
            }
            Some((
                category,
                Step::Binary {
                    children: [left, right],
                    head,
                    ..
                },
            )) => {
                write!(out, "(<T {category} {head} 2>")?;
                pending.extend([None, Some(right), Some(left)]);
            }
        }
        out.write_all(if pending.is_empty() { b"\n" } else { b" " })?;
    }
    Ok(())
}

fn escaped(text: &str) -> String {
    let bracket = BRACKETS.iter().find(|(plain, _)| *plain == text);
    field(bracket.map_or(text, |(_, name)| name)).into_owned()
}

fn unescaped(text: &str) -> &str {
    BRACKETS
        .iter()
        .find(|(_, name)| *name == text)
        .map_or(text, |(plain, _)| plain)
}

pub(super) fn is_line(line: &str) -> bool {
    line.starts_with("ID=") || line.starts_with("(<")
}

pub(super) fn sentences(source: &Source) -> impl Iterator<Item = Result<Vec<TaggedWord>>> {
    let trees = source
        .content_lines()
        .filter(|(_, text)| !text.starts_with("ID="));
    trees.map(|(line, text)| leaves(source, line, text))
}

fn leaves(source: &Source, line: usize, text: &str) -> Result<Vec<TaggedWord>> {
    let tokens: Vec<&str> = text.split_ascii_whitespace().collect();
    let (mut rest, mut depth, mut words) = (&tokens[..], 0_usize, Vec::new());
    loop {
        rest = match *rest {
            ["(<T", _, _, _, ref after @ ..] => {
                depth += 1;
                after
            }
            ["(<L", category, pos, _, form, last, ref after @ ..] if last.ends_with(">)") => {
                words.push(word(
                    source,
                    line,
                    [unescaped(form), unescaped(pos), category],
                )?);
                after
            }
            [")", ref after @ ..] if depth > 0 => {
                depth -= 1;
                after
            }
            [] if depth == 0 => return Ok(words),
            _ => {
                let problem = "expected a whole AUTO derivation, of `(<T category head count> … )` \
                               and `(<L category POS POS word category>)`";
                return Err(source.error_at(line, problem));
            }
        };
    }
}
