//! An input file as numbered lines of text.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

pub use encoding_rs::Encoding;
use flate2::read::MultiGzDecoder;

use crate::error::{Error, Result};

/// The most bytes that one file may hold, once unpacked.
pub const MAX_FILE_SIZE: u64 = 1 << 30;

/// A line's number, from 1, and its text.
pub type Line<'a> = (usize, &'a str);

/// The text of a file, with the name to blame in messages.
#[derive(Clone, Debug)]
pub struct Source {
    name: String,
    text: String,
}

impl Source {
    /// Text that is already in memory.
    pub fn new(name: impl Into<String>, text: &str) -> Self {
        let text = text
            .trim_start_matches('\u{feff}')
            .replace("\r\n", "\n")
            .replace('\r', "\n");
        Self {
            name: name.into(),
            text,
        }
    }

    /// Reads a UTF-8 file, unpacking it if its name ends in `.gz`. `-` is standard input.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        Self::open_encoded(path, encoding_rs::UTF_8)
    }

    /// Like [`Source::open`], for any encoding.
    pub fn open_encoded(path: impl AsRef<Path>, encoding: &'static Encoding) -> Result<Self> {
        let path = path.as_ref();
        let file = match path.to_str() {
            Some("-") => "standard input".into(),
            _ => path.display().to_string(),
        };
        let bytes = match read_bytes(path) {
            Ok(bytes) => bytes,
            Err(cause) => return Err(Error::Unreadable { file, cause }),
        };
        let (text, encoding, is_malformed) = encoding.decode(&bytes);
        let source = Self::new(file, &text);
        if is_malformed {
            let first_bad = source
                .lines()
                .find(|(_, line)| line.contains(char::REPLACEMENT_CHARACTER));
            let problem = format!(
                "this line is not {}; name the file's encoding, as in `--encoding latin1`",
                encoding.name()
            );
            return Err(source.error_at(first_bad.map_or(1, |(number, _)| number), problem));
        }
        Ok(source)
    }

    /// The name that messages use.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The whole text, with `\n` for every line end.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// Each line's number and its text, trimmed.
    pub fn lines(&self) -> impl Iterator<Item = Line<'_>> {
        // Files that were joined with `cat` have a byte-order mark at each seam.
        let is_padding = |c: char| c.is_ascii_whitespace() || c == '\u{feff}';
        (1..).zip(
            self.text
                .lines()
                .map(move |line| line.trim_matches(is_padding)),
        )
    }

    /// The lines that are neither empty nor comments. `#|` begins a tagged word, not a comment.
    pub fn content_lines(&self) -> impl Iterator<Item = Line<'_>> {
        let is_comment = |line: &str| line.starts_with('#') && !line.starts_with("#|");
        self.lines()
            .filter(move |(_, line)| !line.is_empty() && !is_comment(line))
    }

    pub(crate) fn first_content_line(&self) -> Option<&str> {
        self.content_lines().next().map(|(_, line)| line)
    }

    /// The runs of lines between boundaries, less comments and empty lines. No run is empty.
    pub(crate) fn blocks(
        &self,
        is_comment: impl Fn(&str) -> bool,
        is_boundary: impl Fn(&str) -> bool,
    ) -> impl Iterator<Item = Vec<Line<'_>>> {
        let mut lines = self.lines().filter(move |(_, line)| !is_comment(line));
        std::iter::from_fn(move || {
            let first = lines.find(|(_, line)| !line.is_empty() && !is_boundary(line))?;
            let rest = lines.by_ref().take_while(|(_, line)| !is_boundary(line));
            Some(
                [first]
                    .into_iter()
                    .chain(rest.filter(|(_, line)| !line.is_empty()))
                    .collect(),
            )
        })
    }

    /// An error that blames one line.
    pub fn error_at(&self, line: usize, problem: impl Into<String>) -> Error {
        Error::Line {
            file: self.name.clone(),
            line,
            problem: problem.into(),
        }
    }

    /// An error that blames the whole file.
    pub fn error(&self, problem: impl Into<String>) -> Error {
        Error::File {
            file: self.name.clone(),
            problem: problem.into(),
        }
    }
}

fn read_bytes(path: &Path) -> io::Result<Vec<u8>> {
    let reader: Box<dyn Read> = if path == Path::new("-") {
        Box::new(io::stdin())
    } else if path
        .extension()
        .is_some_and(|extension| extension.eq_ignore_ascii_case("gz"))
    {
        Box::new(MultiGzDecoder::new(File::open(path)?))
    } else {
        Box::new(File::open(path)?)
    };
    let mut bytes = Vec::new();
    if reader.take(MAX_FILE_SIZE + 1).read_to_end(&mut bytes)? as u64 > MAX_FILE_SIZE {
        return Err(io::Error::other(
            "larger than 1 GiB; split it into several files",
        ));
    }
    Ok(bytes)
}
