//! `tagtone supertag`

use std::io::Write;

use anyhow::ensure;
use tagtone::{Input, Model};

use crate::engine::Engine;
use crate::input::{Record, Wanted};
use crate::output::{Printing, for_terminal};
use crate::pipeline::Job;

#[derive(clap::Args)]
#[command(after_help = "Example:\n  tagtone supertag --text \"The staff ignored us.\"")]
pub struct Arguments {
    /// Read each review as one sentence, split into words at spaces.
    #[arg(long)]
    words: bool,

    #[command(flatten)]
    printing: Printing,

    #[command(flatten)]
    engine: Engine,
}

pub fn run(
    Arguments {
        mut printing,
        words,
        engine,
    }: Arguments,
) -> anyhow::Result<()> {
    let model = engine.load()?;
    ensure!(
        !model.blob().supertags().is_empty(),
        "this model was trained without supertags"
    );
    printing.pipeline.input.keep_markup |= words;
    printing.run(Wanted::default(), Tagging { model, words }, |_| {
        Ok(Vec::new())
    })
}

struct Tagging {
    model: Model,
    words: bool,
}

impl Job for Tagging {
    type Answer = Vec<u8>;

    fn answer(&self, batch: Vec<Record>) -> anyhow::Result<Vec<u8>> {
        let texts = batch.iter().map(|record| record.text.as_str());
        let inspections = self.model.inspect(texts.map(if self.words {
            Input::Words
        } else {
            Input::Text
        }));
        let mut out = Vec::new();
        for (record, inspection) in batch.iter().zip(inspections) {
            let tagged = inspection.words.into_iter().map(|word| {
                format!(
                    "{}|{}",
                    &record.text[word.range],
                    word.supertag.unwrap_or_default()
                )
            });
            writeln!(
                out,
                "{}",
                for_terminal(&tagged.collect::<Vec<_>>().join(" "))
            )?;
        }
        Ok(out)
    }
}
