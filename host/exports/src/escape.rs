//! Keeps users' text from acting on whatever displays it.
//!
//! Each character is replaced by exactly one, so character offsets still hold.

use std::io::{self, Write};

use serde::Serialize;
use serde_json::ser::{Formatter, Serializer};

/// Turns tabs and line breaks into spaces, and other controls into visible stand-ins.
pub fn for_terminal(text: &str) -> String {
    let shown = |character| match character {
        '\t'..='\r' | '\u{2028}' | '\u{2029}' => ' ',
        // These would reverse the rest of the line.
        '\u{202A}'..='\u{202E}' | '\u{2066}'..='\u{2069}' => char::REPLACEMENT_CHARACTER,
        _ => visible(character),
    };
    text.chars().map(shown).collect()
}

/// Keeps tabs and line feeds, and puts an apostrophe before what a spreadsheet would calculate.
pub fn for_cell(text: &str) -> String {
    let is_number =
        text.ends_with(|last: char| last.is_ascii_digit()) && text.parse::<f64>().is_ok();
    let is_formula =
        !is_number && text.trim_start().starts_with(['=', '+', '-', '@']) || text.starts_with('\t');
    let shown = |(at, character)| match character {
        '\t' | '\n' => character,
        '\r' if text[at..].starts_with("\r\n") => character,
        _ => visible(character),
    };
    is_formula
        .then_some('\'')
        .into_iter()
        .chain(text.char_indices().map(shown))
        .collect()
}

fn visible(character: char) -> char {
    const CONTROL_PICTURES: u32 = 0x2400;
    match character {
        '\0'..' ' => char::from_u32(CONTROL_PICTURES + u32::from(character)),
        _ => Some(character).filter(|character| !character.is_control()),
    }
    .unwrap_or(char::REPLACEMENT_CHARACTER)
}

/// Writes a value as one line of JSON.
pub fn write_json_line(value: &impl Serialize, out: &mut impl Write) -> io::Result<()> {
    value.serialize(&mut Serializer::with_formatter(&mut *out, Escaping))?;
    writeln!(out)
}

/// Also escapes what JSON allows but a terminal obeys, or Python's `splitlines` splits on.
struct Escaping;

impl Formatter for Escaping {
    fn write_string_fragment<W: ?Sized + Write>(
        &mut self,
        out: &mut W,
        fragment: &str,
    ) -> io::Result<()> {
        let mut written = 0;
        for (at, character) in fragment.char_indices() {
            if matches!(character, '\u{7F}'..='\u{9F}' | '\u{2028}'..='\u{202E}') {
                write!(
                    out,
                    "{}\\u{:04x}",
                    &fragment[written..at],
                    u32::from(character)
                )?;
                written = at + character.len_utf8();
            }
        }
        out.write_all(&fragment.as_bytes()[written..])
    }
}
