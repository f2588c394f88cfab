//! `tagtone supertag`

use std::io::Write;

use anyhow::ensure;
use tagtone_engine::{Input, Model};
use tagtone_exports::Record;

use crate::options::Engine;
use crate::output::for_terminal;
use crate::printing::Printing;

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
    let options = printing.pipeline.input.options();
    printing.run(
        options,
        |_| Ok(()),
        || Ok(Vec::new()),
        |batch| tag(&model, batch, words),
    )
}

fn tag(model: &Model, batch: &[Record], words: bool) -> anyhow::Result<Vec<u8>> {
    let texts = batch.iter().map(|record| record.text.as_str());
    let inspections = model.inspect(texts.map(if words { Input::Words } else { Input::Text }));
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
