//! Reading whole files of any kind, and keeping note of what was amiss in them.

use std::collections::BTreeMap;
use std::path::Path;

use crate::derive::Derived;
use crate::error::Error;
use crate::lexicon::Lexicon;
use crate::options::{Atoms, Options};
use crate::profile::Profile;
use crate::source::Source;
use crate::tagged::{self, TaggedWord};
use crate::treebank::{self, Sentence};

/// How many sentences choose a file's profile.
const SAMPLE: usize = 200;

/// What reading has met that a user should hear of.
#[derive(Debug, Default)]
pub struct Notes {
    /// How often each relation that its profile does not know was seen. These count as adjuncts.
    pub unknown_relations: BTreeMap<String, usize>,
    /// Why each sentence that was skipped is broken.
    pub skipped: Vec<Error>,
    /// How many words were given [`FALLBACK`](crate::FALLBACK).
    pub fallbacks: usize,
}

/// Turns files into categories, a sentence at a time.
#[derive(Debug, Default)]
pub struct Reader {
    /// How to derive.
    pub options: Options,
    /// The treebanks' conventions. With `None`, each file gets the built-in profile that fits it.
    pub profile: Option<Profile>,
    /// Whether a broken sentence is noted and left out. Otherwise it is an error.
    pub skip_broken: bool,
    /// What was met so far.
    pub notes: Notes,
}

impl Reader {
    /// A reader that chooses profiles by itself and stops at a broken sentence.
    pub fn new(options: impl Into<Options>) -> Self {
        Self {
            options: options.into(),
            ..Self::default()
        }
    }

    /// Derives the categories of each sentence of a treebank.
    pub fn each_derived<E: From<Error>>(
        &mut self,
        source: &Source,
        mut visit: impl FnMut(&Sentence, Derived) -> Result<(), E>,
    ) -> Result<(), E> {
        if Lexicon::is_in(source) || tagged::sentences(source).is_some() {
            return Err(source
                .error("it has categories but no dependency trees")
                .into());
        }
        let profile = self.profile.clone().unwrap_or_else(|| {
            Profile::best_for(
                &treebank::sentences(source)
                    .flatten()
                    .take(SAMPLE)
                    .collect::<Vec<_>>(),
            )
        });
        let options = self.options;
        self.each_sound(source, treebank::sentences(source), |sentence, notes| {
            for word in sentence
                .words()
                .iter()
                .filter(|word| !profile.knows(word.relation))
            {
                *notes
                    .unknown_relations
                    .entry(word.relation.into())
                    .or_default() += 1;
            }
            let derived = Derived::new(&sentence, &profile, options);
            notes.fallbacks += derived.fallbacks();
            visit(&sentence, derived)
        })
    }

    /// Each sentence of supertagged text as it stands, or of a treebank as derived.
    pub fn each_tagged<E: From<Error>>(
        &mut self,
        source: &Source,
        mut visit: impl FnMut(Vec<TaggedWord>) -> Result<(), E>,
    ) -> Result<(), E> {
        if Lexicon::is_in(source) {
            return Err(source.error("it is a lexicon, and has no sentences").into());
        }
        match tagged::sentences(source) {
            Some(sentences) => self.each_sound(source, sentences, |words, _| visit(words)),
            None => self.each_derived(source, |_, derived| visit(derived.words())),
        }
    }

    /// Everything that [`Reader::each_tagged`] would visit.
    pub fn tagged(&mut self, source: &Source) -> Result<Vec<Vec<TaggedWord>>, Error> {
        let mut sentences = Vec::new();
        self.each_tagged(source, |words| {
            sentences.push(words);
            Ok::<_, Error>(())
        })?;
        Ok(sentences)
    }

    /// Adds a treebank, supertagged text or a stored lexicon to `lexicon`. `visit` sees each sentence.
    pub fn count(
        &mut self,
        source: &Source,
        lexicon: &mut Lexicon,
        mut visit: impl FnMut(&[TaggedWord]),
    ) -> Result<(), Error> {
        if Lexicon::is_in(source) {
            return lexicon.read(source);
        }
        self.each_tagged(source, |words| {
            lexicon.add_sentence(&words);
            visit(&words);
            Ok(())
        })
    }

    fn each_sound<T, E: From<Error>>(
        &mut self,
        source: &Source,
        sentences: impl Iterator<Item = Result<T, Error>>,
        mut visit: impl FnMut(T, &mut Notes) -> Result<(), E>,
    ) -> Result<(), E> {
        let (mut is_empty, skipped_before) = (true, self.notes.skipped.len());
        for sentence in sentences {
            match sentence {
                Ok(sentence) => {
                    is_empty = false;
                    visit(sentence, &mut self.notes)?;
                }
                Err(error) if self.skip_broken => self.notes.skipped.push(error),
                Err(error) => return Err(error.into()),
            }
        }
        if is_empty {
            let first_broken = self.notes.skipped.drain(skipped_before..).next();
            return Err(first_broken
                .unwrap_or_else(|| source.error("it has no sentences"))
                .into());
        }
        Ok(())
    }
}

/// Every sentence of a UTF-8 treebank, plain or `.gz`, under the built-in profile that fits it.
/// The first broken tree is an error.
pub fn supertag_treebank(
    path: impl AsRef<Path>,
    atoms: Atoms,
) -> Result<Vec<Vec<TaggedWord>>, Error> {
    Reader::new(atoms).tagged(&Source::open(path)?)
}
