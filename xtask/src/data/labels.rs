//! Our labels of other people's sentences, and joining the two. models/data/README.md has the format.

use super::sentences::{self, Key};
use anyhow::{Context, Result, bail, ensure};
use serde::Serialize;
use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::ops::Range;
use std::path::{Path, PathBuf};

const HEADING: &str = "tagtone-labels 1";

#[derive(Clone, Copy, PartialEq)]
pub enum Split {
    Train,
    Dev,
}

impl Split {
    pub const ALL: [Self; 2] = [Self::Train, Self::Dev];

    fn name(self) -> &'static str {
        match self {
            Self::Train => "train",
            Self::Dev => "dev",
        }
    }

    pub fn file(self) -> PathBuf {
        format!("open/labelled/{}.jsonl.gz", self.name()).into()
    }
}

/// One set's labels.
pub struct Labels {
    path: PathBuf,
    by_key: BTreeMap<Key, Label>,
    /// Sentences that are also in a set that we score on.
    held_out: BTreeSet<Key>,
}

struct Label {
    line: usize,
    split: Split,
    opinions: Vec<Mark>,
}

/// An opinion without its text. Its ranges count the characters that are not white space.
struct Mark {
    words: Range<usize>,
    aspect: Option<Range<usize>>,
    polarity: &'static str,
    topic: String,
    theme: String,
}

/// A labelled sentence, as a JSON line has it.
#[derive(Serialize)]
pub struct Record<'a> {
    source: &'a str,
    text: &'a str,
    opinions: Vec<Opinion<'a>>,
}

#[derive(Serialize)]
struct Opinion<'a> {
    #[serde(flatten)]
    words: Term,
    polarity: &'a str,
    topic: &'a str,
    theme: &'a str,
    aspect: Option<Term>,
}

/// Its offsets count all characters.
#[derive(Serialize)]
struct Term {
    term: String,
    start: usize,
    end: usize,
}

impl Labels {
    pub fn read(path: &Path) -> Result<Self> {
        let content = tagtone_corpus::read_text(path)?;
        let mut lines = content.lines();
        ensure!(
            lines.next() == Some(HEADING),
            "{}: the first line is not \"{HEADING}\"",
            place(path, 1)
        );
        let (mut by_key, mut held_out) = (BTreeMap::new(), BTreeSet::new());
        for (line, cells) in (2..).zip(lines) {
            if let Some(key) = cells.strip_suffix("\theld-out") {
                held_out.insert(parse_key(key).with_context(|| place(path, line))?);
                continue;
            }
            let (key, label) = Label::parse(line, cells).with_context(|| place(path, line))?;
            if let Some(Label { line: first, .. }) = by_key.insert(key, label) {
                bail!("{}: line {first} has the same key", place(path, line));
            }
        }
        let path = path.into();
        Ok(Self {
            path,
            by_key,
            held_out,
        })
    }

    pub fn count(&self) -> usize {
        self.by_key.len()
    }

    pub fn has(&self, key: Key) -> bool {
        self.by_key.contains_key(&key)
    }

    pub fn holds_out(&self, key: Key) -> bool {
        self.held_out.contains(&key)
    }

    /// Puts each label on its line of `text`.
    pub fn join<'a>(&'a self, source: &'a str, text: &'a str) -> Result<Vec<(Split, Record<'a>)>> {
        let lines: HashMap<_, _> = text
            .lines()
            .map(|line| (sentences::key(&sentences::words(line)), line))
            .collect();
        let mut records = Vec::new();
        for (key, label) in &self.by_key {
            let record = lines
                .get(key)
                .with_context(|| format!("no sentence of {source} has the key {key:016x}"))
                .and_then(|text| label.record(source, text))
                .with_context(|| place(&self.path, label.line))?;
            records.push((label.split, record));
        }
        Ok(records)
    }
}

fn place(path: &Path, line: usize) -> String {
    format!("{}:{line}", path.display())
}

impl Label {
    fn parse(line: usize, cells: &str) -> Result<(Key, Self)> {
        let [key, split, opinions @ ..] = &cells.split('\t').collect::<Vec<_>>()[..] else {
            bail!("a line starts with a key, a tab and a split");
        };
        let known = Split::ALL.into_iter().find(|known| known.name() == *split);
        let label = Self {
            line,
            split: known.with_context(|| format!("{split} is not train, dev or held-out"))?,
            opinions: opinions
                .iter()
                .copied()
                .map(Mark::parse)
                .collect::<Result<_>>()?,
        };
        Ok((parse_key(key)?, label))
    }

    fn record<'a>(&'a self, source: &'a str, text: &'a str) -> Result<Record<'a>> {
        let mut opinions = Vec::new();
        for mark in &self.opinions {
            let aspect = mark.aspect.as_ref().map(|range| Term::find(text, range));
            opinions.push(Opinion {
                words: Term::find(text, &mark.words)?,
                polarity: mark.polarity,
                topic: &mark.topic,
                theme: &mark.theme,
                aspect: aspect.transpose()?,
            });
        }
        Ok(Record {
            source,
            text,
            opinions,
        })
    }
}

impl Mark {
    fn parse(cell: &str) -> Result<Self> {
        let [words, aspect, sign, topic, theme] = cell.splitn(5, ' ').collect::<Vec<_>>()[..]
        else {
            bail!("\"{cell}\" lacks its words, aspect, polarity, topic or theme");
        };
        Ok(Self {
            words: parse_range(words)?,
            aspect: (aspect != "_").then(|| parse_range(aspect)).transpose()?,
            polarity: match sign {
                "+" => "positive",
                "-" => "negative",
                "0" => "neutral",
                _ => bail!("{sign} is not +, - or 0"),
            },
            topic: topic.into(),
            theme: theme.into(),
        })
    }
}

fn parse_key(text: &str) -> Result<Key> {
    Key::from_str_radix(text, 16).with_context(|| format!("{text} is not a key"))
}

fn parse_range(text: &str) -> Result<Range<usize>> {
    text.split_once('-')
        .and_then(|(start, end)| Some(start.parse().ok()?..end.parse().ok()?))
        .with_context(|| format!("{text} is not a range such as 3-8"))
}

impl Term {
    fn find(text: &str, range: &Range<usize>) -> Result<Self> {
        let places: Vec<usize> = (0..)
            .zip(text.chars())
            .filter_map(|(place, character)| (!character.is_whitespace()).then_some(place))
            .collect();
        let (start, end) = places
            .get(range.clone())
            .and_then(|chosen| Some((*chosen.first()?, chosen.last()? + 1)))
            .with_context(|| format!("{}-{} is not in the sentence", range.start, range.end))?;
        let term = text.chars().take(end).skip(start).collect();
        Ok(Self { term, start, end })
    }
}
