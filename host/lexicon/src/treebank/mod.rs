//! Reading dependency treebanks: CoNLL-U, CoNLL-X, CoNLL-2008 and native TUT.

mod conll;
mod link;
mod tut;

use crate::error::Result;
use crate::source::{Line, Source};

/// The most words that a sentence may have.
pub const MAX_WORDS: usize = 1000;

/// One word, as the treebank gives it. A field that the treebank leaves out is empty.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Word<'a> {
    /// The word as written.
    pub form: &'a str,
    /// Its dictionary form.
    pub lemma: &'a str,
    /// The coarse part of speech: UPOS in CoNLL-U.
    pub coarse_tag: &'a str,
    /// The treebank's own part of speech: XPOS in CoNLL-U.
    pub fine_tag: &'a str,
    /// Morphological features, parted by `|` or spaces.
    pub features: &'a str,
    /// The index of its head among the sentence's words, or `None` for the root.
    pub head: Option<usize>,
    /// The label of the arc from its head.
    pub relation: &'a str,
    /// Its line in the file.
    pub line: usize,
}

/// Words that are known to form one tree.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Sentence<'a> {
    words: Vec<Word<'a>>,
}

impl<'a> Sentence<'a> {
    /// The words in order. There is at least one.
    pub fn words(&self) -> &[Word<'a>] {
        &self.words
    }

    /// The line of the first word.
    pub fn line(&self) -> usize {
        self.words[0].line
    }
}

/// Every sentence of a treebank, or in a broken one's place the error that names it. The format is
/// told by the shape of the lines.
pub fn sentences(source: &Source) -> impl Iterator<Item = Result<Sentence<'_>>> {
    let is_tut = source.first_content_line().is_some_and(tut::is_first_line);
    // Native TUT has stray blank lines inside sentences, and a header before each.
    let is_boundary = if is_tut {
        tut::is_header
    } else {
        str::is_empty
    };
    source
        .blocks(|line| line.starts_with('#'), is_boundary)
        .map(move |block| {
            let rows = if is_tut {
                tut::rows(source, &block)
            } else {
                conll::rows(source, &block)
            };
            link::sentence(source, block[0].0, rows?)
        })
}
