//! From text to a category, in one pass and without recursion.

use core::fmt;
use core::str::FromStr;

use super::category::{CONJUNCT_MARK, CategoryBuf, FEATURE_MARK, MAX_SIZE, Slash};

/// How deep parentheses may nest. No category within [`MAX_SIZE`] needs more.
pub const MAX_DEPTH: usize = 96;

/// Why and where a text is not a category.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ParseError {
    /// The offset of the offending character, in bytes from 0.
    pub position: usize,
    /// What is wrong there.
    pub cause: Cause,
}

/// What is wrong with a malformed category.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Cause {
    /// An atom or `(` must come here.
    ExpectedCategory,
    /// A slash, `)` or the end must come here.
    ExpectedSlash,
    /// `[` or `:` is not followed by a feature.
    ExpectedFeature,
    /// A feature is not followed by `]`.
    UnclosedFeature,
    /// The text ends inside parentheses.
    UnclosedParenthesis,
    /// This `)` closes nothing.
    UnopenedParenthesis,
    /// Parentheses nest deeper than [`MAX_DEPTH`].
    TooDeep,
    /// The category is larger than [`MAX_SIZE`].
    TooLarge,
}

impl fmt::Display for Cause {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::ExpectedCategory => f.write_str("expected an atom or `(`"),
            Self::ExpectedSlash => f.write_str("expected `/` or `\\`"),
            Self::ExpectedFeature => f.write_str("expected a feature of letters and digits"),
            Self::UnclosedFeature => f.write_str("expected `]` after the feature"),
            Self::UnclosedParenthesis => f.write_str("expected `)`"),
            Self::UnopenedParenthesis => f.write_str("this `)` closes nothing"),
            Self::TooDeep => write!(f, "parentheses nest more than {MAX_DEPTH} deep"),
            Self::TooLarge => write!(f, "the category is larger than {MAX_SIZE} bytes"),
        }
    }
}

impl fmt::Display for ParseError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} at offset {}", self.cause, self.position)
    }
}

impl core::error::Error for ParseError {}

/// The bytes that a name may hold: printable ASCII, less the notation's own marks and the `|` that
/// parts the fields of supertagged text.
const IN_NAME: [bool; 256] = {
    let mut table = [false; 256];
    let mut byte = b'!';
    while byte <= b'~' {
        table[byte as usize] =
            !matches!(byte, b'(' | b')' | b'[' | b']' | b'/' | b'\\' | b'|' | b':');
        byte += 1;
    }
    table
};

/// A slash whose argument is still being read.
#[derive(Clone, Copy)]
struct OpenSlash {
    slash: Option<Slash>,
    argument_start: u8,
}

struct Parser<'a> {
    text: &'a [u8],
    position: usize,
    output: &'a mut [u8; MAX_SIZE],
    /// Kept apart from `output`, so that it can stay in a register.
    size: usize,
}

/// `?`, which constant functions do not have yet.
macro_rules! attempt {
    ($step:expr) => {
        if let Err(cause) = $step {
            return Err(cause);
        }
    };
}

