//! `tagtone supertag`

use std::io::Write;

use anyhow::ensure;
use serde_json::json;
use tagtone_engine::{Analysis, Input, Supertag, SupertaggedWord};

use crate::options::Engine;
use crate::output::for_terminal;
use crate::printing::{Printed, Printing};

#[derive(clap::Args)]
#[command(after_help = "Example:\n  tagtone supertag --text \"The staff ignored us.\"")]
pub struct Arguments {
    #[command(flatten)]
    layout: Layout,

    #[command(flatten)]
    printing: Printing,

    #[command(flatten)]
    engine: Engine,
}

#[derive(clap::Args)]
struct Layout {
    /// Read each review as one sentence, split into words at spaces.
    #[arg(long)]
    words: bool,

    /// Give each sentence a line of its own, as `ccg derive` reads them.
    #[arg(long)]
    sentences: bool,

    /// Write JSON lines, with each word's K likeliest categories and their probabilities.
    #[arg(long, value_name = "K", value_parser = clap::value_parser!(u16).range(1..))]
    best: Option<u16>,
}

pub fn run(
    Arguments {
        layout,
        mut printing,
        engine,
    }: Arguments,
) -> anyhow::Result<()> {
    let router = engine.router()?;
    ensure!(
        !router.first().blob().supertags().is_empty(),
        "this model was trained without supertags"
    );
    printing.keep_markup |= layout.words;
    printing.run(
        |_| Ok(()),
        || Ok(Vec::new()),
        |batch| {
            let (mut out, mut routed) = (Vec::new(), Vec::new());
            for (record, usual) in batch {
                let review = router.route(&record.text, *usual, engine.language);
                layout.write(&review, record.row, &mut out)?;
                routed.push(review);
            }
            Ok(Printed::new(out, &routed))
        },
    )
}

impl Layout {
    fn write(&self, review: &Analysis<'_>, row: usize, out: &mut Vec<u8>) -> anyhow::Result<()> {
        let (text, categories) = (review.text, review.model.blob().supertags());
        let input = if self.words {
            Input::Words(text)
        } else {
            Input::Text(text)
        };
        let mut lines = review.model.supertag(input, self.best.unwrap_or(1).into());
        if !self.sentences {
            lines = vec![lines.concat()];
        }
        let spelled = |word: &SupertaggedWord| &text[word.range.clone()];
        let category = |supertag: &Supertag| categories.get(supertag.index).unwrap_or_default();
        for words in &lines {
            if self.best.is_none() {
                let piped = words
                    .iter()
                    .map(|word| format!("{}|{}", spelled(word), category(&word.supertags[0])));
                writeln!(out, "{}", for_terminal(&Vec::from_iter(piped).join(" ")))?;
                continue;
            }
            let words = words.iter().map(|word| {
                let supertags = word.supertags.iter().map(|supertag| {
                    let probability = (f64::from(supertag.probability) * 1e6).round() / 1e6;
                    json!({"category": category(supertag), "probability": probability})
                });
                json!({"word": spelled(word), "supertags": Vec::from_iter(supertags)})
            });
            writeln!(
                out,
                "{}",
                json!({"row": row, "words": Vec::from_iter(words)})
            )?;
        }
        Ok(())
    }
}
