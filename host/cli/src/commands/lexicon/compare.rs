//! `tagtone lexicon compare`

use std::io::{self, Write};
use std::path::PathBuf;

use anyhow::bail;
use tagtone_lexicon::evaluate::{Scores, Similarity};

use super::inputs::Inputs;
use crate::output::{Summary, write_json_line};

#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  tagtone lexicon compare ours.tsv gold.auto\n  \
                        tagtone lexicon compare a.conllu b.conllu --reference c.auto d.auto"
)]
pub struct Arguments {
    #[command(flatten)]
    inputs: Inputs,

    /// The lexicon that counts as right, or its text [default: the second of two files].
    #[arg(long, value_name = "FILE", num_args = 1..)]
    reference: Vec<PathBuf>,

    /// Count `The` and `the` as one word.
    #[arg(long)]
    ignore_case: bool,

    /// How to write the figures.
    #[arg(long, default_value = "pretty")]
    format: Summary,
}

pub fn run(
    Arguments {
        inputs,
        reference,
        ignore_case,
        format,
    }: Arguments,
) -> anyhow::Result<()> {
    let (ours, reference) = match (inputs.files.len(), reference.len()) {
        (2, 0) => inputs.files.split_at(1),
        (_, 0) => bail!("give two files, or say with --reference which files count as right"),
        _ => (&inputs.files[..], &reference[..]),
    };
    let read = |files| {
        let lexicon = inputs.lexicon_of(files, |_| {})?;
        anyhow::Ok(if ignore_case {
            lexicon.to_lowercase()
        } else {
            lexicon
        })
    };
    let similarity = Similarity::of(&read(ours)?, &read(reference)?);
    match format {
        Summary::Pretty => Ok(write_table(&similarity)?),
        Summary::Jsonl => Ok(write_json_line(&similarity, &mut io::stdout())?),
    }
}

fn write_table(similarity: &Similarity) -> io::Result<()> {
    let mut out = io::stdout();
    writeln!(out, "{:12}  precision  recall      F", "")?;
    for (label, scores) in [
        ("all words", similarity.all_words),
        ("shared words", similarity.shared_words),
    ] {
        let Scores {
            precision,
            recall,
            f_score,
        } = scores;
        writeln!(
            out,
            "{label:12}  {precision:9.3}  {recall:6.3}  {f_score:5.3}"
        )?;
    }
    writeln!(
        out,
        "\nwords: {} in both, {} only ours, {} only in the reference",
        similarity.words_in_both, similarity.words_only_ours, similarity.words_only_reference
    )
}
