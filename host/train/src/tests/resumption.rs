//! Checkpoints.

use super::{in_repository, own_generator, toy};
use crate::data::sentence::tests::tagged;
use crate::learning::fit::Run;
use crate::learning::plan::Source;
use crate::network::batch::Example;
use crate::network::student::Student;
use anyhow::Result;
use std::path::Path;

/// Trains the toy model, from `checkpoint` if that exists, with every random part of training on.
fn train(checkpoint: &Path, last_step: usize) -> Result<Student> {
    let _generator = own_generator();
    let schedule = "sentences = 40\nbatch_pieces = 16\nrate = 0.01\nmuon_rate = 0.01\nwarm_up = 0.2\nsupertag_weight = 0.1\ndropout = 0.1\nmasking = 0.1";
    let (student, _) = toy();
    let sentences = [
        "great pizza####great=O pizza=T-POS",
        "the staff is rude####the=O staff=T-NEG is=O rude=O",
    ]
    .map(tagged);
    let sources = [Source {
        examples: Example::all(&student, &sentences, None),
        weight: 1.0,
    }];
    Run {
        name: "toy",
        schedule: &toml::from_str(schedule)?,
        seed: 1,
        checkpoint,
    }
    .fit_until(&student, &sources, last_step)?;
    Ok(student)
}

fn distance(left: &Student, right: &Student) -> f64 {
    let pairs = left.parameters.trained().zip(right.parameters.trained());
    pairs
        .map(|((_, left), (_, right))| (left - right).abs().max().double_value(&[]))
        .fold(0.0, f64::max)
}

#[test]
fn an_interrupted_run_ends_exactly_as_a_whole_one() {
    let folder = tempfile::tempdir().unwrap();
    let whole = train(&folder.path().join("whole"), usize::MAX).unwrap();
    let checkpoint = folder.path().join("interrupted");
    assert!(distance(&train(&checkpoint, 4).unwrap(), &whole) > 1e-3);
    assert_eq!(
        distance(&train(&checkpoint, usize::MAX).unwrap(), &whole),
        0.0
    );
}

#[test]
fn a_version_1_checkpoint_resumes() {
    let folder = tempfile::tempdir().unwrap();
    let checkpoint = folder.path().join("stored");
    std::fs::copy(
        in_repository("host/train/fixtures/checkpoint-1.safetensors"),
        &checkpoint,
    )
    .unwrap();
    let (start, resumed) = (
        train(&checkpoint, 0).unwrap(),
        train(&checkpoint, usize::MAX).unwrap(),
    );
    assert!(distance(&start, &toy().0) > 1e-3);
    assert!(distance(&start, &resumed) > 1e-3);
}

#[test]
fn a_damaged_checkpoint_is_named_and_left_alone() {
    let folder = tempfile::tempdir().unwrap();
    let checkpoint = folder.path().join("damaged");
    std::fs::write(&checkpoint, "half").unwrap();
    let error = train(&checkpoint, usize::MAX).err().unwrap().to_string();
    assert!(
        error.contains("checkpoint") && error.contains("damaged"),
        "{error}"
    );
    assert_eq!(std::fs::read(&checkpoint).unwrap(), b"half");
}
