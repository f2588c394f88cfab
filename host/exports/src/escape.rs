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

/// A spreadsheet's cell holds no more UTF-16 code units.
pub const CELL_UNITS: usize = 32_767;

/// Ends a cell that was longer.
const CUT_MARK: &str = " [cut]";

/// A spreadsheet takes the full-width signs for the others.
const FORMULA_STARTS: [char; 4] = ['=', '@', '＝', '＠'];
const SIGNS: [char; 4] = ['+', '-', '＋', '－'];

/// Keeps tabs and line feeds, puts an apostrophe before what a spreadsheet would calculate, and
/// cuts what it could not hold.
pub fn for_cell(text: &str) -> String {
    let shown = |(at, character): (usize, char)| {
        let rest = &text[at + character.len_utf8()..];
        match character {
            // Where Excel expects semicolons it passes over our quotes, and these start a new cell.
            ';' if starts_formula(rest, |after| !after.starts_with([')', ' '])) => '；',
            '\t' | '\n' if starts_formula(rest, calls_something) => ' ',
            '\t' | '\n' => character,
            '\r' if rest.starts_with('\n') && !starts_formula(&rest[1..], calls_something) => {
                character
            }
            _ => visible(character),
        }
    };
    let guard = needs_apostrophe(text).then_some('\'');
    let cell = guard.into_iter().chain(text.char_indices().map(shown));
    if fits_cell(text) {
        return cell.collect();
    }
    let mut units = CUT_MARK.len();
    let kept = cell.take_while(|character| {
        units += character.len_utf16();
        units <= CELL_UNITS
    });
    kept.chain(CUT_MARK.chars()).collect()
}

/// Whether [`for_cell`] keeps all of it.
pub fn fits_cell(text: &str) -> bool {
    text.len() < CELL_UNITS
        || text.encode_utf16().count() + usize::from(needs_apostrophe(text)) <= CELL_UNITS
}

fn needs_apostrophe(text: &str) -> bool {
    let is_number =
        text.ends_with(|last: char| last.is_ascii_digit()) && text.parse::<f64>().is_ok();
    let start = text.trim_start();
    let is_formula = start.starts_with(FORMULA_STARTS) || start.starts_with(SIGNS);
    !is_number && is_formula || text.starts_with('\t')
}

/// After a sign, `is_live` tells a formula from a smiley or an item of a list.
fn starts_formula(text: &str, is_live: fn(&str) -> bool) -> bool {
    let text = text.trim_start_matches([' ', '"']);
    text.starts_with(FORMULA_STARTS) || text.strip_prefix(SIGNS).is_some_and(is_live)
}

/// Whether the first line holds a function's call or a link to another program.
fn calls_something(text: &str) -> bool {
    let line = text.split(['\n', '\t']).next().unwrap_or_default();
    let is_call = |pair: &[u8]| pair[0].is_ascii_alphanumeric() && pair[1] == b'(';
    line.contains('|') || line.as_bytes().windows(2).any(is_call)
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
