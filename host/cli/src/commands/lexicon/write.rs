//! `tagtone lexicon tag` and `tagtone lexicon build`

use std::io::{BufWriter, Write};
use std::path::PathBuf;

use tagtone_lexicon::tagged::{auto, piped};

use super::inputs::Inputs;
use crate::output::Destination;

#[derive(clap::Args)]
pub struct Build {
    #[command(flatten)]
    inputs: Inputs,

    /// Write here instead of to standard output.
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
}

#[derive(clap::Args)]
pub struct Tag {
    #[command(flatten)]
    job: Build,

    /// How to write each sentence.
    #[arg(long, default_value = "text")]
    format: Format,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    /// word|POS|category, a sentence a line.
    Text,
    /// Derivations, as CCGbank stores them.
    Auto,
}

impl Build {
    fn write(
        &self,
        fill: impl FnOnce(&mut BufWriter<&mut dyn Write>) -> anyhow::Result<()>,
    ) -> anyhow::Result<()> {
        let mut destination = Destination::open(self.output.as_deref(), &self.inputs.files)?;
        {
            let mut out = BufWriter::new(destination.writer());
            fill(&mut out)?;
            out.flush()?;
        }
        Ok(destination.finish()?)
    }
}

pub fn build(job: Build) -> anyhow::Result<()> {
    job.write(|out| {
        Ok(job
            .inputs
            .lexicon_of(&job.inputs.files, |_| {})?
            .write(out)?)
    })
}

pub fn tag(Tag { job, format }: Tag) -> anyhow::Result<()> {
    let mut underived = 0;
    job.write(|out| {
        job.inputs
            .each_of(&job.inputs.files, |reader, source| match format {
                Format::Text => reader.each_tagged(source, |words| Ok(piped::write(out, &words)?)),
                Format::Auto => reader.each_derived(source, |sentence, derived| {
                    let derivation = derived.derivation().ok();
                    underived += usize::from(derivation.is_none());
                    let id = format!("{}:{}", source.name(), sentence.line());
                    Ok(auto::write(
                        out,
                        &id,
                        &derived.words(),
                        derivation.as_ref(),
                    )?)
                }),
            })?;
        Ok(())
    })?;
    if underived > 0 {
        eprintln!("tagtone: sentences without a derivation, written as NUMPARSE=0: {underived}");
    }
    Ok(())
}
