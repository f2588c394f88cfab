//! `tagtone supertag`

use std::io::Write;

use anyhow::ensure;
use tagtone::Input;

use crate::engine::Engine;
use crate::output::for_terminal;
use crate::pipeline::Pipeline;

#[derive(clap::Args)]
#[command(after_help = "Example:\n  tagtone supertag --text \"The staff ignored us.\"")]
pub struct Arguments {
    #[command(flatten)]
    pipeline: Pipeline,

    /// Read each review as one sentence, split into words at spaces.
    #[arg(long)]
    words: bool,

    #[command(flatten)]
    engine: Engine,
}

pub fn run(
    Arguments {
        pipeline,
        words,
        engine,
    }: Arguments,
) -> anyhow::Result<()> {
    let model = engine.load()?;
    ensure!(
        !model.blob().supertags().is_empty(),
        "this model was trained without supertags"
    );
    pipeline.run("", move |batch| {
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
    })
}
