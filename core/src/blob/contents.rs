//! All of a blob but its tensors.

use serde::Deserialize;

use super::dimensions::{Dimensions, check_limits};
use super::layout::{ALIGNMENT, Layout};
use super::tensor::{Outputs, Stage};
use crate::Error;
use crate::decode::{Calibration, LABELS};
use crate::strings::Strings;
use crate::text::{Rules, Vocabulary};

/// The most topics that an opinion head tells apart.
pub const MAX_TOPICS: usize = 256;

/// The most numbers in a theme vector.
pub const MAX_THEME_WIDTH: usize = 1024;

/// What every blob says of its model.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Metadata<'a> {
    /// The model's name, such as `small`.
    pub name: &'a str,
    /// Where the model came from, for people to read.
    pub provenance: &'a str,
    /// The network's shape.
    pub dimensions: Dimensions,
    /// The correction of its aspects' confidences.
    pub calibration: Calibration,
    /// The word pieces, as a [`Strings`] table that makes a [`Vocabulary`].
    pub vocabulary: &'a [u8],
    /// The CCG categories in the order of the supertagger's outputs, as a [`Strings`] table.
    pub supertags: &'a [u8],
}

impl<'a> Metadata<'a> {
    /// Checks the dimensions, and reads both tables and holds them to the dimensions.
    pub(super) fn checked_tables(&self) -> Result<(Vocabulary<'a>, Strings<'a>), Error> {
        self.dimensions.check()?;
        let vocabulary = Strings::parse(self.vocabulary)
            .filter(|pieces| pieces.len() == self.dimensions.vocabulary)
            .and_then(Vocabulary::new)
            .ok_or(Error::Malformed(
                "its vocabulary is not a sorted table of the stated size with [UNK] in it",
            ))?;
        let supertags = Strings::parse(self.supertags)
            .filter(|supertags| supertags.len() == self.dimensions.supertags)
            .ok_or(Error::Malformed(
                "its supertags are not a table of the stated size",
            ))?;
        Ok((vocabulary, supertags))
    }
}

/// What a blob says of its opinion head.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct OpinionHead<'a> {
    /// The names of 1 to [`MAX_TOPICS`] topics in the order of its outputs, as a [`Strings`] table.
    pub topics: &'a [u8],
    /// The correction of its opinions' confidences.
    pub calibration: Calibration,
}

/// What a blob says of its theme head.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ThemeHead {
    /// The length of a theme vector: 1 to [`MAX_THEME_WIDTH`].
    pub width: usize,
    /// The cosine from which two opinions are one theme: −1 to 1.
    pub cut: f32,
}

/// All of a blob but its tensors. [`Contents::write`] makes a blob of them.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Contents<'a> {
    /// What every blob says.
    pub metadata: Metadata<'a>,
    /// How the model's text is split.
    pub rules: Rules,
    /// The opinion head, if there is one.
    pub opinions: Option<OpinionHead<'a>>,
    /// The theme head, if there is one. It needs an opinion head.
    pub themes: Option<ThemeHead>,
    /// The tags of the languages that it was trained on, with spaces between: `en es`. It may be empty.
    pub languages: &'a str,
}

impl<'a> Contents<'a> {
    /// A model with [`Rules::V2`] and no opinion head.
    pub const fn new(metadata: Metadata<'a>) -> Self {
        Self {
            metadata,
            rules: Rules::V2,
            opinions: None,
            themes: None,
            languages: "",
        }
    }

    /// The same with other rules.
    pub const fn with_rules(self, rules: Rules) -> Self {
        Self { rules, ..self }
    }

    /// The same with this opinion head, or none.
    pub const fn with_opinions(self, opinions: Option<OpinionHead<'a>>) -> Self {
        Self { opinions, ..self }
    }

    /// The same with this theme head, or none.
    pub const fn with_themes(self, themes: Option<ThemeHead>) -> Self {
        Self { themes, ..self }
    }

    /// The same with these languages.
    pub const fn with_languages(self, languages: &'a str) -> Self {
        Self { languages, ..self }
    }

    /// Checks the optional heads, and gives the topics and each head's size.
    pub(super) fn checked_heads(&self) -> Result<(Strings<'a>, Outputs), Error> {
        let (mut topics, mut outputs) = (Strings::EMPTY, Outputs::default());
        if let Some(head) = self.opinions {
            topics = Strings::parse(head.topics)
                .ok_or(Error::Malformed("its topics are not a table"))?;
            outputs.topics = check_limits("number of topics", topics.len(), 1, MAX_TOPICS)?;
        }
        if let Some(ThemeHead { width, cut }) = self.themes {
            outputs.theme_width = check_limits("theme width", width, 1, MAX_THEME_WIDTH)?;
            if self.opinions.is_none() {
                return Err(Error::Malformed("it has themes but no opinions"));
            }
            if !(-1.0..=1.0).contains(&cut) {
                return Err(Error::Malformed("its themes' cut is not a cosine"));
            }
        }
        Ok((topics, outputs))
    }
}

/// What a format's reader finds, before it is checked.
pub(super) struct Parts<'a> {
    pub(super) contents: Contents<'a>,
    pub(super) layout: Layout,
    /// For each [`Stage`].
    pub(super) tensors: [&'a [u8]; Stage::ALL.len()],
}

/// The header at `start` in some aligned bytes, and the tensors that follow its padding.
pub(super) fn split_header<'a, H: Deserialize<'a>>(
    bytes: &'a [u8],
    start: usize,
) -> Result<(H, &'a [u8]), Error> {
    let (header, rest) = postcard::take_from_bytes(&bytes[start..])
        .map_err(|_| Error::Malformed("its header cannot be read"))?;
    let header_end = (bytes.len() - rest.len()).next_multiple_of(ALIGNMENT);
    Ok((header, bytes.get(header_end..).unwrap_or_default()))
}

pub(super) type Labels<'a> = [&'a str; LABELS.len()];

pub(super) fn check_labels(labels: Labels<'_>) -> Result<(), Error> {
    let error = Error::Malformed("its labels are not Tagtone's seven");
    (labels == LABELS).then_some(()).ok_or(error)
}
