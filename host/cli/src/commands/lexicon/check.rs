//! `tagtone lexicon check`

use std::collections::BTreeMap;
use std::io::{self, Write};
use std::path::PathBuf;

use anyhow::Context;
use serde::Serialize;
use tagtone_lexicon::derivation::Failure;
use tagtone_lexicon::evaluate::{Agreement, Derivability, Inventory, Share};
use tagtone_lexicon::{Reader, TaggedWord};

use super::inputs::Inputs;
use crate::output::{Summary, for_terminal, write_json_line};

#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    inputs: Inputs,

    /// Count the tokens whose category is in this list, one a line, features aside.
    #[arg(long, value_name = "FILE")]
    inventory: Option<PathBuf>,

    /// Count the tokens that agree with this supertagged copy of the same sentences.
    #[arg(long, value_name = "FILE")]
    gold: Option<PathBuf>,

    /// Name each sentence that has no derivation, on standard error.
    #[arg(long)]
    failures: bool,

    /// Decides how the control shuffles each sentence's categories.
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,

    /// How to write the figures.
    #[arg(long, default_value = "pretty")]
    format: Summary,
}

#[derive(Serialize)]
struct Figures {
    #[serde(flatten)]
    derivability: Derivability,
    in_inventory: Option<Share>,
    agreement: Option<Agreement>,
    unknown_relations: BTreeMap<String, usize>,
    skipped: usize,
}

pub fn run(arguments: Arguments) -> anyhow::Result<()> {
    let figures = measure(&arguments)?;
    match arguments.format {
        Summary::Pretty => Ok(write_table(&figures)?),
        Summary::Jsonl => Ok(write_json_line(&figures, &mut io::stdout())?),
    }
}

fn measure(
    Arguments {
        inputs,
        inventory,
        gold,
        failures,
        seed,
        ..
    }: &Arguments,
) -> anyhow::Result<Figures> {
    let inventory = inventory
        .as_ref()
        .map(|path| anyhow::Ok(Inventory::read(&inputs.open(path)?)?))
        .transpose()?;
    let (mut derivability, mut listed, mut tagged) =
        (Derivability::new(*seed), Share::default(), Vec::new());
    let notes = inputs.each_of(&inputs.files, |reader, source| {
        reader.each_derived(source, |sentence, derived| {
            let words = derived.words();
            if let Some(failure) = derivability.add(&derived).filter(|_| *failures) {
                let error = source.error_at(sentence.line(), describe(failure, &words));
                eprintln!("{}", for_terminal(&error.to_string()));
            }
            if let Some(inventory) = &inventory {
                words
                    .iter()
                    .for_each(|word| listed.add(inventory.contains(&word.category)));
            }
            tagged.extend(gold.is_some().then_some(words));
            Ok(())
        })
    })?;
    let agree = |path: &PathBuf| {
        let gold = Reader::default().tagged(&inputs.open(path)?)?;
        Agreement::of(&tagged, &gold)
            .with_context(|| format!("{} is of another text", path.display()))
    };
    Ok(Figures {
        derivability,
        in_inventory: inventory.map(|_| listed),
        agreement: gold.as_ref().map(agree).transpose()?,
        unknown_relations: notes.unknown_relations,
        skipped: notes.skipped.len(),
    })
}

fn describe(failure: Failure, words: &[TaggedWord]) -> String {
    let (problem, word) = match failure {
        Failure::CrossingArcs(word) => ("arcs cross in the phrase of", word),
        Failure::NoRule(word) => ("no rule completes the phrase of", word),
    };
    format!(
        "{problem} word {}, {}|{}",
        word + 1,
        words[word].form,
        words[word].category
    )
}

fn write_table(figures: &Figures) -> io::Result<()> {
    let derivability = &figures.derivability;
    let shown = |share: Option<Share>| share.map(|share| share.to_string());
    let rows = [
        ("sentences that derive", shown(Some(derivability.derived))),
        (
            "  failed: arcs cross",
            Some(derivability.crossing_arcs.to_string()),
        ),
        ("  failed: no rule", Some(derivability.no_rule.to_string())),
        (
            "with shuffled categories",
            shown(Some(derivability.shuffled)),
        ),
        ("tokens in the inventory", shown(figures.in_inventory)),
        (
            "tokens as in gold",
            shown(figures.agreement.map(|it| it.exact)),
        ),
        (
            "  features aside",
            shown(figures.agreement.map(|it| it.features_aside)),
        ),
    ];
    let mut rows = rows
        .into_iter()
        .filter_map(|(label, value)| Some((label, value?)));
    rows.try_for_each(|(label, value)| writeln!(io::stdout(), "{label:26}{value}"))
}
