//! `tagtone lexicon stats`

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, anyhow};
use serde_json::{Value, json};
use tagtone_lexicon::evaluate::{Growth, Statistics, plots};

use super::inputs::Inputs;
use crate::output::{Destination, Summary, write_json_line};

#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    inputs: Inputs,

    /// How many words and categories to list.
    #[arg(long, value_name = "N", default_value_t = 10)]
    top: usize,

    /// Write growth.svg and complexity.svg into this folder.
    #[arg(long, value_name = "FOLDER")]
    plots: Option<PathBuf>,

    /// How to write the figures.
    #[arg(long, default_value = "pretty")]
    format: Summary,
}

pub fn run(
    Arguments {
        inputs,
        top,
        plots,
        format,
    }: Arguments,
) -> anyhow::Result<()> {
    let mut growth = Growth::default();
    let lexicon = inputs.lexicon_of(&inputs.files, |sentence| growth.add_sentence(sentence))?;
    let statistics = Statistics::of(&lexicon, top);
    // A stored lexicon has lost the order of its text.
    let growth = Some(&growth).filter(|growth| growth.tokens() as u64 == statistics.tokens);
    if let Some(folder) = plots {
        save(&folder, "complexity.svg", plots::complexity(&statistics))?;
        match growth {
            Some(growth) => save(&folder, "growth.svg", plots::growth(growth))?,
            None => eprintln!("tagtone: growth.svg needs sentences, and a lexicon has none"),
        }
    }
    let curve: Vec<_> = growth
        .into_iter()
        .flat_map(|growth| growth.sample(10))
        .collect();
    match format {
        Summary::Pretty => Ok(write_tables(&statistics, &curve)?),
        Summary::Jsonl => {
            let mut object = serde_json::to_value(&statistics)?;
            let point = |(tokens, [once, twice, often]): &(usize, [usize; 3])| json!({ "tokens": tokens, "seen_1": once, "seen_2": twice, "seen_6": often });
            object["growth"] = curve.iter().map(point).collect::<Value>();
            Ok(write_json_line(&object, &mut io::stdout())?)
        }
    }
}

fn save(folder: &Path, name: &str, svg: Result<String, plots::PlotError>) -> anyhow::Result<()> {
    let svg = svg.map_err(|error| anyhow!(error))?;
    fs::create_dir_all(folder).with_context(|| format!("cannot make {}", folder.display()))?;
    let mut file = Destination::open(Some(&folder.join(name)), &[])?;
    file.writer().write_all(svg.as_bytes())?;
    Ok(file.finish()?)
}

fn write_tables(statistics: &Statistics, growth: &[(usize, [usize; 3])]) -> io::Result<()> {
    let mut out = io::stdout();
    let Statistics {
        tokens,
        words,
        entries,
        categories,
        ..
    } = statistics;
    writeln!(out, "{tokens:>10}  tokens\n{words:>10}  words")?;
    writeln!(out, "{entries:>10}  entries\n{categories:>10}  categories")?;
    writeln!(out, "\nMost ambiguous words\ncategories  word")?;
    for row in &statistics.most_ambiguous {
        writeln!(out, "{:>10}  {}", row.categories, row.word)?;
    }
    writeln!(
        out,
        "\nCommonest categories\n     words      tokens  category"
    )?;
    for row in &statistics.commonest {
        writeln!(
            out,
            "{:>10}  {:>10}  {}",
            row.words, row.tokens, row.category
        )?;
    }
    writeln!(out, "\nComplexity\ncomplexity  categories      tokens")?;
    for row in &statistics.complexities {
        writeln!(
            out,
            "{:>10}  {:>10}  {:>10}",
            row.complexity, row.categories, row.tokens
        )?;
    }
    if !growth.is_empty() {
        writeln!(
            out,
            "\nGrowth of categories\n    tokens     seen 1+     seen 2+     seen 6+"
        )?;
    }
    for (tokens, [once, twice, often]) in growth {
        writeln!(out, "{tokens:>10}  {once:>10}  {twice:>10}  {often:>10}")?;
    }
    Ok(())
}
