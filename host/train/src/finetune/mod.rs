//! Adapts a model to a user's own labelled sentences.

mod lessons;

use crate::cache;
use crate::data::held_out::HeldOut;
use crate::data::swapping::swap_aspects;
use crate::hardware::Hardware;
use crate::learning::fit::Run;
use crate::learning::plan::Source;
use crate::learning::predict::supertag_accuracy;
use crate::measure::table::{self, Row};
use crate::measure::themes::ThemeScore;
use crate::measure::{self, calibration};
use crate::network::batch::Example;
use crate::network::student::{Calibrations, Student};
use crate::recipe::{Labels, Schedule};
use anyhow::{Context, Result, ensure};
use fastrand::Rng;
use lessons::Lessons;
use std::path::{Path, PathBuf};
use tagtone_core::Blob;
use tagtone_core::decode::Calibration;
use tagtone_corpus::Labelled;

const FEWEST_TEXTS: usize = 5;
const SWAPPED_SHARE: f64 = 0.25;
const NAME_SHARE: f64 = 0.15;
const THEME_WEIGHT: f64 = 10.0;

/// How many times faster the heads learn when they have new topics to tell apart.
const NEW_TOPIC_PACE: f64 = 10.0;

/// With fewer held-back answers than this, the model keeps the calibration that it had.
const FEWEST_MARKS: usize = 50;

#[derive(clap::Args)]
pub struct Settings {
    /// The percentage of the texts that is held back, to measure F1 on.
    #[arg(long, default_value_t = 20, value_parser = clap::value_parser!(u8).range(1..=90))]
    hold_back: u8,

    /// How often each sentence is seen.
    #[arg(long, default_value_t = 8, value_parser = clap::value_parser!(u16).range(1..))]
    epochs: u16,

    /// The learning rate [default: 0.05 divided by the model's width].
    #[arg(long)]
    rate: Option<f64>,

    /// Decides which texts are held back, and the order of the rest.
    #[arg(long, default_value_t = 1)]
    seed: u64,
}

/// Writes the new model to `output`, and gives its scores before and after.
pub fn adapt(
    model: &Path,
    files: &[PathBuf],
    output: &Path,
    settings: &Settings,
    hardware: Hardware,
) -> Result<String> {
    ensure!(
        settings.rate.is_none_or(|rate| rate > 0.0),
        "--rate must be above 0"
    );
    let mut records = Vec::new();
    for path in files {
        records.extend(lessons::read(path)?);
    }
    let (held_back, kept) = hold_back(records, settings.hold_back, settings.seed)?;
    eprintln!(
        "training on {} texts, and holding back {}",
        kept.len(),
        held_back.len()
    );
    let folder = output
        .parent()
        .filter(|folder| !folder.as_os_str().is_empty())
        .unwrap_or(Path::new("."));
    let scratch = tempfile::tempdir_in(folder)
        .with_context(|| format!("cannot write {}", output.display()))?;

    let (mut student, before) = Student::open(model, hardware)?;
    let labels = lessons::labels(&kept);
    let lessons = Lessons::prepare(&mut student, &kept)?;
    let tagged = held_back
        .iter()
        .filter(|record| !record.supertags.is_empty());
    let tagged = Vec::from_iter(tagged.map(|record| lessons::sentence(record, &student)));
    let accuracy_before = supertag_accuracy(&student, &tagged)?;

    let themes_before = ThemeScore::of(&student, &held_back)?;

    train(
        &student,
        &lessons,
        settings,
        &scratch.path().join("checkpoint"),
    )?;
    let after = export(&student, &before, kept.len(), &held_back, output)?;
    cache::replace(output, &after)?;

    let mut rows = Vec::new();
    for (name, blob) in [("before", &before), ("after", &after)] {
        rows.push(Row {
            name,
            labels: &labels,
            gold: &held_back,
            answers: measure::answers(blob, &held_back)?,
        });
    }
    let mut scores = table::scores(&rows, &student.topics);
    if let Some((before, after)) = themes_before.zip(ThemeScore::of(&student, &held_back)?) {
        scores += &format!("\nThemes before: {before}\nThemes after: {after}\n");
    }
    if !tagged.is_empty() {
        let [before, after] =
            [accuracy_before, supertag_accuracy(&student, &tagged)?].map(|share| 100.0 * share);
        scores += &format!("\nSupertags right: {before:.1}% before, {after:.1}% after\n");
    }
    Ok(scores)
}

