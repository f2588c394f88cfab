//! `tagtone eval`

use std::io::{self, Write};
use std::path::PathBuf;

use serde_json::json;
use tagtone_corpus::{Labelled, Measures, Score, Span};
use tagtone_engine::Model;

use crate::options::{Engine, Threads};
use crate::output::{Summary, for_terminal};

#[derive(clap::Args)]
#[command(after_help = "Example:\n  tagtone eval test.txt --precision f16")]
pub struct Arguments {
    /// Labelled reviews: SemEval XML, tagged lines, CoNLL columns, or the JSON lines that analyze
    /// writes. Each file is scored by itself.
    #[arg(required = true)]
    gold: Vec<PathBuf>,

    /// How to write the scores.
    #[arg(long, default_value = "pretty")]
    format: Summary,

    #[command(flatten)]
    threads: Threads,

    #[command(flatten)]
    engine: Engine,
}

pub fn run(arguments: Arguments) -> anyhow::Result<()> {
    let model = arguments.engine.load()?;
    let mut out = io::stdout();
    for path in &arguments.gold {
        let gold = tagtone_corpus::read(path)?;
        let score = score(&model, &gold, &arguments.threads)?;
        let file = path.display().to_string();
        match arguments.format {
            Summary::Pretty => write_table(&mut out, &file, gold.len(), &score)?,
            Summary::Jsonl => {
                let fields = |measures| {
                    let [precision, recall, f1] = percentages(measures);
                    json!({"precision": precision, "recall": recall, "f1": f1})
                };
                let object = json!({
                    "file": file, "texts": gold.len(), "gold": score.gold, "predicted": score.predicted,
                    "exact": fields(score.exact()), "spans": fields(score.spans()),
                });
                writeln!(out, "{object}")?;
            }
        }
    }
    Ok(())
}

fn score(model: &Model, gold: &[Labelled], threads: &Threads) -> io::Result<Score> {
    let texts: Vec<_> = gold.iter().map(|labelled| &labelled.text).collect();
    let mut score = Score::default();
    for (labelled, answer) in gold
        .iter()
        .zip(model.answer_parallel(&texts, threads.count())?)
    {
        score.add(
            &labelled.spans,
            &Vec::from_iter(answer.aspects.into_iter().map(Span::from)),
        );
    }
    Ok(score)
}

fn percentages(
    Measures {
        precision,
        recall,
        f1,
    }: Measures,
) -> [f64; 3] {
    [precision, recall, f1].map(|share| (share * 10_000.0).round() / 100.0)
}

fn write_table(out: &mut impl Write, file: &str, texts: usize, score: &Score) -> io::Result<()> {
    let (file, gold, predicted) = (for_terminal(file), score.gold, score.predicted);
    writeln!(
        out,
        "{file}: {texts} texts, {gold} aspects labelled, {predicted} found"
    )?;
    writeln!(out, "                     precision  recall      F1")?;
    for (name, measures) in [
        ("span and polarity", score.exact()),
        ("span alone", score.spans()),
    ] {
        let [precision, recall, f1] = percentages(measures);
        writeln!(out, "  {name:17} {precision:10.2} {recall:7.2} {f1:7.2}")?;
    }
    Ok(())
}
