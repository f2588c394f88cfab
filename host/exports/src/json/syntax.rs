//! What the parser's errors mean to a user.

use anyhow::anyhow;

use crate::limits::NESTING;
use crate::lines::NOT_UTF8;
use crate::wording::shortened;

/// For an error in this text.
pub fn within(text: &str, error: &serde_json::Error) -> anyhow::Error {
    let line = text
        .lines()
        .nth(error.line().saturating_sub(1))
        .unwrap_or_default();
    let rest = &line[line.floor_char_boundary(error.column().saturating_sub(1))..];
    let byte = rest.bytes().find(|&byte| byte != b'-').unwrap_or_default();
    match rest {
        _ if error.is_eof() => anyhow!("broken JSON: it is cut short"),
        "" => explained(error, byte),
        _ => anyhow!("{} (at {:?})", explained(error, byte), shortened(rest, 30)),
    }
}

/// For an error at this byte. It has no line, since the parser seldom sees the whole file.
pub fn explained(error: &serde_json::Error, byte: u8) -> anyhow::Error {
    let message = error.to_string();
    let cause = message
        .rsplit_once(" at line ")
        .map_or(&*message, |(cause, _)| cause);
    match cause {
        _ if error.is_io() => anyhow!("{cause}"),
        "invalid unicode code point" => anyhow!(NOT_UTF8),
        "recursion limit exceeded" => anyhow!("nested deeper than the limit of {NESTING} for JSON"),
        // In a stream the parser may have read one byte more.
        "expected value" | "invalid number" if b"NIn".contains(&byte) => anyhow!(
            "holds NaN or Infinity, which Python writes but JSON does not have: write null instead, as pandas' to_json does"
        ),
        "unexpected end of hex escape" | "lone leading surrogate in hex escape" => anyhow!(
            "holds half a character (a lone \\ud800 to \\udfff), as when a text is cut inside an emoji: delete that half"
        ),
        _ => anyhow!("broken JSON: {cause}"),
    }
}
