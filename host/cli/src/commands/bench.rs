//! `tagtone bench`

use std::hint::black_box;
use std::io::{self, Write};
use std::time::{Duration, Instant};

use anyhow::ensure;
use serde_json::json;
use tagtone_core::text::Rules;
use tagtone_engine::{Kernel, markup};
use tagtone_exports::{Options, Reader, Record, Sink, SinkError};

use crate::options::{Engine, Input};
use crate::output::{Summary, for_terminal};

/// Made-up sentences of about the length that reviews have.
const SAMPLE: &str = include_str!("bench_sample.txt");

/// A longer file would only repeat the measurement.
const MOST_SENTENCES: usize = 2000;

#[derive(clap::Args)]
#[command(mut_arg("files", |files| files.help(format!(
    "Files of reviews, whose first {MOST_SENTENCES} sentences are timed [default: a built-in sample]"
))))]
#[command(after_help = "Example:\n  tagtone bench reviews.txt --kernel avx2")]
pub struct Arguments {
    /// The least time to spend on each of the two measurements.
    #[arg(long, default_value = "1", value_parser = parse_seconds)]
    seconds: Duration,

    /// How to write the result.
    #[arg(long, default_value = "pretty")]
    format: Summary,

    #[command(flatten)]
    input: Input,

    #[command(flatten)]
    reading: Options,

    #[command(flatten)]
    engine: Engine,
}

fn parse_seconds(text: &str) -> anyhow::Result<Duration> {
    Ok(Duration::try_from_secs_f64(text.parse()?)?)
}

pub fn run(arguments: Arguments) -> anyhow::Result<()> {
    let router = arguments.engine.router()?;
    let model = arguments.engine.model(&router);
    let rules = model.blob().text_rules();
    let texts = read_sentences(&arguments.input, arguments.reading, rules)?;
    let texts = || texts.iter().map(String::as_str);
    let count = texts().count();
    ensure!(count > 0, "there is no sentence to time");
    let encode = |word: &str| model.blob().vocabulary().encode(word).pieces.len();
    let pieces: usize = texts()
        .flat_map(|text| rules.words(text).map(|word| encode(&text[word])))
        .sum();

    let rate =
        |round: &mut dyn FnMut()| (count as f64 / median_seconds(round, arguments.seconds)).round();
    let batched = rate(&mut || drop(black_box(model.analyze_batch(texts()))));
    let mut latencies = Vec::new();
    let single = rate(&mut || {
        latencies.clear();
        latencies.extend(texts().map(|text| time(|| model.analyze(text))));
    });
    latencies.sort();
    let milliseconds =
        |percent: usize| latencies[(count - 1) * percent / 100].as_micros() as f64 / 1000.0;
    let (median, slow) = (milliseconds(50), milliseconds(99));

    let name = model.blob().metadata().name;
    let (kernel, precision) = (
        model.settings().kernel.name(),
        model.settings().precision.as_str(),
    );
    let mut out = io::stdout();
    match arguments.format {
        Summary::Pretty => {
            let length = pieces as f64 / count as f64;
            writeln!(
                out,
                "model {}, kernel {kernel}, precision {precision}, one thread",
                for_terminal(name)
            )?;
            writeln!(
                out,
                "{count} sentences of {length:.1} pieces on average, from text to aspects"
            )?;
            writeln!(out, "  in batches     {batched:6} sentences a second")?;
            writeln!(out, "  one at a time  {single:6} sentences a second")?;
            writeln!(
                out,
                "  latency        {median:6.2} ms at the median, {slow:.2} ms at the 99th percentile"
            )?;
        }
        Summary::Jsonl => {
            let object = json!({
                "model": name, "kernel": kernel, "precision": precision, "sentences": count, "pieces": pieces,
                "sentences_per_second": {"batched": batched, "single": single},
                "latency_ms": {"median": median, "p99": slow},
                "int8_peak": int8_peak(model.settings().kernel),
            });
            writeln!(out, "{object}")?;
        }
    }
    Ok(())
}

fn read_sentences(input: &Input, reading: Options, rules: Rules) -> anyhow::Result<Vec<String>> {
    if input.is_empty() {
        return Ok(SAMPLE.lines().map(String::from).collect());
    }
    let mut found = FirstSentences(Vec::new(), rules);
    let files = input.open(&reading, &input.messages(false), |_| Ok(()))?;
    let mut reader = Reader::new(reading);
    let outcome = files(&mut reader, &mut found);
    if found.0.len() < MOST_SENTENCES {
        outcome?;
        reader.finish()?;
    }
    Ok(found.0)
}

struct FirstSentences(Vec<String>, Rules);

impl Sink for FirstSentences {
    fn take(&mut self, Record { text, .. }: Record) -> Result<(), SinkError> {
        let text = markup::clean(&text);
        let room = MOST_SENTENCES - self.0.len();
        self.0.extend(
            self.1
                .sentences(&text)
                .take(room)
                .map(|range| text[range].to_owned()),
        );
        match self.0.len() < MOST_SENTENCES {
            true => Ok(()),
            false => Err("enough has been read".into()),
        }
    }
}

fn time<T>(work: impl FnOnce() -> T) -> Duration {
    let start = Instant::now();
    black_box(work());
    start.elapsed()
}

/// The most int8 multiply-adds a second that the kernel can do on this core.
fn int8_peak(kernel: Kernel) -> f64 {
    let rate = |_| {
        let start = Instant::now();
        kernel.spin(100_000_000) as f64 / start.elapsed().as_secs_f64()
    };
    (0..10).map(rate).fold(0.0, f64::max).round()
}

/// The median time of a round, which ignores a cold start and other programs' bursts.
fn median_seconds(round: &mut dyn FnMut(), budget: Duration) -> f64 {
    let begun = Instant::now();
    let mut times = Vec::new();
    while times.is_empty() || begun.elapsed() < budget {
        times.push(time(&mut *round));
    }
    times.sort();
    times[(times.len() - 1) / 2].as_secs_f64()
}