/// The part to measure on and the part to train on. Copies of a text stay on one side.
fn hold_back(
    mut records: Vec<Labelled>,
    percentage: u8,
    seed: u64,
) -> Result<(Vec<Labelled>, Vec<Labelled>)> {
    ensure!(
        records.len() >= FEWEST_TEXTS,
        "the files hold {} texts: fine-tuning needs at least {FEWEST_TEXTS}, and does best with a few hundred",
        records.len()
    );
    ensure!(
        !lessons::labels(&records).is_empty(),
        "the files mark no aspect and no opinion"
    );
    Rng::with_seed(seed).shuffle(&mut records);
    let mut held_out = HeldOut::default();
    let count = (records.len() * usize::from(percentage)).div_ceil(100);
    records[..count]
        .iter()
        .for_each(|record| held_out.add_whole(&record.text));
    let (held_back, kept): (Vec<_>, Vec<_>) = records
        .into_iter()
        .partition(|record| held_out.holds_whole(&record.text));
    ensure!(
        !kept.is_empty(),
        "every text is held back or a copy of one that is: lower --hold-back, or add texts"
    );
    Ok((held_back, kept))
}

fn train(
    student: &Student,
    lessons: &Lessons,
    settings: &Settings,
    checkpoint: &Path,
) -> Result<()> {
    let sentences = &lessons.sentences;
    let epochs = usize::from(settings.epochs);
    let swapped = swap_aspects(sentences, epochs.min(4), settings.seed);
    let parts = [
        (sentences, 1.0 - SWAPPED_SHARE),
        (&swapped, SWAPPED_SHARE),
        (&lessons.names, NAME_SHARE),
    ];
    let sources = parts.map(|(sentences, weight)| Source {
        examples: Example::all(student, sentences, None),
        weight,
    });
    let rate = settings
        .rate
        .unwrap_or(0.05 / student.dimensions.width as f64);
    let schedule = Schedule {
        sentences: (epochs as f64 * sentences.len() as f64 / (1.0 - SWAPPED_SHARE)) as usize,
        batch_pieces: 384,
        rate,
        head_rate: lessons.has_new_topics.then_some(NEW_TOPIC_PACE * rate),
        warm_up: 0.1,
        supertag_weight: 0.1,
        dropout: 0.1,
        masking: 0.05,
        theme_weight: THEME_WEIGHT,
        ..Schedule::default()
    };
    Run {
        name: "finetune",
        schedule: &schedule,
        seed: settings.seed,
        checkpoint,
    }
    .fit(student, &sources)
}

fn export(
    student: &Student,
    before: &[u8],
    texts: usize,
    held_back: &[Labelled],
    output: &Path,
) -> Result<Vec<u8>> {
    let before = Blob::parse(before)?;
    let before = before.contents();
    let name = output.file_stem().unwrap_or_default().to_string_lossy();
    let provenance = format!(
        "{}, fine-tuned on {texts} texts. Its terms apply.",
        before.metadata.name
    );
    let uncorrected = student.to_blob(&name, &provenance, Calibrations::IDENTITY)?;
    let fit = |labels, old| {
        let marks = calibration::marks(&uncorrected, held_back, labels)?;
        anyhow::Ok(if marks.len() < FEWEST_MARKS {
            old
        } else {
            calibration::fit(&marks)
        })
    };
    let calibrations = Calibrations {
        theme_cut: (before.themes).map_or(Calibrations::IDENTITY.theme_cut, |head| head.cut),
        aspects: fit(Labels::Aspects, before.metadata.calibration)?,
        opinions: fit(
            Labels::Opinions,
            before
                .opinions
                .map_or(Calibration::IDENTITY, |head| head.calibration),
        )?,
    };
    student.to_blob(&name, &provenance, calibrations)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn copies_of_a_text_stay_on_one_side_and_none_is_lost() {
        let lines: String = (0..40)
            .map(|index| format!("Tea {0}####Tea=T-POS {0}=O\n", index / 2))
            .collect();
        let (held_back, kept) = hold_back(tagtone_corpus::parse(&lines).unwrap(), 20, 1).unwrap();
        assert_eq!(held_back.len() + kept.len(), 40);
        assert!((8..=16).contains(&held_back.len()));
        assert!(
            held_back
                .iter()
                .all(|held| kept.iter().all(|kept| kept.text != held.text))
        );
    }
}
