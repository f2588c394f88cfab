//! Our encoders against what `transformers` gave for the same files. `fixtures/encoders.py` records that.

use super::{in_repository, own_generator};
use crate::data::sentence::Sentence;
use crate::hardware::Hardware;
use crate::network::Model;
use crate::network::batch::{Batch, Example};
use crate::network::head::{self, Dropout};
use crate::network::systems::{Head, System};
use crate::network::tuned::Tuned;
use serde::Deserialize;
use std::path::Path;
use tch::Tensor;

#[derive(Deserialize)]
struct Case {
    text: String,
    ids: Vec<i32>,
    states: Vec<f32>,
}

fn load(encoder: &str, head: Head) -> Tuned {
    let _generator = own_generator();
    tch::manual_seed(1);
    let schedule =
        "{ sentences = 1, batch_pieces = 1, rate = 1, warm_up = 0, supertag_weight = 0 }";
    let tuning = toml::from_str(&format!(
        "encoder = {encoder:?}\nadapter_rank = 2\nhead_width = 16\nschedule = {schedule}"
    ));
    Tuned::new(head, &tuning.unwrap(), 6, Hardware::EXACT).unwrap()
}

fn quick(name: &str) -> Tuned {
    quick_with_head(name, Head::Labels(System::Full))
}

pub fn quick_with_head(name: &str, head: Head) -> Tuned {
    load(
        in_repository(&format!("models/recipes/quick/{name}"))
            .to_str()
            .unwrap(),
        head,
    )
}

/// The cases run as one batch, so the shorter is padded.
fn assert_matches(model: &Tuned, reference: &Path) {
    let cases: Vec<Case> = serde_json::from_slice(&std::fs::read(reference).unwrap()).unwrap();
    let examples = Example::all(
        model,
        &Vec::from_iter(cases.iter().map(|case| Sentence::new(&case.text))),
        None,
    );
    let states = model.encode(
        &Batch::new(&Vec::from_iter(&examples), Hardware::EXACT),
        0.0,
    );
    for (row, (case, example)) in (0..).zip(cases.iter().zip(&examples)) {
        assert_eq!(example.pieces.ids, case.ids);
        let ours = states
            .get(row)
            .narrow(0, 0, case.ids.len() as i64)
            .flatten(0, 1);
        let distance = (ours - Tensor::from_slice(&case.states))
            .abs()
            .max()
            .double_value(&[]);
        assert!(distance < 3e-4, "{distance}");
    }
}

#[test]
fn each_family_matches_its_reference() {
    for name in ["bert", "mpnet", "roberta", "xlnet"] {
        assert_matches(
            &quick(name),
            &in_repository(&format!("host/train/fixtures/{name}.json")),
        );
    }
}

#[test]
fn a_packed_sentence_is_read_as_if_alone() {
    let sentences = ["Such lovely rice!", "The soup was great.", "Awful"].map(Sentence::new);
    for name in ["bert", "mpnet"] {
        let model = quick(name);
        let examples = Example::all(&model, &sentences, None);
        let [(alone, rows), (packed, packed_rows)] = [Batch::new, Batch::packed].map(|lay_out| {
            let batch = lay_out(&Vec::from_iter(&examples), Hardware::EXACT);
            (
                head::forward(&model, &batch, Dropout::NONE).label_logits,
                batch.ids.size()[0],
            )
        });
        assert_eq!((rows, packed_rows), (3, 1));
        assert!(alone.allclose(&packed, 0.0, 1e-4, false), "{name}");
    }
}

#[test]
fn xlm_roberta_is_read_as_roberta_is() {
    let (folder, roberta) = (
        tempfile::tempdir().unwrap(),
        in_repository("models/recipes/quick/roberta"),
    );
    for file in ["tokenizer.json", "model.safetensors"] {
        std::fs::copy(roberta.join(file), folder.path().join(file)).unwrap();
    }
    let config = std::fs::read_to_string(roberta.join("config.json")).unwrap();
    let renamed = config.replace("\"roberta\"", "\"xlm-roberta\"");
    assert_ne!(renamed, config);
    std::fs::write(folder.path().join("config.json"), renamed).unwrap();
    assert_matches(
        &load(folder.path().to_str().unwrap(), Head::Parser),
        &in_repository("host/train/fixtures/roberta.json"),
    );
}

#[test]
#[ignore = "downloads ENCODER, and needs the file REFERENCE from `encoders.py record`"]
fn a_published_encoder_matches_its_reference() {
    let [encoder, reference] =
        ["ENCODER", "REFERENCE"].map(|name| std::env::var(name).expect(name));
    assert_matches(&load(&encoder, Head::Parser), reference.as_ref());
}

#[test]
fn each_word_starts_at_its_own_piece_after_a_manner() {
    let model = quick("bert");
    let [plain, prefixed] = [None, Some("tea")]
        .map(|manner| model.tokenize(&Sentence::new("The  soup, great"), manner));
    assert_eq!(plain.firsts, [1, 2, 3, 4]);
    assert_eq!(prefixed.firsts, [3, 4, 5, 6]);
}

#[test]
fn xlnet_starts_with_a_word_and_ends_with_two_special_tokens() {
    let pieces = quick("xlnet").tokenize(&Sentence::new("The soup was great"), None);
    assert_eq!((pieces.firsts, pieces.ids.len()), (vec![0, 1, 2, 3], 6));
}

#[test]
fn folding_adapters_in_changes_no_output() {
    let mut model = quick("roberta");
    for (_, tensor) in model.parameters.trained() {
        let _ = tensor.detach().g_add_scalar_(0.05);
    }
    let examples = Example::all(&model, [&Sentence::new("The soup was great.")], None);
    let batch = Batch::new(&[&examples[0]], Hardware::EXACT);
    let adapted = model.encode(&batch, 0.0);
    model.parameters.freeze();
    assert!(
        model
            .encode(&batch, 0.0)
            .allclose(&adapted, 0.0, 1e-4, false)
    );
}
