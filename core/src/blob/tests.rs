use std::string::ToString;
use std::vec;
use std::vec::Vec;

use super::directory::{Directory, DirectoryWriter};
use super::preamble::PREAMBLE_BYTES;
use super::*;
use crate::decode::Calibration;
use crate::strings::tests::encode;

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

fn with_metadata<T>(use_it: impl FnOnce(Metadata<'_>) -> T) -> T {
    use_it(Metadata {
        name: "odd",
        provenance: "made up",
        dimensions: ODD,
        calibration: Calibration {
            scale: 0.5,
            shift: -1.0,
        },
        vocabulary: &encode(&["##a", "[UNK]", "a"]),
        supertags: &encode(&["NP", "S\\NP"]),
    })
}

fn sample() -> Vec<u8> {
    with_metadata(|metadata| {
        let mut bytes = vec![0xAA; metadata.blob_size().unwrap()];
        assert_eq!(metadata.write(&mut bytes, values), Ok(bytes.len()));
        bytes
    })
}

/// The sample in format 2, with an opinion head.
fn sample_with_opinions() -> Vec<u8> {
    with_metadata(|metadata| {
        let topics = &encode(&["food", "price"]);
        let contents = Contents::new(metadata)
            .with_languages("en pt")
            .with_opinions(Some(OpinionHead {
                topics,
                calibration: Calibration::IDENTITY,
            }))
            .with_themes(Some(THEMES));
        let mut bytes = vec![0xAA; contents.blob_size().unwrap()];
        assert_eq!(contents.write(&mut bytes, values), Ok(bytes.len()));
        bytes
    })
}

/// That sample as a later writer might give it, with one more section.
fn sample_with_new_section(is_required: bool) -> Vec<u8> {
    let sample = sample_with_opinions();
    let directory = Directory::read(&sample).unwrap();
    let [old, new] = [0, 1].map(|more| Directory::end(directory.sections().len() + more));
    let grown = new.next_multiple_of(ALIGNMENT) - old.next_multiple_of(ALIGNMENT);
    let mut bytes = vec![0; sample.len() + 2 * ALIGNMENT + grown];
    let mut writer = DirectoryWriter::new(&mut bytes, directory.sections().len() + 1);
    writer.add(*b"NEXT", is_required, 100).fill(7);
    for section in directory.sections() {
        writer
            .add(section.tag, section.is_required, section.bytes.len())
            .copy_from_slice(section.bytes);
    }
    Preamble::seal(&mut bytes, 2);
    bytes
}

#[test]
fn format_2_reads_back_with_its_opinion_head() {
    let bytes = sample_with_opinions();
    let blob = Blob::parse(&bytes).unwrap();
    with_metadata(|metadata| assert_eq!(blob.metadata(), &metadata));
    assert_eq!((blob.version(), blob.text_rules()), (2, Rules::V2));
    assert!(blob.topics().iter().eq(["food", "price"]));
    assert!(blob.languages().eq(["en", "pt"]));
    assert_eq!(blob.tensors().count(), ODD.tensors().count() + 10);
    assert_eq!(blob.contents().themes, Some(THEMES));
    let last = blob.tensors().last().unwrap();
    assert_eq!(
        (last.to_string().as_str(), last.shape(&ODD)),
        ("head.theme.weight", Shape::Matrix(5, 6))
    );
    for tensor in blob.tensors() {
        assert!(
            blob.tensor(tensor)
                .iter()
                .map(|half| half.to_f32())
                .eq(values(tensor)),
            "{tensor}"
        );
    }
}

#[test]
fn format_1_has_no_opinions_and_the_first_rules() {
    let bytes = sample();
    let blob = Blob::parse(&bytes).unwrap();
    assert_eq!(
        (blob.version(), blob.text_rules(), blob.has_opinions()),
        (1, Rules::V1, false)
    );
    let foreign = Blob::parse(&sample_with_opinions())
        .unwrap()
        .tensors()
        .last();
    assert_eq!(blob.tensor(foreign.unwrap()), []);
}

#[test]
fn an_unknown_section_is_skipped_and_kept_unless_it_is_required() {
    assert_eq!(
        Blob::parse(&sample_with_new_section(true)).unwrap_err(),
        Error::Section(*b"NEXT")
    );

    let bytes = sample_with_new_section(false);
    let blob = Blob::parse(&bytes).unwrap();
    let mut packed = vec![0; blob.packed_size()];
    blob.pack(&mut packed).unwrap();
    assert!(Blob::parse(&packed).unwrap().has_opinions());
    assert_eq!(
        Directory::read(&packed).unwrap().find(*b"NEXT"),
        Some(&[7; 100][..])
    );
}

#[test]
fn a_theme_head_needs_opinions_a_width_and_a_cosine() {
    let bytes = sample_with_opinions();
    let contents = *Blob::parse(&bytes).unwrap().contents();
    assert!(contents.with_opinions(None).blob_size().is_err());
    for (width, cut) in [
        (0, 0.6),
        (MAX_THEME_WIDTH + 1, 0.6),
        (5, 1.5),
        (5, f32::NAN),
    ] {
        assert!(
            contents
                .with_themes(Some(ThemeHead { width, cut }))
                .blob_size()
                .is_err()
        );
    }
}

#[test]
fn a_prefix_is_read_whatever_follows_it() {
    for bytes in [sample(), sample_with_opinions()] {
        let partition = [bytes.as_slice(), &[0xFF; 99]].concat();
        assert_eq!(Blob::parse_prefix(&partition).unwrap().size(), bytes.len());
        assert!(Blob::parse_prefix(&bytes[..bytes.len() - 1]).is_err());
    }
}

#[test]
fn every_part_reads_back_from_any_address() {
    let shifted = [&[0], sample().as_slice()].concat();
    let blob = Blob::parse(&shifted[1..]).unwrap();
    with_metadata(|metadata| assert_eq!(blob.metadata(), &metadata));
    assert_eq!(blob.supertags().get(1), Some("S\\NP"));
    for tensor in ODD.tensors() {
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
    let shape = |name: &str| {
        let tensor = ODD.tensors().find(|tensor| tensor.to_string() == name);
        tensor.map(|tensor| tensor.shape(&ODD))
    };
    assert_eq!(ODD.tensors().count(), 6 + 3 * 15 + 9);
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
    let mut other_layout = bytes;
    other_layout[PREAMBLE_BYTES] = 9;
    Preamble::seal(&mut other_layout, 1);
    assert_eq!(refusal(&other_layout), Error::Layout(9));
}

#[test]
#[cfg_attr(miri, ignore = "too slow")]
fn a_change_to_any_byte_is_refused() {
    for mut bytes in [sample(), sample_with_opinions()] {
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
    for (bytes, version) in [(sample(), 1), (sample_with_opinions(), 2)] {
        let mut refused = 0;
        for at in PREAMBLE_BYTES..bytes.len() {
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
    with_metadata(|metadata| {
        let size = |dimensions| {
            Metadata {
                dimensions,
                ..metadata
            }
            .blob_size()
        };
        let message = size(Dimensions { window: 513, ..ODD })
            .unwrap_err()
            .to_string();
        assert_eq!(
            message,
            "the model's window is 513, outside the limits of 4 to 512"
        );
        assert!(size(Dimensions { heads: 4, ..ODD }).is_err());
        assert!(
            size(Dimensions {
                vocabulary: 4,
                ..ODD
            })
            .is_err()
        );
        assert!(
            size(Dimensions {
                supertags: 1,
                ..ODD
            })
            .is_err()
        );

        let mut out = sample();
        let (needed, found) = (out.len(), 10);
        assert_eq!(
            metadata.write(&mut out[..found], values),
            Err(Error::BufferTooSmall { needed, found })
        );
        assert!(
            metadata
                .write(&mut out, |tensor| values(tensor).skip(1))
                .is_err()
        );
        assert!(
            metadata
                .write(&mut out, |tensor| values(tensor).chain([0.0]))
                .is_err()
        );
    });
}
