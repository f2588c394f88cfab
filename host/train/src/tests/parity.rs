//! tch gives the stored logits, which a test without libtorch holds `core` to.

use super::{in_repository, stored, toy};
use crate::data::sentence::{RULES, Sentence};
use crate::hardware::Hardware;
use crate::learning::predict::{name_vectors, predict};
use crate::network::batch::{Batch, Example};
use crate::network::head::{self, Dropout};
use crate::network::student::{Calibrations, Student};
use serde::{Deserialize, Serialize};
use tagtone_core::{Analyzer, Blob, Event, Input, Kernel, Network, Options};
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
        Dropout::NONE,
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
fn core_and_tch_agree_on_the_opinion_head() {
    let (student, blob) = stored("format-2/toy.tagtone").unwrap();
    let text = "The pizza is great, but the staff is rude and the screen is great too!";
    let examples = Example::all(&student, [&Sentence::new(text)], None);
    let batch = Batch::new(&Vec::from_iter(&examples), Hardware::EXACT);
    let output = head::forward(&student, &batch, Dropout::NONE)
        .opinions
        .unwrap();
    let parts = [
        output.opinions.softmax(-1, None),
        output.targets.softmax(-1, None),
        output.topics,
        output.links.sigmoid(),
    ];

    let network = Network::in_place(Blob::parse(&blob).unwrap(), Kernel::best());
    let mut scratch = vec![0; Analyzer::scratch_size(&network, Options::default())];
    let mut analyzer = Analyzer::new(&network, Options::default(), &mut scratch).unwrap();
    let mut numbers = Vec::new();
    analyzer.read([Input::Text(text)], |_, event| {
        if let Event::Word(word) = event {
            let stance = word.stance().unwrap();
            numbers.extend([stance.opinion(), stance.target(), stance.topics()].concat());
            numbers.extend(stance.links());
        }
    });
    assert!(Tensor::cat(&parts, -1).view(-1).allclose(
        &Tensor::from_slice(&numbers),
        0.0,
        2e-3,
        false
    ));
}

#[test]
fn core_and_tch_agree_on_theme_vectors() {
    let path = in_repository("models/open/small.tagtone");
    let (student, blob) = Student::open(&path, Hardware::EXACT).unwrap();
    let (text, name) = (
        "The pizza is great, but the staff is rude and the screen is great too!",
        "staff rude",
    );
    let answer = predict(&student, &[Sentence::new(text)], None)
        .unwrap()
        .remove(0);
    assert!(answer.themes.iter().any(|theme| !theme.aspect.is_empty()));
    let vectors = answer.themes.into_iter().flat_map(|theme| theme.vector);
    let theirs = Vec::from_iter(
        vectors.chain(
            name_vectors(&student, &[name.into()])
                .unwrap()
                .into_values(),
        ),
    )
    .concat();

    let network = Network::in_place(Blob::parse(&blob).unwrap(), Kernel::best());
    let options = Options::default().themes(true);
    let mut scratch = vec![0; Analyzer::scratch_size(&network, options)];
    let mut analyzer = Analyzer::new(&network, options, &mut scratch).unwrap();
    let mut ours = Vec::new();
    analyzer.read([Input::Text(text)], |_, event| {
        if let Event::Theme(vector) = event {
            ours.extend_from_slice(vector);
        }
    });
    analyzer.phrase_themes([name], |_, vector| ours.extend_from_slice(vector));
    assert!(Tensor::from_slice(&ours).allclose(&Tensor::from_slice(&theirs), 0.0, 3e-3, false));
}

#[test]
fn a_blob_passes_through_tch_unchanged_but_for_its_text_rules() {
    let (student, bytes) = stored("format-2/toy.tagtone").unwrap();
    let blob = Blob::parse(&bytes).unwrap();
    let contents = blob.contents().with_rules(RULES);
    let mut expected = vec![0; contents.blob_size().unwrap()];
    let values = |tensor| blob.tensor(tensor).iter().map(|half| half.to_f32());
    contents.write(&mut expected, values).unwrap();
    assert!(
        student
            .to_blob("toy", "random weights", Calibrations::IDENTITY)
            .unwrap()
            == expected
    );
}

#[test]
fn a_packed_blob_is_refused() {
    let error = stored("format-2/toy-int8.tagtone").err().unwrap();
    assert!(format!("{error:#}").contains("start from the fp16 model"));
}