impl Parser<'_> {
    /// The next byte, or NUL at the end, which no rule accepts.
    #[inline(always)]
    const fn peek(&self) -> u8 {
        if self.position < self.text.len() {
            self.text[self.position]
        } else {
            0
        }
    }

    #[inline(always)]
    const fn emit(&mut self, byte: u8) -> Result<(), Cause> {
        if self.size >= MAX_SIZE {
            return Err(Cause::TooLarge);
        }
        self.output[self.size] = byte;
        self.size += 1;
        Ok(())
    }

    #[inline(always)]
    const fn copy_byte(&mut self) -> Result<(), Cause> {
        attempt!(self.emit(self.peek()));
        self.position += 1;
        Ok(())
    }

    #[inline(always)]
    const fn name(&mut self) -> Result<(), Cause> {
        let first = self.peek();
        if first == b':' {
            return self.copy_byte();
        }
        if !IN_NAME[first as usize] {
            return Err(Cause::ExpectedCategory);
        }
        let start = self.size;
        while IN_NAME[self.peek() as usize] {
            attempt!(self.copy_byte());
        }
        if first.is_ascii_lowercase() {
            let written = self.output.split_at_mut(self.size).0;
            let name = written.split_at_mut(start).1;
            if matches!(name, [b's' | b'n'] | [b'n' | b'p', b'p']) {
                name.make_ascii_uppercase();
            }
        }
        Ok(())
    }

    #[inline(always)]
    const fn atom(&mut self) -> Result<(), Cause> {
        attempt!(self.name());
        let opener = self.peek();
        if opener != b'[' && opener != b':' {
            return Ok(());
        }
        attempt!(self.emit(FEATURE_MARK));
        self.position += 1;
        if !self.peek().is_ascii_alphanumeric() {
            return Err(Cause::ExpectedFeature);
        }
        while self.peek().is_ascii_alphanumeric() {
            attempt!(self.copy_byte());
        }
        if opener == b'[' {
            if self.peek() != b']' {
                return Err(Cause::UnclosedFeature);
            }
            self.position += 1;
        }
        Ok(())
    }

    #[inline(always)]
    const fn skip_spaces(&mut self) {
        while self.peek() == b' ' {
            self.position += 1;
        }
    }

    #[inline(always)]
    const fn category(&mut self) -> Result<(), Cause> {
        const NONE: OpenSlash = OpenSlash {
            slash: None,
            argument_start: 0,
        };
        let mut enclosing = [NONE; MAX_DEPTH];
        let mut depth = 0;
        let mut open = NONE;
        loop {
            self.skip_spaces();
            if self.peek() == b'(' {
                if depth >= MAX_DEPTH {
                    return Err(Cause::TooDeep);
                }
                enclosing[depth] = open;
                depth += 1;
                open = NONE;
                self.position += 1;
                continue;
            }
            attempt!(self.atom());
            // The atom ends an operand, and so does each `)` after it.
            let slash = loop {
                if let Some(slash) = open.slash {
                    attempt!(self.emit(self.size as u8 - open.argument_start));
                    attempt!(self.emit(slash as u8));
                }
                self.skip_spaces();
                match self.peek() {
                    b'/' => break Slash::Forward,
                    b'\\' => break Slash::Backward,
                    b')' if depth == 0 => return Err(Cause::UnopenedParenthesis),
                    b')' => {
                        depth -= 1;
                        open = enclosing[depth];
                        self.position += 1;
                    }
                    _ if self.position < self.text.len() => return Err(Cause::ExpectedSlash),
                    _ if depth > 0 => return Err(Cause::UnclosedParenthesis),
                    _ => return Ok(()),
                }
            };
            open = OpenSlash {
                slash: Some(slash),
                argument_start: self.size as u8,
            };
            self.position += 1;
        }
    }
}

/// What stands before a last `[conj]`, if anything does.
const fn before_conjunct_mark(text: &[u8]) -> Option<&[u8]> {
    match text.trim_ascii_end() {
        [before @ .., b'[', b'c', b'o', b'n', b'j', b']']
        | [before @ .., b':', b'c', b'o', b'n', b'j']
            if !before.is_empty() =>
        {
            Some(before)
        }
        _ => None,
    }
}

impl CategoryBuf {
    /// Reads a category in CCGbank's notation, the Parallel Meaning Bank's, or with part-of-speech
    /// tags for atoms.
    ///
    /// Slashes group to the left, so `S\NP/NP` is `(S\NP)/NP`. The atoms `s`, `np`, `n` and `pp`
    /// are `S`, `NP`, `N` and `PP`, so a category is the same in whichever notation it came. A
    /// last `[conj]` marks the whole category.
    pub const fn parse(text: &str) -> Result<Self, ParseError> {
        let mut output = Self::EMPTY;
        let conjunct = before_conjunct_mark(text.as_bytes());
        let mut parser = Parser {
            text: match conjunct {
                Some(text) => text,
                None => text.as_bytes(),
            },
            position: 0,
            output: &mut output.bytes,
            size: 0,
        };
        let outcome = match parser.category() {
            Ok(()) if conjunct.is_some() => parser.emit(CONJUNCT_MARK),
            outcome => outcome,
        };
        match outcome {
            Ok(()) => {
                output.size = parser.size as u8;
                Ok(output)
            }
            Err(cause) => Err(ParseError {
                position: parser.position,
                cause,
            }),
        }
    }
}

impl FromStr for CategoryBuf {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<Self, ParseError> {
        Self::parse(text)
    }
}
