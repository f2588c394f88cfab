//! `tagtone supertag`

use std::io::Write;

use anyhow::ensure;
use serde_json::json;
use tagtone_engine::{Input, Router, Supertag, SupertaggedWord};
use tagtone_exports::Record;
use tagtone_report::Row;

use crate::options::Engine;
use crate::output::for_terminal;
use crate::printing::Printing;

#[derive(clap::Args)]
#[command(after_help = "Example:\n  tagtone supertag --text \"The staff ignored us.\"")]
pub struct Arguments {
    /// Read each review as one sentence, split into words at spaces.
    #[arg(long)]
    words: bool,

    /// Give each sentence a line of its own, as `ccg derive` reads them.
    #[arg(long)]
    sentences: bool,

    /// Write JSON lines, with each word's K likeliest categories and their probabilities.
    #[arg(long, value_name = "K", value_parser = clap::value_parser!(u16).range(1..))]
    best: Option<u16>,

    #[command(flatten)]
    printing: Printing,

    #[command(flatten)]
    engine: Engine,
}

pub fn run(
    Arguments {
        mut printing,
        words,
        sentences,
        best,
        engine,
    }: Arguments,
) -> anyhow::Result<()> {
    let router = engine.router()?;
    ensure!(
        !router.first().blob().supertags().is_empty(),
        "this model was trained without supertags"
    );
    printing.pipeline.input.keep_markup |= words;
    let options = printing.pipeline.input.options();
    printing.run(
        &router,
        options,
        |_| Ok(()),
        || Ok(Vec::new()),
        |batch| {
            Layout {
                words,
                sentences,
                best,
            }
            .tag(&router, batch)
        },
    )
}

struct Layout {
    words: bool,
    sentences: bool,
    best: Option<u16>,
}

impl Layout {
    fn tag(&self, router: &Router, batch: &[Row]) -> anyhow::Result<Vec<u8>> {
        let mut out = Vec::new();
        for (Record { text, row, .. }, language) in batch {
            let model = router.model(*language);
            let input = if self.words {
                Input::Words(text)
            } else {
                Input::Text(text)
            };
            let sentences = model.supertag(input, self.best.unwrap_or(1).into());
            let lines = if self.sentences {
                sentences
            } else {
                vec![sentences.concat()]
            };
            let category = |supertag: &Supertag| {
                model
                    .blob()
                    .supertags()
                    .get(supertag.index)
                    .unwrap_or_default()
            };
            for words in &lines {
                if self.best.is_none() {
                    let piped = |word: &SupertaggedWord| {
                        format!(
                            "{}|{}",
                            &text[word.range.clone()],
                            category(&word.supertags[0])
                        )
                    };
                    writeln!(
                        out,
                        "{}",
                        for_terminal(&Vec::from_iter(words.iter().map(piped)).join(" "))
                    )?;
                    continue;
                }
                let words = words.iter().map(|word| {
                    let supertags = word.supertags.iter().map(|supertag| json!({"category": category(supertag), "probability": (f64::from(supertag.probability) * 1e6).round() / 1e6}));
                    json!({"word": &text[word.range.clone()], "supertags": Vec::from_iter(supertags)})
                });
                writeln!(
                    out,
                    "{}",
                    json!({"row": row, "words": Vec::from_iter(words)})
                )?;
            }
        }
        Ok(out)
    }
}
