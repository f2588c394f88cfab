//! A blob written once in each format, which every later Tagtone must read the same.

use tagtone_core::blob::Layout;
use tagtone_core::{Blob, Input, Kernel, Network, Options};

use crate::int8_blob::pack;
use crate::themes::phrase_themes;
use crate::{for_each_network, read, read_one};

const BLOB: &[u8] = include_bytes!("../../fixtures/format-1/toy.tagtone");
const PACKED: &[u8] = include_bytes!("../../fixtures/format-1/toy-int8.tagtone");
const LOGITS: &str = include_str!("../../fixtures/format-1/logits.json");
const BLOB_2: &[u8] = include_bytes!("../../fixtures/format-2/toy.tagtone");
const PACKED_2: &[u8] = include_bytes!("../../fixtures/format-2/toy-int8.tagtone");
const OPINIONS: &str = include_str!("../../fixtures/format-2/opinions.txt");
const WITH_THEMES: &[u8] = include_bytes!("../../fixtures/format-2/toy-themes.tagtone");
const PACKED_THEMES: &[u8] = include_bytes!("../../fixtures/format-2/toy-themes-int8.tagtone");
/// Of each opinion of [`TEXT`], and then of all of it as a phrase.
const THEMES: &str = include_str!("../../fixtures/format-2/themes.json");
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
fn a_version_1_blob_of_either_layout_runs_in_int8_and_packs_to_version_2() {
    let exact = read_one(
        &Network::in_place(Blob::parse(BLOB).unwrap(), Kernel::best()),
        TEXT,
    );
    for stored in [BLOB, PACKED] {
        let packed = pack(stored);
        let [before, after] = [stored, &packed].map(|bytes| Blob::parse(bytes).unwrap());
        assert_eq!((after.version(), after.layout()), (2, Layout::Int8));
        assert_eq!(after.contents(), before.contents());
        for bytes in [stored, &packed] {
            for_each_network(bytes, |network| {
                let distance = crate::distance(&read_one(network, TEXT), &exact);
                assert!(distance < 0.5, "{distance} in {network:?}");
            });
        }
    }
}

#[test]
fn a_version_2_blob_gives_its_stored_opinions() {
    let blob = Blob::parse(BLOB_2).unwrap();
    let (text, stored) = OPINIONS.split_once('\n').unwrap();
    for kernel in Kernel::available() {
        let found = read_one(&Network::in_place(blob.clone(), kernel), text).opinions;
        let lines = found.iter().map(|opinion| {
            let aspect = opinion.aspect.map_or("", |aspect| &text[aspect.range()]);
            let topic = blob.topics().get(opinion.topic).unwrap();
            let (words, polarity, confidence) =
                (&text[opinion.range()], opinion.polarity, opinion.confidence);
            format!("{aspect}|{words}|{polarity}|{topic}|{confidence:.2}\n")
        });
        assert_eq!(String::from_iter(lines), stored, "{kernel:?}");
    }
}

#[test]
fn a_blob_with_themes_gives_its_stored_vectors() {
    let stored = serde_json::from_str::<Vec<Vec<f32>>>(THEMES)
        .unwrap()
        .concat();
    let options = Options::default().themes(true);
    for (bytes, tolerance) in [(WITH_THEMES, 2e-4), (PACKED_THEMES, 0.04)] {
        let network = Network::in_place(Blob::parse(bytes).unwrap(), Kernel::best());
        let opinions = read(&network, options, &[Input::Text(TEXT)]).remove(0);
        let found = [opinions.themes, phrase_themes(&network, options, &[TEXT])]
            .concat()
            .concat();
        assert_eq!(found.len(), stored.len());
        for (found, stored) in found.iter().zip(&stored) {
            assert!(
                (found - stored).abs() < tolerance,
                "{found} against {stored}"
            );
        }
    }
}

#[test]
fn writing_and_packing_still_give_the_stored_bytes_of_version_2() {
    for (stored, packed) in [(BLOB_2, PACKED_2), (WITH_THEMES, PACKED_THEMES)] {
        let blob = Blob::parse(stored).unwrap();
        let mut written = vec![0; stored.len()];
        let values = |tensor| blob.tensor(tensor).iter().map(|half| half.to_f32());
        blob.contents().write(&mut written, values).unwrap();
        assert!(written == stored && pack(stored) == packed && pack(packed) == packed);
    }
}
