//! `tagtone ccg derive`

use std::process::ExitCode;

use anyhow::ensure;
use tagtone_core::ccg::{CategoryBuf, Chart, ChartError, Crossing, Grammar, Item, Notation};

use super::answer::{Answers, Format, Sequence};
use super::text;

/// The chart starts small and grows fourfold up to this, which is about 70 MB.
const MOST_ITEMS: usize = 1 << 18;

#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  tagtone ccg derive --text \"John's dog doesn't bark.\"\n  tagtone ccg derive 'Dogs|N' 'chase|(S[dcl]\\NP)/NP' 'cats|N'"
)]
pub struct Arguments {
    /// A category, `word|category` or `word|POS|category`. With none, each line of standard input
    /// is a sequence.
    #[arg(value_name = "CATEGORY", conflicts_with = "text")]
    tokens: Vec<String>,

    /// What the whole must combine into [default: anything, or for --text an atom or a verb phrase].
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
    format: Format,

    #[command(flatten)]
    text: text::Arguments,
}

pub fn run(arguments: Arguments) -> anyhow::Result<ExitCode> {
    let mut answers = Answers::new(arguments.format, arguments.goal);
    let mut memory = vec![Item::EMPTY; 1 << 10];
    if arguments.text.is_given() {
        arguments.text.derive(arguments.grammar(), &mut answers)?;
    } else if arguments.tokens.is_empty() {
        super::each_line(|number, line| {
            arguments.derive(Some(number), line, &mut memory, &mut answers)
        })?;
    } else {
        arguments.derive(None, &arguments.tokens.join(" "), &mut memory, &mut answers)?;
    }
    Ok(answers.finish())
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

    fn derive(
        &self,
        line: Option<usize>,
        sequence: &str,
        memory: &mut Vec<Item>,
        answers: &mut Answers,
    ) -> anyhow::Result<()> {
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
                outcome => break outcome,
            }
        };
        let best = chart
            .as_ref()
            .map_err(ToString::to_string)
            .map(|chart| match &self.goal {
                Some(goal) => chart.best_for(goal.as_category()),
                None => chart.best(),
            });
        let shown = &texts.join(" ");
        answers.write(
            &Sequence {
                line,
                shown,
                is_text: false,
                words: &words,
                notation: Notation::of(shown),
            },
            best,
        )
    }
}

/// The word is empty if the token has none.
fn word_and_category(token: &str) -> (&str, &str) {
    let (rest, category) = token.rsplit_once('|').unwrap_or(("", token));
    let without_tag = rest.rsplit_once('|').filter(|(word, _)| !word.is_empty());
    (without_tag.map_or(rest, |(word, _)| word), category)
}
