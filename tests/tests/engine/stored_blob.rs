//! A blob written once in format version 1, which every later Tagtone must read the same.

use tagtone_core::{Blob, Kernel, Network};

use crate::read_one;

const BLOB: &[u8] = include_bytes!("../../fixtures/format-1/toy.tagtone");
const LOGITS: &str = include_str!("../../fixtures/format-1/logits.json");
const TEXT: &str = "The Café's PIZZA is great, but staffing is rude!";

#[test]
fn a_version_1_blob_gives_its_stored_logits() {
    let blob = Blob::parse(BLOB).unwrap();
    assert_eq!(blob.metadata().name, "toy");
    assert_eq!(blob.supertags().get(2), Some("S\\NP"));
    let stored: Vec<[f32; 7]> = serde_json::from_str(LOGITS).unwrap();
    for kernel in Kernel::available() {
        let found = read_one(&Network::in_place(blob.clone(), kernel), TEXT);
        let mut expected = found.clone();
        assert_eq!(expected.words.len(), stored.len());
        for (word, logits) in expected.words.iter_mut().zip(&stored) {
            word.1 = *logits;
        }
        assert!(crate::distance(&found, &expected) < 1e-3, "{kernel:?}");
    }
}

#[test]
fn the_writer_still_gives_the_stored_bytes() {
    let blob = Blob::parse(BLOB).unwrap();
    let mut written = vec![0; BLOB.len()];
    let values = |tensor| blob.tensor(tensor).iter().map(|half| half.to_f32());
    blob.metadata().write(&mut written, values).unwrap();
    assert!(written == BLOB);
}
