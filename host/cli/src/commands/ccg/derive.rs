//! `tagtone ccg derive`

use std::io::{self, Write};
use std::process::ExitCode;

use anyhow::ensure;
use serde_json::{Value, json};
use tagtone_core::ccg::{
    CategoryBuf, Chart, ChartError, Crossing, Derivation, Grammar, Item, Notation,
};

use super::diagram;
use crate::output::{Summary, for_terminal};

/// The chart starts small and grows fourfold up to this, which is about 70 MB.
const MOST_ITEMS: usize = 1 << 18;

#[derive(clap::Args)]
#[command(after_help = "Example:\n  tagtone ccg derive 'Dogs|N' 'chase|(S[dcl]\\NP)/NP' 'cats|N'")]
pub struct Arguments {
    /// A category, `word|category` or `word|POS|category`. With none, each line of standard input
    /// is a sequence.
    #[arg(value_name = "CATEGORY")]
    tokens: Vec<String>,

    /// What the whole must combine into [default: anything].
    #[arg(long, value_name = "CATEGORY", value_parser = super::category)]
    goal: Option<CategoryBuf>,

    /// The highest degree of composition. 0 forbids composition.
    #[arg(long, value_name = "N", default_value_t = Grammar::default().composition_degree)]
    degree: u8,

    /// Forbid crossed composition.
    #[arg(long)]
    no_crossing: bool,

    /// Forbid type raising.
    #[arg(long)]
    no_raising: bool,

    /// Forbid CCGbank's unary rules, such as N to NP.
    #[arg(long)]
    no_unary: bool,

    /// Let a whole S[dcl] modify its neighbour, as `lexicon tag --atoms ccgbank` sometimes needs.
    #[arg(long, conflicts_with = "no_unary")]
    clauses_modify: bool,

    /// How to write it.
    #[arg(long, default_value = "pretty")]
    format: Summary,
}

pub fn run(arguments: Arguments) -> anyhow::Result<ExitCode> {
    let mut memory = vec![Item::EMPTY; 1 << 10];
    let mut all_combine = true;
    if arguments.tokens.is_empty() {
        super::each_line(|line| {
            all_combine &= arguments.derive(line, &mut memory)?;
            if matches!(arguments.format, Summary::Pretty) {
                writeln!(io::stdout())?;
            }
            Ok(())
        })?;
    } else {
        all_combine = arguments.derive(&arguments.tokens.join(" "), &mut memory)?;
    }
    Ok(if all_combine {
        ExitCode::SUCCESS
    } else {
        ExitCode::FAILURE
    })
}

impl Arguments {
    fn grammar(&self) -> Grammar {
        Grammar {
            composition_degree: self.degree,
            crossing: if self.no_crossing {
                Crossing::Never
            } else {
                Grammar::default().crossing
            },
            type_raising: !self.no_raising,
            type_changing: !self.no_unary,
            clauses_modify: self.clauses_modify,
        }
    }

    /// Writes the answer for one sequence, and says whether it combines.
    fn derive(&self, sequence: &str, memory: &mut Vec<Item>) -> anyhow::Result<bool> {
        let (words, texts): (Vec<_>, Vec<_>) =
            sequence.split_whitespace().map(word_and_category).unzip();
        ensure!(!texts.is_empty(), "there are no categories");
        let parsed = texts
            .iter()
            .map(|text| super::category(text))
            .collect::<Result<Vec<_>, _>>()?;
        let categories: Vec<_> = parsed.iter().map(CategoryBuf::as_category).collect();
        let chart = loop {
            let size = memory.len();
            match Chart::parse(self.grammar(), &categories, memory) {
                Err(ChartError::OutOfMemory) if size < MOST_ITEMS => {
                    memory.resize(4 * size, Item::EMPTY)
                }
                outcome => break outcome?,
            }
        };
        let best = match &self.goal {
            Some(goal) => chart.best_for(goal.as_category()),
            None => chart.best(),
        };
        let notation = Notation::of(&texts.join(" "));
        let mut out = io::stdout();
        match (self.format, best) {
            (Summary::Jsonl, _) => {
                let tree = best.map(|root| to_json(root, &words, notation));
                writeln!(out, "{}", json!({ "derivation": tree }))?;
            }
            (Summary::Pretty, Some(root)) => {
                let words: Vec<_> = words.iter().map(|word| for_terminal(word)).collect();
                write!(out, "{}", diagram::draw(root, &words, notation))?;
            }
            (Summary::Pretty, None) => {
                let goal = self
                    .goal
                    .map(|goal| format!(" into {goal}"))
                    .unwrap_or_default();
                eprintln!(
                    "tagtone: no derivation: {} does not combine{goal}",
                    texts.join(" ")
                );
            }
        }
        Ok(best.is_some())
    }
}

/// The word is empty if the token has none.
fn word_and_category(token: &str) -> (&str, &str) {
    let (rest, category) = token.rsplit_once('|').unwrap_or(("", token));
    let without_tag = rest.rsplit_once('|').filter(|(word, _)| !word.is_empty());
    (without_tag.map_or(rest, |(word, _)| word), category)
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
