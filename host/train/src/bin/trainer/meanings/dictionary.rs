//! Makes the report's dictionary: for each word of other languages, the English that is used most like it.

use super::glossary::Glossary;
use super::{fit, phrases};
use anyhow::{Result, ensure};
use std::collections::BTreeMap;
use std::path::PathBuf;
use tagtone_meanings::{Dictionary, Entries, WIDTH, unelided};
use tagtone_train::cache;
use tagtone_train::hardware::{self, Hardware};
use tagtone_train::network::embedder::Embedder;
use tch::{Device, Kind, Tensor};

/// What an English entry loses, in cosine, each time its rank grows by a factor of e. Of several that
/// mean the same, all languages should then choose the commonest.
const RARITY: f64 = 0.02;

/// What a pair of English words loses. It is for compounds such as `Kundendienst`.
const PAIR: f64 = 0.08;

/// A word that is no nearer than this to any English, such as a name, stays as it is.
const LEAST_COSINE: f64 = 0.62;

/// An English word that the encoder does not know is near every other such word. So each loses a share
/// of its mean cosine with this many of its nearest, as in Conneau et al.'s CSLS.
const NEIGHBOURS: i64 = 100;
const CROWDING: f64 = 0.5;

#[derive(clap::Args)]
pub struct Arguments {
    /// Files of review sentences in the other languages, one a line.
    #[arg(long, value_name = "FILE", required = true, num_args = 1..)]
    corpus: Vec<PathBuf>,

    /// Files of English ones, whose commonest words are the translations to choose from.
    #[arg(long, value_name = "FILE", required = true, num_args = 1..)]
    english: Vec<PathBuf>,

    /// Where to write the dictionary.
    #[arg(
        short,
        long,
        value_name = "FILE",
        default_value = "host/report/dictionary.txt"
    )]
    output: PathBuf,

    /// A sentence encoder that reads all the languages.
    #[arg(
        long,
        default_value = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
    )]
    encoder: String,

    /// How many words to translate. They choose among an eighth as many English ones.
    #[arg(long, default_value = "24000")]
    words: usize,

    #[command(flatten)]
    hardware: hardware::Arguments,
}

pub fn run(arguments: &Arguments) -> Result<()> {
    let hardware = Hardware::choose(&arguments.hardware)?;
    let random = &mut fastrand::Rng::with_seed(1);
    let english = phrases::sample_lines(&arguments.english, random)?;
    let english = phrases::commonest(&english, arguments.words / 8);
    let lines = phrases::sample_lines(&arguments.corpus, random)?;
    let lines = Vec::from_iter(lines.iter().map(|line| unelided(line)));
    let mut words = phrases::commonest(&lines, arguments.words);
    words.retain(|entry| !entry.contains(' '));
    ensure!(
        !words.is_empty() && !english.is_empty(),
        "the corpus has no words"
    );

    let names = Vec::from_iter(words.iter().map(String::as_str));
    let index = Entries::new(names.iter().copied());
    let examples = [
        words.clone(),
        phrases::runs(&lines, &index, words.len(), random),
    ]
    .concat();
    eprintln!("{} words, {} phrases", words.len(), examples.len());
    let embedded =
        Embedder::load(&arguments.encoder, hardware)?.embed(&[&*examples, &english].concat())?;
    let parts = fit::principal_components(&embedded)
        .split_with_sizes([examples.len() as i64, english.len() as i64], 0);
    // Alone, "cher" is "dear". What it adds to the phrases of reviews is "expensive".
    let (rows, _) = fit::rows(&names, &index, &examples, &parts[0], random)?;
    let in_use = Vec::from_iter(rows.iter().flat_map(|row| row.unit().0));
    let alone = parts[0]
        .narrow(0, 0, words.len() as i64)
        .to_device(Device::Cpu);
    let vectors = Tensor::from_slice(&in_use).view([-1, WIDTH as i64]) + alone;
    let nearest = nearest(&vectors, &parts[1].to_device(Device::Cpu), &english)?;

    let glossary = Glossary::new();
    let mut pairs = BTreeMap::new();
    for (word, nearest) in names
        .iter()
        .copied()
        .zip(nearest)
        .chain(glossary.words().map(|word| (word, None)))
    {
        let found = glossary
            .english(word)
            .or(nearest.map(|index| &*english[index]));
        pairs.insert(word, found.filter(|_| word != "0").unwrap_or(word));
    }
    let count = pairs.len();
    cache::replace(&arguments.output, Dictionary::write(pairs).as_bytes())?;
    println!("{}: {count} words", arguments.output.display());
    Ok(())
}

/// For each of the `vectors`, the best of the `english` entries, whose own are `theirs`.
fn nearest(vectors: &Tensor, theirs: &Tensor, english: &[String]) -> Result<Vec<Option<usize>>> {
    let cost = |(entry, rank): (&String, u32)| {
        RARITY * f64::from(rank).ln() + PAIR * f64::from(entry.contains(' '))
    };
    // The very commonest are all function words, and should gain no more than the hundredth.
    let costs = Tensor::from_slice(&Vec::from_iter(english.iter().zip(100..).map(cost)))
        .to_kind(Kind::Float);
    let cosines = (vectors / vectors.norm_scalaropt_dim(2, 1, true)).matmul(&theirs.tr());
    let (closest, _) = cosines.topk(NEIGHBOURS.min(vectors.size()[0]), 0, true, false);
    let best = (&cosines - costs - closest.mean_dim(0, true, None) * CROWDING).argmax(1, true);
    let is_far = cosines.gather(1, &best, false).lt(LEAST_COSINE);
    let best = Vec::<i64>::try_from(best.masked_fill(&is_far, -1).view(-1))?;
    Ok(best
        .into_iter()
        .map(|index| usize::try_from(index).ok())
        .collect())
}
