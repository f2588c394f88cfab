//! The files that every `lexicon` subcommand reads, and how their categories are derived.

use std::cmp::Reverse;
use std::path::{Path, PathBuf};

use anyhow::{Context, ensure};
use tagtone_lexicon::source::Encoding;
use tagtone_lexicon::{
    Atoms, FALLBACK, Lexicon, Notes, Options, Profile, Reader, Source, TaggedWord,
};

use crate::output::for_terminal;

#[derive(clap::Args)]
pub struct Inputs {
    /// Treebanks in CoNLL-U, CoNLL-X, CoNLL-2008 or native TUT, plain or .gz. Where no trees are
    /// needed, supertagged text and lexicons will do. With none, standard input.
    #[arg(value_name = "FILE", default_value = "-", hide_default_value = true)]
    pub files: Vec<PathBuf>,

    /// What categories are built from.
    #[arg(long, default_value = "pos")]
    atoms: AtomsName,

    /// `ud`, `conll2008`, `tut` or a TOML file [default: the one that fits each treebank].
    #[arg(long, value_name = "NAME|FILE")]
    profile: Option<PathBuf>,

    /// With POS atoms, give each adjunct the whole category of its head.
    #[arg(long)]
    no_composition: bool,

    /// With POS atoms, keep tags such as VBD and VBZ apart.
    #[arg(long)]
    no_collapse: bool,

    /// The files' encoding, such as latin1.
    #[arg(long, value_name = "NAME", default_value = "utf-8", value_parser = encoding)]
    encoding: &'static Encoding,

    /// Name each broken sentence and go on without it.
    #[arg(long)]
    skip_broken: bool,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum AtomsName {
    /// Part-of-speech tags, as in Brewster's thesis: (VB\NN)/NN.
    Pos,
    /// S, NP, N and PP with features, as in CCGbank.
    Ccgbank,
}

fn encoding(name: &str) -> anyhow::Result<&'static Encoding> {
    let known = Encoding::for_label_no_replacement(name.as_bytes());
    known.context("expected a name such as utf-8, latin1 or windows-1251")
}

impl Inputs {
    pub fn open(&self, path: &Path) -> anyhow::Result<Source> {
        Ok(Source::open_encoded(path, self.encoding)?)
    }

    /// Hands each of `files` to `visit`, and then tells the user what was amiss in them.
    pub fn each_of(
        &self,
        files: &[PathBuf],
        mut visit: impl FnMut(&mut Reader, &Source) -> anyhow::Result<()>,
    ) -> anyhow::Result<Notes> {
        let mut reader = self.reader()?;
        files
            .iter()
            .try_for_each(|path| visit(&mut reader, &self.open(path)?))?;
        warn(&reader.notes);
        Ok(reader.notes)
    }

    /// One lexicon of all of `files`. `visit` sees each sentence.
    pub fn lexicon_of(
        &self,
        files: &[PathBuf],
        mut visit: impl FnMut(&[TaggedWord]),
    ) -> anyhow::Result<Lexicon> {
        let mut lexicon = Lexicon::default();
        self.each_of(files, |reader, source| {
            Ok(reader.count(source, &mut lexicon, &mut visit)?)
        })?;
        Ok(lexicon)
    }

    fn reader(&self) -> anyhow::Result<Reader> {
        let (composition, collapse) = (!self.no_composition, !self.no_collapse);
        let atoms = match self.atoms {
            AtomsName::Pos => Atoms::Pos,
            AtomsName::Ccgbank => Atoms::Ccgbank,
        };
        ensure!(
            atoms == Atoms::Pos || (composition && collapse),
            "--no-composition and --no-collapse need --atoms pos"
        );
        let mut reader = Reader::new(Options {
            atoms,
            composition,
            collapse,
        });
        reader.skip_broken = self.skip_broken;
        reader.profile = self.profile.as_deref().map(profile).transpose()?;
        Ok(reader)
    }
}

fn profile(name: &Path) -> anyhow::Result<Profile> {
    if let Some(shipped) = name.to_str().and_then(Profile::shipped) {
        return Ok(shipped);
    }
    let source = Source::open(name).context("a profile is ud, conll2008, tut or a TOML file")?;
    Ok(Profile::read(&source)?)
}

fn warn(notes: &Notes) {
    let say = |message: String| eprintln!("tagtone: {}", for_terminal(&message));
    notes
        .skipped
        .iter()
        .for_each(|error| say(format!("skipped {error}")));
    let mut unknown: Vec<_> = notes.unknown_relations.iter().collect();
    unknown.sort_by_key(|(_, count)| Reverse(**count));
    if !unknown.is_empty() {
        let list: Vec<_> = unknown
            .iter()
            .map(|(relation, count)| format!("{relation:?} ({count})"))
            .collect();
        say(format!(
            "relations that the profile does not know, read as adjuncts: {}",
            list.join(", ")
        ));
    }
    if notes.fallbacks > 0 {
        say(format!(
            "words whose category is too large, tagged {FALLBACK}: {}",
            notes.fallbacks
        ));
    }
}
