//! Text with a category on every word, in the formats of other CCG tools.

pub mod auto;
mod ccgweb;
pub mod piped;
mod pmb;

use std::borrow::Cow;

use tagtone_core::ccg::CategoryBuf;

use crate::error::Result;
use crate::source::Source;

/// A word and its supertag.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct TaggedWord {
    /// The word as written.
    pub form: String,
    /// The treebank's own tag, or else the coarse one.
    pub pos: String,
    /// The category, in CCGbank's notation.
    pub category: String,
}

/// The tag of a word that has none.
pub(crate) const NO_TAG: &str = "X";

/// The sentences of a file, each with the error that names it if it is malformed.
pub type Sentences<'a> = Box<dyn Iterator<Item = Result<Vec<TaggedWord>>> + 'a>;

/// The sentences of `source`, or `None` if its first line is in none of the four formats:
/// `word|POS|category`, AUTO, the Parallel Meaning Bank's columns, and CCGweb's Prolog terms.
pub fn sentences(source: &Source) -> Option<Sentences<'_>> {
    let first = source.first_content_line()?;
    Some(match first {
        _ if auto::is_line(first) => Box::new(auto::sentences(source)),
        _ if ccgweb::is_first_line(first) => Box::new(ccgweb::sentences(source)),
        _ if pmb::is_line(first) => Box::new(pmb::sentences(source)),
        _ if piped::is_line(first) => Box::new(piped::sentences(source)),
        _ => return None,
    })
}

fn word(source: &Source, line: usize, [form, pos, category]: [&str; 3]) -> Result<TaggedWord> {
    let category = read_category(source, line, category)?.to_string();
    Ok(TaggedWord {
        form: form.into(),
        pos: pos.into(),
        category,
    })
}

pub(crate) fn read_category(source: &Source, line: usize, text: &str) -> Result<CategoryBuf> {
    CategoryBuf::parse(text).map_err(|error| {
        source.error_at(
            line,
            format!("{} is not a category: {error}", crate::error::quoted(text)),
        )
    })
}

/// `text` as one field of a line. Spaces would split it, and controls would act on a terminal.
pub(crate) fn field(text: &str) -> Cow<'_, str> {
    let is_unsafe = |c: char| {
        c.is_whitespace()
            || c.is_control()
            || matches!(c, '\u{feff}' | '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
    };
    if text.contains(is_unsafe) {
        text.replace(is_unsafe, "_").into()
    } else {
        text.into()
    }
}
