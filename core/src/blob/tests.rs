use std::string::ToString;
use std::vec;
use std::vec::Vec;

use super::directory::{Directory, DirectoryWriter, Section};
use super::preamble::{PREAMBLE_BYTES, Preamble};
use super::*;
use crate::Error;
use crate::decode::Calibration;
use crate::strings::tests::encode;
use crate::text::Rules;

const ODD: Dimensions = Dimensions {
    vocabulary: 3,
    rank: 5,
    width: 6,
    layers: 3,
    heads: 2,
    feed_forward: 7,
    head_width: 3,
    window: 4,
    supertags: 2,
};

const THEMES: ThemeHead = ThemeHead { width: 5, cut: 0.6 };

/// Distinct for each tensor and place, and exact in fp16.
fn values(tensor: Tensor) -> impl Iterator<Item = f32> {
    let first = tensor.part as usize + 100 * tensor.layer;
    (first..)
        .take(tensor.shape(&ODD).count())
        .map(|value| value as f32)
}

const FORMAT_1: &[u8] = include_bytes!("../../../tests/fixtures/format-1/toy.tagtone");

fn with_contents<T>(use_it: impl FnOnce(Contents<'_>) -> T) -> T {
    let (vocabulary, supertags) = (&encode(&["##a", "[UNK]", "a"]), &encode(&["NP", "S\\NP"]));
    let metadata = Metadata {
        name: "odd",
        provenance: "made up",
        dimensions: ODD,
        calibration: Calibration {
            scale: 0.5,
            shift: -1.0,
        },
        vocabulary,
        supertags,
    };
    let opinions = OpinionHead {
        topics: &encode(&["food", "price"]),
        calibration: Calibration::IDENTITY,
    };
    let contents = Contents::new(metadata)
        .with_languages("en pt")
        .with_rules(Rules::V3);
    use_it(
        contents
            .with_opinions(Some(opinions))
            .with_themes(Some(THEMES)),
    )
}

fn sample() -> Vec<u8> {
    with_contents(|contents| {
        let mut bytes = vec![0xAA; contents.blob_size().unwrap()];
        assert_eq!(contents.write(&mut bytes, values), Ok(bytes.len()));
        bytes
    })
}

fn packed(blob: &Blob<'_>) -> Vec<u8> {
    let mut packed = vec![0; blob.packed_size()];
    blob.pack(&mut packed).unwrap();
    packed
}

/// These sections, as another writer might give them.
fn blob_of(sections: &[Section<'_>]) -> Vec<u8> {
    let lengths = sections.iter().map(|section| section.bytes.len());
    let padded = lengths
        .chain([Directory::end(sections.len())])
        .map(|length| length.next_multiple_of(ALIGNMENT));
    let mut bytes = vec![0; padded.sum()];
    let mut writer = DirectoryWriter::new(&mut bytes, sections.len());
    for section in sections {
        writer
            .add(section.tag, section.is_required, section.bytes.len())
            .copy_from_slice(section.bytes);
    }
    Preamble::seal(&mut bytes, 2);
    bytes
}

fn sections(bytes: &[u8]) -> Vec<Section<'_>> {
    Directory::read(bytes).unwrap().sections().collect()
}

#[test]
fn an_unknown_section_is_skipped_unless_it_is_required() {
    let sample = sample();
    let [required, optional] = [true, false].map(|is_required| {
        let next = Section {
            tag: *b"NEXT",
            is_required,
            bytes: &[7; 100],
        };
        blob_of(&[&[next], &sections(&sample)[..]].concat())
    });
    assert_eq!(
        Blob::parse(&required).unwrap_err(),
        Error::Section(*b"NEXT")
    );
    let [with, without] = [&optional, &sample].map(|bytes| packed(&Blob::parse(bytes).unwrap()));
    assert!(with == without);
}

#[test]
fn a_theme_head_that_an_earlier_packer_copied_is_skipped() {
    let sample = sample();
    let without = packed(&Blob::parse(&sample).unwrap().without_themes());
    let themes = sections(&sample)
        .into_iter()
        .find(|section| &section.tag == b"THEM")
        .unwrap();
    assert!(!themes.is_required);
    let mixed = blob_of(&[&sections(&without)[..], &[themes]].concat());
    let blob = Blob::parse(&mixed).unwrap();
    assert!(!blob.has_themes() && packed(&blob) == without);
}

#[test]
fn format_1_has_no_opinions_and_the_first_rules() {
    let blob = Blob::parse(FORMAT_1).unwrap();
    assert_eq!(
        (blob.version(), blob.text_rules(), blob.has_opinions()),
        (1, Rules::V1, false)
    );
    let foreign = Blob::parse(&sample()).unwrap().tensors().last();
    assert_eq!(blob.tensor(foreign.unwrap()), []);
}

#[test]
fn a_prefix_is_read_whatever_follows_it() {
    for bytes in [FORMAT_1.to_vec(), sample()] {
        let partition = [bytes.as_slice(), &[0xFF; 99]].concat();
        assert_eq!(Blob::parse_prefix(&partition).unwrap().size(), bytes.len());
        assert!(Blob::parse_prefix(&bytes[..bytes.len() - 1]).is_err());
    }
}

#[test]
fn every_part_reads_back_from_any_address() {
    let shifted = [&[0], sample().as_slice()].concat();
    let blob = Blob::parse(&shifted[1..]).unwrap();
    with_contents(|contents| assert_eq!(blob.contents(), &contents));
    assert!(blob.topics().iter().eq(["food", "price"]) && blob.languages().eq(["en", "pt"]));
    assert_eq!(blob.supertags().get(1), Some("S\\NP"));
    for tensor in blob.tensors() {
        let halves = blob.tensor(tensor);
        assert!(
            halves.iter().map(|half| half.to_f32()).eq(values(tensor)),
            "{tensor}"
        );
        assert_eq!(
            (halves.as_ptr().addr() - shifted[1..].as_ptr().addr()) % ALIGNMENT,
            0
        );
    }
    let beyond = Dimensions { layers: 4, ..ODD }
        .tensors()
        .find(|tensor| tensor.layer == 3);
    assert_eq!(blob.tensor(beyond.unwrap()), []);
}

#[test]
fn tensors_have_their_documented_names_and_shapes() {
    let tensors = Vec::from_iter(Blob::parse(&sample()).unwrap().tensors());
    let shape = |name: &str| {
        let tensor = tensors.iter().find(|tensor| tensor.to_string() == name);
        tensor.map(|tensor| tensor.shape(&ODD))
    };
    assert_eq!(tensors.len(), 6 + 3 * 15 + 9 + 9 + 1);
    assert_eq!(shape("head.theme.weight"), Some(Shape::Matrix(5, 6)));
    assert_eq!(shape("embed.lift.weight"), Some(Shape::Matrix(6, 5)));
    assert_eq!(shape("layer.2.qkv.weight"), Some(Shape::Matrix(18, 6)));
    assert_eq!(shape("layer.0.slopes"), Some(Shape::Vector(2)));
    assert_eq!(shape("head.label.weight"), Some(Shape::Matrix(7, 6)));
}

#[test]
fn a_cut_padded_foreign_or_newer_blob_is_refused() {
    let bytes = sample();
    let refusal = |bytes: &[u8]| Blob::parse(bytes).unwrap_err();
    assert_eq!(refusal(&[]), Error::NotABlob);
    assert_eq!(
        refusal(b"PK\x03\x04 and so on, for a while"),
        Error::NotABlob
    );
    for length in (8..bytes.len()).step_by(crate::CASE_STEP) {
        assert!(refusal(&bytes[..length]).to_string().contains("cut short"));
    }
    let padded = [bytes.as_slice(), &[0]].concat();
    assert!(refusal(&padded).to_string().contains("after its end"));

    let mut newer = bytes.clone();
    newer[8] = 3;
    assert_eq!(refusal(&newer), Error::Version(3));
    let mut other_layout = FORMAT_1.to_vec();
    other_layout[PREAMBLE_BYTES] = 9;
    Preamble::seal(&mut other_layout, 1);
    assert_eq!(refusal(&other_layout), Error::Layout(9));
}

#[test]
#[cfg_attr(miri, ignore = "too slow")]
fn a_change_to_any_byte_is_refused() {
    for mut bytes in [FORMAT_1.to_vec(), sample()] {
        for at in 0..bytes.len() {
            bytes[at] ^= 0x10;
            assert!(Blob::parse(&bytes).is_err(), "byte {at}");
            bytes[at] ^= 0x10;
        }
    }
}

#[test]
#[cfg_attr(miri, ignore = "too slow")]
fn a_resealed_blob_is_refused_or_sound() {
    for (bytes, version) in [(FORMAT_1.to_vec(), 1), (sample(), 2)] {
        let mut refused = 0;
        for at in PREAMBLE_BYTES..bytes.len().min(6000) {
            for value in [0, 1, 2, 5, 0x7F, 0x80, 0xFF] {
                let mut altered = bytes.clone();
                altered[at] = value;
                Preamble::seal(&mut altered, version);
                let Ok(blob) = Blob::parse(&altered) else {
                    refused += 1;
                    continue;
                };
                let stored: usize = blob.tensors().map(|tensor| blob.tensor(tensor).len()).sum();
                assert!(stored == blob.parameters() || blob.layout() == Layout::Int8);
            }
        }
        assert!(refused > 500, "{refused}");
    }
}

#[test]
fn the_writer_refuses_what_the_reader_would() {
    with_contents(|contents| {
        let refusal = |change: fn(&mut Contents<'_>)| {
            let mut changed = contents;
            change(&mut changed);
            changed.blob_size().unwrap_err().to_string()
        };
        assert_eq!(
            refusal(|all| all.metadata.dimensions.window = 513),
            "the model's window is 513, outside the limits of 4 to 512"
        );
        assert!(refusal(|all| all.metadata.dimensions.heads = 4).contains("heads"));
        assert!(refusal(|all| all.metadata.dimensions.vocabulary = 4).contains("vocabulary"));
        assert!(refusal(|all| all.metadata.dimensions.supertags = 1).contains("supertags"));
        assert!(refusal(|all| all.opinions = None).contains("no opinions"));
        assert!(refusal(|all| all.themes.as_mut().unwrap().width = 0).contains("theme width"));
        assert!(refusal(|all| all.themes.as_mut().unwrap().cut = f32::NAN).contains("cut"));

        let mut out = sample();
        let (needed, found) = (out.len(), 10);
        let short = contents.write(&mut out[..found], values);
        assert_eq!(short, Err(Error::BufferTooSmall { needed, found }));
        let too_few = contents.write(&mut out, |tensor| values(tensor).skip(1));
        let too_many = contents.write(&mut out, |tensor| values(tensor).chain([0.0]));
        assert!(too_few.is_err() && too_many.is_err());
    });
}
