//! `tagtone eval`

mod figures;
mod scores;

use std::io::{self, Write};
use std::path::PathBuf;

use anyhow::ensure;
use tagtone_engine::Query;

use crate::options::{Engine, Threads};
use crate::output::{Summary, write_json_line};
use figures::Figures;
use scores::Scores;

#[derive(clap::Args)]
#[command(after_help = "Examples:
  tagtone eval test.txt --precision f16
  tagtone eval opinions.jsonl --model-labelled --format jsonl")]
pub struct Arguments {
    /// Labelled reviews: SemEval or OATS XML, tagged lines, CoNLL columns, the files of ASTE, ACOS,
    /// ASQP, MEMD or PyABSA, or the JSON lines that analyze writes. Each file is scored by itself.
    #[arg(required = true)]
    gold: Vec<PathBuf>,

    /// How to write the scores.
    #[arg(long, default_value = "pretty")]
    format: Summary,

    /// Say that a model made the labels, so the scores are agreement and not accuracy [default: if
    /// a file's path has "model-labelled" in it].
    #[arg(long)]
    model_labelled: bool,

    #[command(flatten)]
    threads: Threads,

    #[command(flatten)]
    engine: Engine,
}

pub fn run(arguments: Arguments) -> anyhow::Result<()> {
    let router = arguments.engine.router()?;
    let model = router.first();
    let query = Query {
        language: arguments.engine.language,
        ..Query::default()
    };
    let mut out = io::stdout();
    for path in &arguments.gold {
        let file = path.display().to_string();
        let gold = tagtone_corpus::read(path)?;
        let scores = Scores::of(&router, &query, gold, arguments.threads.count())?;
        ensure!(
            scores.aspects.is_some() || model.blob().has_opinions(),
            "{file} labels only opinions, and this model finds only aspects"
        );
        let model_labelled = arguments.model_labelled
            || std::path::absolute(path)?
                .to_string_lossy()
                .contains("model-labelled");
        let figures = Figures::new(file, model_labelled, &scores, model.blob());
        match arguments.format {
            Summary::Pretty => figures.write_table(&mut out)?,
            Summary::Jsonl => write_json_line(&figures, &mut out)?,
        }
    }
    Ok(out.flush()?)
}
