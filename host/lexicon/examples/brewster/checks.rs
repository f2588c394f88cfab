//! What the thesis never measured: whether the categories combine, and how near CCGbank's they are.

use std::collections::BTreeSet;
use std::hint::black_box;
use std::path::Path;

use anyhow::Context;
use cpu_time::ProcessTime;
use serde_json::Value;
use tagtone_core::ccg::{CategoryBuf, Notation};
use tagtone_lexicon::evaluate::{Agreement, Derivability, Inventory, Share};
use tagtone_lexicon::{Atoms, Reader, Source, supertag_treebank};

use crate::corpora::{files, open};
use crate::table::{self, percent, row};

const TREEBANKS: [(&str, &str); 8] = [
    ("UD English EWT", "ud-english-ewt"),
    ("UD English GUM", "ud-english-gum"),
    ("UD English ParTUT", "ud-english-partut"),
    ("UD Italian ParTUT", "ud-italian-partut"),
    ("UD Italian ISDT", "ud-italian-isdt"),
    ("Italian ParTUT, native TUT", "partut-tut/it/native"),
    ("Italian ParTUT, CoNLL-X", "partut-tut/it/conll"),
    ("MASC written, CoNLL-2008", "masc-conll/written"),
];

const SUPERTAGGED: [(&str, &str); 6] = [
    ("rimell-clark", ".stagged"),
    ("geometry", ".auto"),
    ("pmb-4.0.0-gold/en", ".conll"),
    ("pmb-4.0.0-gold/it", ".conll"),
    ("ccgweb/en", ".tags"),
    ("ccgweb/it", ".tags"),
];

pub fn print(data: &Path) -> anyhow::Result<()> {
    let list = Source::open(data.join("ccg/depccg/categories-425.txt"))?;
    let inventory = Inventory::read(&list)?;
    let mut rows = Vec::new();
    for (name, folder) in TREEBANKS {
        let folder = data.join("treebanks").join(folder);
        let sources: Vec<_> = files(&folder, ".gz")?
            .iter()
            .map(|path| open(path))
            .collect::<Result<_, _>>()?;
        let (pos, _, broken) = check(&sources, Atoms::Pos, &inventory)?;
        let (ccgbank, listed, _) = check(&sources, Atoms::Ccgbank, &inventory)?;
        let shares = [
            pos.derived,
            pos.shuffled,
            ccgbank.derived,
            ccgbank.shuffled,
            listed,
        ];
        let shares = shares.map(|share| percent(share.fraction()));
        rows.push([row![name, pos.derived.total, broken], shares.into()].concat());
    }
    table::print(
        "Sentences that derive along their tree's arcs (%)",
        "Treebank | Sentences | Broken | `pos` | shuffled | `ccgbank` | shuffled | Tokens among the 425",
        rows,
    );

    let geometry = |name| supertag_treebank(data.join("ccg/geometry").join(name), Atoms::Ccgbank);
    let agreement = Agreement::of(&geometry("geo-train.conllu")?, &geometry("geo-train.auto")?)?;
    let rows = [
        row![
            "Agreement with the geometry gold, features aside",
            agreement.features_aside
        ],
        row!["Agreement with the geometry gold, exact", agreement.exact],
        row![
            "Distinct categories that parse and print back",
            round_trips(data, &list)?
        ],
        row![
            "Parsing the 425, in CPU time",
            format!("{:.1} million a second", parsing_rate(&list) / 1e6)
        ],
        row![
            "Deriving all of EWT with `pos` atoms, in CPU time",
            time_ewt(data, Atoms::Pos)?
        ],
        row![
            "Deriving all of EWT with `ccgbank` atoms, in CPU time",
            time_ewt(data, Atoms::Ccgbank)?
        ],
    ];
    table::print("Categories and speed", "Measure | Figure", rows);
    Ok(())
}

/// Which sentences derive, which tokens are in the inventory, and how many trees are broken.
fn check(
    sources: &[Source],
    atoms: Atoms,
    inventory: &Inventory,
) -> anyhow::Result<(Derivability, Share, usize)> {
    let (mut derivability, mut listed) = (Derivability::new(0), Share::default());
    let mut reader = Reader::new(atoms);
    reader.skip_broken = true;
    for source in sources {
        reader.each_derived(source, |_, derived| {
            derivability.add(&derived);
            derived
                .words()
                .iter()
                .for_each(|word| listed.add(inventory.contains(&word.category)));
            anyhow::Ok(())
        })?;
    }
    Ok((derivability, listed, reader.notes.skipped.len()))
}

/// The 425 must print back letter for letter, and every other category must survive both notations.
fn round_trips(data: &Path, list: &Source) -> anyhow::Result<Share> {
    let mut texts: BTreeSet<String> = list.content_lines().map(|(_, line)| line.into()).collect();
    let grammar: Value =
        serde_json::from_str(Source::open(data.join("ccg/depccg/grammar_en.json.gz"))?.text())?;
    for rules in ["seen_rules", "unary_rules"] {
        let pairs: Vec<[String; 2]> = serde_json::from_value(grammar[rules].clone())?;
        for text in pairs.as_flattened() {
            texts.insert(
                CategoryBuf::parse(text)
                    .with_context(|| text.clone())?
                    .to_string(),
            );
        }
    }
    for (folder, part) in SUPERTAGGED {
        for path in files(&data.join("ccg").join(folder), part)? {
            texts.extend(
                supertag_treebank(path, Atoms::Pos)?
                    .into_iter()
                    .flatten()
                    .map(|word| word.category),
            );
        }
    }
    let mut share = Share::default();
    for text in &texts {
        let in_pmb = CategoryBuf::parse(text)?
            .as_category()
            .display(Notation::Pmb)
            .to_string();
        share.add(CategoryBuf::parse(&in_pmb)?.to_string() == *text);
    }
    Ok(share)
}

/// Categories a second, in a random order that the branch predictor cannot learn.
fn parsing_rate(list: &Source) -> f64 {
    const ROUNDS: usize = 20;
    let categories: Vec<&str> = list.content_lines().map(|(_, line)| line).collect();
    let mut order = categories.repeat(1000);
    fastrand::Rng::with_seed(0).shuffle(&mut order);
    let start = ProcessTime::now();
    for text in (0..ROUNDS).flat_map(|_| &order) {
        black_box(&CategoryBuf::parse(black_box(text)));
    }
    (ROUNDS * order.len()) as f64 / start.elapsed().as_secs_f64()
}

/// From the gzipped files to each word's category as text.
fn time_ewt(data: &Path, atoms: Atoms) -> anyhow::Result<String> {
    let start = ProcessTime::now();
    for path in files(&data.join("treebanks/ud-english-ewt"), ".conllu")? {
        black_box(supertag_treebank(path, atoms)?);
    }
    Ok(format!("{:.2} s", start.elapsed().as_secs_f64()))
}
