//! Tests and measures an image under QEMU.

use std::fs;
use std::path::Path;

use anyhow::{Context, ensure};
use serde_json::{Value, json};
use tagtone_core::Blob;
use tagtone_core::decode::LABELS;

use super::image::Image;
use super::qemu::Session;
use crate::answers::{self, Answer, SAMPLE};
use crate::shell::root;

/// The length of the sentences that are timed, in pieces, and how many are.
const TIMED_PIECES: usize = 20;
const TIMED_SENTENCES: usize = 25;

const LEAST_AGREEMENT: f64 = 0.99;

/// The smallest chip that the shipped `nano` is meant for.
const NANO_FLASH: usize = 640 << 10;
const NANO_RAM: usize = 64 << 10;

/// The texts of a labelled file, or else a small sample.
pub fn reviews(file: Option<&Path>) -> anyhow::Result<Vec<String>> {
    let Some(file) = file else {
        return Ok(SAMPLE.lines().map(String::from).collect());
    };
    ensure!(
        file.exists(),
        "there is no {}; `cargo xtask data --research` fetches the public sets",
        file.display()
    );
    let labelled = tagtone_corpus::read(file)?;
    Ok(labelled
        .iter()
        .map(|review| review.text.replace(['\r', '\n'], " "))
        .collect())
}

pub fn run(image: &Image, reviews: &[String]) -> anyhow::Result<()> {
    let session = &mut Session::start(image)?;
    check_kernels(session, image)?;
    check_bad_lines(session)?;
    compare_answers(session, image, reviews)?;
    count_instructions(session, &Blob::parse(&image.packed)?, reviews)?;
    let stack = number(&ask(session, b"/info")?, "stack_bytes")?;
    let (flash, ram) = (image.flash(), image.statics + stack);
    println!("stack  {stack} bytes at most, so {ram} of RAM in all");
    if image.given == fs::read(root().join("models/nano.tagtone"))? {
        ensure!(
            flash <= NANO_FLASH && ram <= NANO_RAM,
            "nano must fit {NANO_FLASH} bytes of flash and {NANO_RAM} of RAM"
        );
    }
    Ok(())
}

fn ask(session: &mut Session, line: &[u8]) -> anyhow::Result<Value> {
    let answer = session.ask(line)?;
    serde_json::from_str(&answer).with_context(|| format!("the board answered {answer:?}"))
}

fn number(answer: &Value, field: &str) -> anyhow::Result<usize> {
    Ok(answer[field]
        .as_u64()
        .with_context(|| format!("there is no {field} in {answer}"))?
        .try_into()?)
}

fn check_kernels(session: &mut Session, image: &Image) -> anyhow::Result<()> {
    let (answer, kernels) = (ask(session, b"/test")?, image.board.kernels());
    ensure!(
        answer["passed"] == json!(kernels),
        "not all of {kernels:?} passed: {answer}"
    );
    println!("oracle passed by {}", kernels.join(", "));
    Ok(())
}

fn check_bad_lines(session: &mut Session) -> anyhow::Result<()> {
    let longest = number(&ask(session, b"/info")?, "max_line")?;
    for (line, error) in [
        (vec![b'a'; longest + 1], "too_long"),
        (b"caf\xe9".to_vec(), "not_utf8"),
    ] {
        let answer = ask(session, &line)?;
        ensure!(
            answer["error"] == error,
            "expected {error}, and the board answered {answer}"
        );
    }
    Ok(())
}

fn compare_answers(session: &mut Session, image: &Image, reviews: &[String]) -> anyhow::Result<()> {
    let answers: Vec<_> = reviews
        .iter()
        .map(|review| ask(session, review.as_bytes()))
        .collect::<Result<_, _>>()?;
    let agreeing = |model: &[u8]| {
        let pairs = answers::of(model, reviews)?.into_iter().zip(&answers);
        anyhow::Ok(pairs.filter(|(host, board)| is_same(host, board)).count())
    };
    let (packed, given, all) = (
        agreeing(&image.packed)?,
        agreeing(&image.given)?,
        reviews.len(),
    );
    println!(
        "same   as the host's for {packed} of {all} reviews with this blob, and {given} with the given one"
    );
    ensure!(
        packed as f64 >= LEAST_AGREEMENT * all as f64,
        "the board and the host disagree too often"
    );
    Ok(())
}

/// The same spans with the same polarities, and for opinions the same topics and aspects.
fn is_same(host: &Answer, board: &Value) -> bool {
    let fields = |list: &str, names: &[&str]| -> Vec<Value> {
        let items = board[list].as_array().into_iter().flatten();
        let of = |item: &Value| names.iter().map(|name| json!(item.pointer(name))).collect();
        items.map(of).collect()
    };
    let aspects = host.aspects.iter();
    let aspects = aspects.map(|aspect| json!([aspect.start, aspect.end, aspect.polarity.as_str()]));
    let opinions = host.opinions.iter().map(|(opinion, topic)| {
        let (start, end, polarity) = (opinion.start, opinion.end, opinion.polarity.as_str());
        let (about_start, about_end) = opinion.aspect.map(|it| (it.start, it.end)).unzip();
        json!([start, end, polarity, topic, about_start, about_end])
    });
    let names = [
        "/start",
        "/end",
        "/polarity",
        "/topic",
        "/aspect/start",
        "/aspect/end",
    ];
    board["aspects"].is_array()
        && aspects.eq(fields("aspects", &names[..3]))
        && opinions.eq(fields("opinions", &names))
}

fn count_instructions(
    session: &mut Session,
    blob: &Blob,
    reviews: &[String],
) -> anyhow::Result<()> {
    let (mut sentences, mut instructions, mut multiply_adds) = (0, 0, 0);
    for (sentence, words) in reviews
        .iter()
        .filter_map(|review| cut(blob, review))
        .take(TIMED_SENTENCES)
    {
        instructions += number(
            &ask(session, format!("/time {sentence}").as_bytes())?,
            "time",
        )?;
        multiply_adds += work(blob, TIMED_PIECES, words);
        sentences += 1;
    }
    ensure!(sentences > 0, "no sentence has {TIMED_PIECES} pieces");
    println!(
        "speed  {} instructions for a sentence of {TIMED_PIECES} pieces, {:.2} a multiply-add (mean of {sentences})",
        instructions / sentences,
        instructions as f64 / multiply_adds as f64,
    );
    Ok(())
}

/// As much of a review's first sentence as makes exactly [`TIMED_PIECES`], and its number of words.
fn cut<'a>(blob: &Blob, review: &'a str) -> Option<(&'a str, usize)> {
    let rules = blob.text_rules();
    let (sentence, mut pieces) = (&review[rules.sentences(review).next()?], 0);
    rules.words(sentence).zip(1..).find_map(|(word, count)| {
        pieces += blob
            .vocabulary()
            .encode(&sentence[word.clone()])
            .pieces
            .len();
        (pieces == TIMED_PIECES).then_some((&sentence[..word.end], count))
    })
}

/// The multiply-adds of a sentence's matrix products and attention, without padding.
fn work(blob: &Blob, pieces: usize, words: usize) -> usize {
    let d = blob.dimensions();
    let layer = d.width * (4 * d.width + 2 * d.feed_forward + 2 * pieces);
    let head = d.head_width * (2 * d.width + 4 * d.head_width + 2 * LABELS.len() + 2 * words);
    let opinions = d.head_width * (2 * d.width + 2 * LABELS.len() + blob.topics().len());
    let heads = head + usize::from(blob.has_opinions()) * opinions;
    pieces * (d.rank * d.width + d.layers * layer) + words * heads
}
