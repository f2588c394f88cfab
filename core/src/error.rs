//! Why a blob or a buffer was refused.

use core::fmt;

/// The format version that `Contents::write` writes. This build reads it, and every earlier one.
pub const LATEST_FORMAT_VERSION: u32 = 2;

/// Why a blob could not be read or written, or a buffer could not be used.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Error {
    /// The bytes do not start as a blob does.
    NotABlob,
    /// The blob has this format version, which this build does not read.
    Version(u32),
    /// The blob's weights have this layout, which this build does not read.
    Layout(u8),
    /// The blob was cut short, or has bytes after its end.
    Length {
        /// The bytes that it should have.
        expected: usize,
        /// The bytes that it has.
        found: usize,
    },
    /// The blob's checksum does not match its contents.
    Checksum,
    /// A dimension is outside its limits.
    Dimension {
        /// The field of [`Dimensions`](crate::blob::Dimensions).
        name: &'static str,
        /// Its value.
        value: usize,
        /// The least that it may be.
        least: usize,
        /// The most that it may be.
        most: usize,
    },
    /// The blob's parts do not fit together, for this reason.
    Malformed(&'static str),
    /// The caller's buffer is too short.
    BufferTooSmall {
        /// The bytes that it needs.
        needed: usize,
        /// The bytes that it has.
        found: usize,
    },
    /// The blob cannot run without the section of this tag, which this build does not read.
    Section([u8; 4]),
    /// The blob's text is split by rules of this number, which this build does not have.
    Rules(u8),
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::NotABlob => write!(f, "not a Tagtone model"),
            Self::Version(version) => write!(
                f,
                "the model has format version {version}, and this Tagtone reads versions \
                 1 to {LATEST_FORMAT_VERSION}: it may need a newer Tagtone"
            ),
            Self::Layout(layout) => write!(
                f,
                "the model's weights have layout {layout}, which needs a newer Tagtone"
            ),
            Self::Section(tag) => write!(
                f,
                "the model has a section {}, which needs a newer Tagtone",
                tag.escape_ascii()
            ),
            Self::Rules(rules) => write!(
                f,
                "the model's text rules have number {rules}, which needs a newer Tagtone"
            ),
            Self::Length { expected, found } if found < expected => write!(
                f,
                "the model is cut short: it has {found} bytes and needs {expected}"
            ),
            Self::Length { expected, found } => write!(
                f,
                "the model has bytes after its end: {found} in all, not {expected}"
            ),
            Self::Checksum => write!(f, "the model is damaged: its checksum does not match"),
            Self::Dimension {
                name,
                value,
                least,
                most,
            } => write!(
                f,
                "the model's {name} is {value}, outside the limits of {least} to {most}"
            ),
            Self::Malformed(reason) => write!(f, "the model is malformed: {reason}"),
            Self::BufferTooSmall { needed, found } => {
                write!(f, "the buffer has {found} bytes and needs {needed}")
            }
        }
    }
}

impl core::error::Error for Error {}
