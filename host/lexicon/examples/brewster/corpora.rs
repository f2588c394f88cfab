//! The text that stands in for each of the thesis's four corpora.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, ensure};
use tagtone_lexicon::{Atoms, Reader, Source, TaggedWord};

pub const STAND_INS: &str = "\
| The thesis | What stands in for it |
|---|---|
| DepEngCCG, from CoNLL-2008's Wall Street Journal text | MASC in CoNLL-2008's format, and UD English EWT |
| CCGbank | Rimell and Clark's GENIA and questions, and the geometry problems: gold CCGbank categories |
| DepItCCG, from TUT | Italian ParTUT in native TUT |
| TutCCG | The Italian gold of the Parallel Meaning Bank and of CCGweb |";

pub type Text = Vec<Vec<TaggedWord>>;

pub struct Corpora {
    pub masc: Text,
    pub ewt: Text,
    pub ccgbank: Text,
    pub tut: Text,
    pub tut_ccg: Text,
}

impl Corpora {
    pub fn read(data: &Path) -> anyhow::Result<Self> {
        let text = |folders: &[(&str, &str)]| {
            let mut reader = Reader::new(Atoms::Pos);
            reader.skip_broken = true;
            let mut text = Text::new();
            for (folder, part) in folders {
                for path in files(&data.join(folder), part)? {
                    text.extend(reader.tagged(&open(&path)?)?);
                }
            }
            reader
                .notes
                .skipped
                .iter()
                .for_each(|error| eprintln!("skipped {error}"));
            anyhow::Ok(text)
        };
        Ok(Self {
            masc: text(&[
                ("treebanks/masc-conll/written", ".conll"),
                ("treebanks/masc-conll/spoken", ".conll"),
            ])?,
            ewt: text(&[("treebanks/ud-english-ewt", ".conllu")])?,
            ccgbank: text(&[("ccg/rimell-clark", ".stagged"), ("ccg/geometry", ".auto")])?,
            tut: text(&[("treebanks/partut-tut/it/native", ".tut")])?,
            tut_ccg: text(&[
                ("ccg/pmb-4.0.0-gold/it", ".conll"),
                ("ccg/ccgweb/it", ".tags"),
            ])?,
        })
    }
}

/// The files of a folder whose names hold `part`, in order.
pub fn files(folder: &Path, part: &str) -> anyhow::Result<Vec<PathBuf>> {
    let hint = || {
        format!(
            "cannot read {}; `cargo xtask data --brewster` fetches it",
            folder.display()
        )
    };
    let mut paths = Vec::new();
    for entry in fs::read_dir(folder).with_context(hint)? {
        let entry = entry?;
        if entry.file_name().to_string_lossy().contains(part) {
            paths.push(entry.path());
        }
    }
    ensure!(
        !paths.is_empty(),
        "{} has no {part} files",
        folder.display()
    );
    paths.sort();
    Ok(paths)
}

pub fn open(path: &Path) -> anyhow::Result<Source> {
    // ParTUT's one file that is not UTF-8.
    let is_latin = path.ends_with("CC_It.tut.gz");
    let encoding = if is_latin {
        encoding_rs::WINDOWS_1252
    } else {
        encoding_rs::UTF_8
    };
    Ok(Source::open_encoded(path, encoding)?)
}
