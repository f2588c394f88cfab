//! tch gives the stored logits, which a test without libtorch holds `core` to.

use super::{in_repository, toy};
use crate::data::sentence::Sentence;
use crate::hardware::Hardware;
use crate::network::batch::{Batch, Example};
use crate::network::head;
use serde::{Deserialize, Serialize};
use tagtone_core::decode::Calibration;
use tch::Tensor;

#[derive(Deserialize, Serialize)]
struct Case {
    text: String,
    labels: Vec<Vec<f32>>,
    supertags: Vec<Vec<f32>>,
}

#[test]
fn tch_gives_the_stored_logits() {
    let (student, _) = toy();
    let stored = std::fs::read(in_repository("tests/fixtures/parity/tch-logits.json")).unwrap();
    let cases: Vec<Case> = serde_json::from_slice(&stored).unwrap();
    let examples = Example::all(
        &student,
        &Vec::from_iter(cases.iter().map(|case| Sentence::new(&case.text))),
        None,
    );
    // One batch, so that padding is tested too.
    let output = head::forward(
        &student,
        &Batch::new(&Vec::from_iter(&examples), Hardware::EXACT),
        0.0,
    );
    let supertags = head::supertag_logits(&student, output.supertag_vectors.as_ref().unwrap());
    for (row, (case, example)) in (0..).zip(cases.iter().zip(&examples)) {
        let rows = |all: &Tensor| {
            Vec::<Vec<f32>>::try_from(
                all.get(row)
                    .narrow(0, 0, example.pieces.firsts.len() as i64),
            )
            .unwrap()
        };
        let found = Case {
            text: case.text.clone(),
            labels: rows(&output.label_logits),
            supertags: rows(&supertags),
        };
        let [ours, theirs] =
            [&found, case].map(|case| [case.labels.concat(), case.supertags.concat()].concat());
        let is_close = ours.len() == theirs.len()
            && ours
                .iter()
                .zip(&theirs)
                .all(|(ours, theirs)| (ours - theirs).abs() < 1e-4);
        assert!(
            is_close,
            "tch gives {}",
            serde_json::to_string(&found).unwrap()
        );
    }
}

#[test]
fn a_blob_passes_through_tch_unchanged() {
    let (student, blob) = toy();
    assert!(
        student
            .to_blob("toy", "random weights", Calibration::IDENTITY)
            .unwrap()
            == blob
    );
}
