//! `tagtone ccg derive --text`: from sentences to their likeliest derivations.

use anyhow::{Context, ensure};
use tagtone_core::ccg::{
    Candidate, CategoryBuf, ChartError, Grammar, Item, MAX_WORDS, Notation, Search,
};
use tagtone_engine::{Input, SupertaggedWord};

use super::answer::{Answers, Sequence};
use crate::options::Engine;

#[derive(clap::Args)]
#[group(id = "from-text")]
#[command(next_help_heading = "From text")]
pub struct Arguments {
    /// Tag this text with a model, and derive each of its sentences. With no TEXT, read each line of
    /// standard input.
    #[arg(long, value_name = "TEXT")]
    text: Option<Option<String>>,

    /// Read each text as one sentence, split into words at spaces.
    #[arg(long, requires = "text")]
    words: bool,

    /// How many of each word's likeliest categories may be tried.
    #[arg(long, value_name = "K", default_value_t = 12, value_parser = clap::value_parser!(u16).range(1..), requires = "text")]
    best: u16,

    /// Give a sentence up after trying this many phrases.
    #[arg(long, value_name = "N", default_value_t = 50_000, value_parser = clap::value_parser!(u32).range(1..=4_000_000), requires = "text")]
    phrases: u32,

    #[command(flatten)]
    engine: Engine,
}

impl Arguments {
    pub fn is_given(&self) -> bool {
        self.text.is_some()
    }

    pub fn derive(&self, grammar: Grammar, answers: &mut Answers) -> anyhow::Result<()> {
        let router = self.engine.router()?;
        let model = self.engine.model(&router);
        let categories = model
            .blob()
            .supertags()
            .iter()
            .map(super::category)
            .collect::<Result<Vec<_>, _>>();
        let categories = categories.context("the model's supertags are not CCG categories")?;
        ensure!(
            !categories.is_empty(),
            "this model was trained without supertags"
        );
        let phrases = self.phrases as usize;
        let (mut memory, mut items) = (
            vec![0; Search::memory_size(phrases)],
            vec![Item::EMPTY; 6 * MAX_WORDS],
        );
        let mut search = Search::new(grammar, phrases, &mut memory)?;

        let mut derive = |line: Option<usize>, text: &str| {
            let input = if self.words {
                Input::Words(text)
            } else {
                Input::Text(text)
            };
            let sentences = model.supertag(input, self.best.into());
            ensure!(
                line.is_some() || !sentences.is_empty(),
                "the text has no words"
            );
            for sentence in sentences {
                let candidates =
                    Vec::from_iter(sentence.iter().map(|word| candidates(word, &categories)));
                let (candidates, goal) = (
                    Vec::from_iter(candidates.iter().map(Vec::as_slice)),
                    answers.goal,
                );
                let found = search
                    .best(
                        &candidates,
                        goal.as_ref().map(CategoryBuf::as_category),
                        &mut items,
                    )
                    .map_err(|error| match error {
                        ChartError::OutOfMemory => format!(
                            "none was found in {phrases} phrases, and --phrases allows more"
                        ),
                        ChartError::TooLong => {
                            format!("the sentence has more than {MAX_WORDS} words")
                        }
                        error => error.to_string(),
                    });
                let words = &Vec::from_iter(sentence.iter().map(|word| &text[word.range.clone()]));
                let shown = &text[sentence[0].range.start..sentence[sentence.len() - 1].range.end];
                answers.write(
                    &Sequence {
                        line,
                        shown,
                        is_text: true,
                        words,
                        notation: Notation::Ccgbank,
                    },
                    found,
                )?;
            }
            Ok(())
        };
        match self.text.as_ref().and_then(Option::as_deref) {
            Some(text) => derive(None, text),
            None => super::each_line(|number, line| derive(Some(number), line)),
        }
    }
}

fn candidates<'c>(word: &SupertaggedWord, categories: &'c [CategoryBuf]) -> Vec<Candidate<'c>> {
    let supertags = word.supertags.iter();
    supertags
        .map(|supertag| Candidate {
            category: categories[supertag.index].as_category(),
            probability: supertag.probability,
        })
        .collect()
}
