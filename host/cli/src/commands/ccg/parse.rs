//! `tagtone ccg parse`

use std::io::{self, BufWriter, Write};

use serde_json::json;
use tagtone_core::ccg::{Category, Notation};

use crate::output::Summary;

#[derive(clap::Args)]
#[command(after_help = "Example:\n  tagtone ccg parse 'S[dcl]\\NP/NP' --notation pmb")]
pub struct Arguments {
    /// In CCGbank's notation, the Parallel Meaning Bank's, or with part-of-speech atoms. With none,
    /// each line of standard input is one.
    #[arg(value_name = "CATEGORY")]
    categories: Vec<String>,

    /// How to spell the output [default: as the input is].
    #[arg(long)]
    notation: Option<Spelling>,

    /// `jsonl` adds the result, argument, arity and complexity.
    #[arg(long, default_value = "pretty")]
    format: Summary,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Spelling {
    /// `(S[dcl]\NP)/NP`
    Ccgbank,
    /// `(s:dcl\np)/np`
    Pmb,
}

pub fn run(arguments: Arguments) -> anyhow::Result<()> {
    let mut out = BufWriter::new(io::stdout());
    let mut print = |text: &str| {
        let parsed = super::category(text)?;
        let category = parsed.as_category();
        let notation = match arguments.notation {
            Some(Spelling::Ccgbank) => Notation::Ccgbank,
            Some(Spelling::Pmb) => Notation::Pmb,
            None => Notation::of(text),
        };
        let spell = |category: Category| category.display(notation).to_string();
        let line = match arguments.format {
            Summary::Pretty => spell(category),
            Summary::Jsonl => json!({
                "category": spell(category),
                "result": category.result().map(spell),
                "argument": category.argument().map(spell),
                "arity": category.arity(),
                "complexity": category.complexity(),
            })
            .to_string(),
        };
        Ok(writeln!(out, "{line}")?)
    };
    match &arguments.categories[..] {
        [] => super::each_line(|_, line| print(line))?,
        given => given.iter().try_for_each(|text| print(text))?,
    }
    Ok(out.flush()?)
}
