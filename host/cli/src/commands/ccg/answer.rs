//! Writes what came of each sequence: a derivation, or why there is none.

use std::io::{self, Write};
use std::process::ExitCode;

use serde_json::{Value, json};
use tagtone_core::ccg::{CategoryBuf, Derivation, Notation};
use tagtone_lexicon::TaggedWord;
use tagtone_lexicon::tagged::auto;

use super::diagram;
use crate::output::for_terminal;

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub enum Format {
    /// Drawn, for people.
    Pretty,
    /// A JSON object for each sequence.
    Jsonl,
    /// CCGbank's AUTO format.
    Auto,
}

pub struct Sequence<'a> {
    /// Its line of standard input.
    pub line: Option<usize>,
    /// Its categories, or its sentence if it `is_text`.
    pub shown: &'a str,
    pub is_text: bool,
    /// Empty for a category that was given with none.
    pub words: &'a [&'a str],
    pub notation: Notation,
}

pub struct Answers {
    format: Format,
    pub goal: Option<CategoryBuf>,
    written: usize,
    all_combine: bool,
}

impl Answers {
    pub fn new(format: Format, goal: Option<CategoryBuf>) -> Self {
        Self {
            format,
            goal,
            written: 0,
            all_combine: true,
        }
    }

    /// `found` is an error if the parser gave up.
    pub fn write(
        &mut self,
        sequence: &Sequence,
        found: Result<Option<Derivation>, String>,
    ) -> anyhow::Result<()> {
        let (root, mut out) = (found.clone().ok().flatten(), io::stdout());
        self.all_combine &= root.is_some();
        self.written += 1;
        match (self.format, root) {
            (Format::Jsonl, _) => writeln!(out, "{}", object(sequence, &found))?,
            (Format::Auto, _) => {
                let word = |&form: &&str| TaggedWord {
                    form: if form.is_empty() { "_" } else { form }.into(),
                    pos: "X".into(),
                    category: String::new(),
                };
                let words = Vec::from_iter(sequence.words.iter().map(word));
                auto::write(
                    &mut out,
                    &self.written.to_string(),
                    &words,
                    root.map(Into::into).as_ref(),
                )?;
            }
            (Format::Pretty, Some(root)) => {
                let words = Vec::from_iter(sequence.words.iter().map(|word| for_terminal(word)));
                write!(out, "{}", diagram::draw(root, &words, sequence.notation))?;
            }
            (Format::Pretty, None) => {}
        }
        if self.format == Format::Pretty && (sequence.is_text || sequence.line.is_some()) {
            writeln!(out)?;
        }
        if found.is_err() || root.is_none() && self.format != Format::Jsonl {
            let place = sequence
                .line
                .map(|line| format!("line {line}: "))
                .unwrap_or_default();
            let goal = self
                .goal
                .map(|goal| format!(" into {goal}"))
                .unwrap_or_default();
            let cause = found.err().unwrap_or_else(|| {
                format!("{} does not combine{goal}", for_terminal(sequence.shown))
            });
            eprintln!("tagtone: {place}no derivation: {cause}");
        }
        Ok(())
    }

    pub fn finish(self) -> ExitCode {
        if self.all_combine {
            ExitCode::SUCCESS
        } else {
            ExitCode::FAILURE
        }
    }
}

fn object(sequence: &Sequence, found: &Result<Option<Derivation>, String>) -> Value {
    let mut object = match sequence.is_text {
        true => json!({ "line": sequence.line.unwrap_or(1), "text": sequence.shown }),
        false => json!({}),
    };
    let root = found.as_ref().ok().copied().flatten();
    object["derivation"] = root
        .map(|root| to_json(root, sequence.words, sequence.notation))
        .into();
    if let Err(cause) = found {
        object["error"] = cause.as_str().into();
    }
    object
}

fn to_json(node: Derivation, words: &[&str], notation: Notation) -> Value {
    let (category, span) = (node.category().display(notation).to_string(), node.span());
    let mut object = json!({ "category": category, "start": span.start, "end": span.end });
    match node.rule() {
        Some(rule) => {
            object["rule"] = rule.to_string().into();
            object["children"] = node
                .children()
                .map(|child| to_json(child, words, notation))
                .collect();
        }
        None if words[span.start].is_empty() => {}
        None => object["word"] = words[span.start].into(),
    }
    object
}
