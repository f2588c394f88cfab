//! Makes the report's table of meanings: vectors whose sums point as a sentence encoder's do.

pub mod dictionary;
mod fit;
mod glossary;
mod phrases;
mod sorting;

use anyhow::{Context, Result, ensure};
use std::path::PathBuf;
use tagtone_meanings::{Entries, Table};
use tagtone_train::cache;
use tagtone_train::hardware::{self, Hardware};
use tagtone_train::network::embedder::Embedder;

#[derive(clap::Args)]
pub struct Arguments {
    /// Files of review sentences, one a line. Each has an equal say.
    #[arg(long, value_name = "FILE", required = true, num_args = 1..)]
    corpus: Vec<PathBuf>,

    /// Files of labelled opinions, whose phrases join those cut from the corpus.
    #[arg(long, value_name = "FILE", num_args = 1..)]
    opinions: Vec<PathBuf>,

    /// A file of opinions with topics, to measure the table on.
    #[arg(long, value_name = "FILE")]
    dev: Option<PathBuf>,

    /// Where to write the table.
    #[arg(
        short,
        long,
        value_name = "FILE",
        default_value = "host/report/meanings.bin"
    )]
    output: PathBuf,

    /// The sentence encoder to follow: a folder, or a name on the Hugging Face hub.
    #[arg(long, default_value = "sentence-transformers/all-MiniLM-L6-v2")]
    encoder: String,

    /// How many words have a row. A third as many pairs of words have one too.
    #[arg(long, default_value = "12000")]
    words: usize,

    /// Seeds the choice of phrases and their order.
    #[arg(long, default_value = "1")]
    seed: u64,

    #[command(flatten)]
    hardware: hardware::Arguments,
}

pub fn run(arguments: &Arguments) -> Result<()> {
    let hardware = Hardware::choose(&arguments.hardware)?;
    tch::manual_seed(arguments.seed as i64);
    let random = &mut fastrand::Rng::with_seed(arguments.seed);
    let dev = arguments
        .dev
        .as_deref()
        .map(phrases::of_opinions)
        .transpose()?;
    let lines = phrases::sample_lines(&arguments.corpus, random)?;
    let entries = phrases::commonest(&lines, arguments.words);
    ensure!(!entries.is_empty(), "the corpus has no words");
    let names = Vec::from_iter(entries.iter().map(String::as_str));
    let index = Entries::new(names.iter().copied());

    // Each entry comes first as a phrase of its own, which gives its row a start.
    let mut examples = entries.clone();
    examples.extend(phrases::runs(&lines, &index, entries.len(), random));
    for path in &arguments.opinions {
        examples.extend(
            phrases::of_opinions(path)?
                .into_iter()
                .map(|(phrase, _)| phrase),
        );
    }
    eprintln!("{} entries, {} phrases", entries.len(), examples.len());

    let embedder = Embedder::load(&arguments.encoder, hardware)?;
    let targets = fit::principal_components(&embedder.embed(&examples)?);
    let (rows, cosine) = fit::rows(&names, &index, &examples, &targets, random)?;
    let bytes = Table::write(&names, &rows);
    cache::replace(&arguments.output, &bytes)?;
    println!("{}: {} bytes", arguments.output.display(), bytes.len());
    println!("cosine with the encoder, on phrases held out: {cosine:.3}");

    if let Some(dev) = dev {
        let table = Table::parse(&bytes).context("the table cannot be read back")?;
        let (ours, theirs) = sorting::compare(&dev, &table, &embedder, random)?;
        println!(
            "sorted into topics from five examples each: {ours:.1}%, and {theirs:.1}% by the encoder"
        );
    }
    Ok(())
}
