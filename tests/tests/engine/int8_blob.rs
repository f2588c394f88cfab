//! The int8 layout, which microcontrollers run in place.

use fastrand::Rng;
use tagtone_core::blob::Dimensions;
use tagtone_core::{Analyzer, Blob, Event, Input, Kernel, Network, Options};
use tagtone_tests::{TOY, random_blob, random_opinion_blob, random_text};

use crate::{distance, read, read_one};

/// Heads that straddle lines, and heads of whole lines.
const SHAPES: [Dimensions; 2] = [
    TOY,
    Dimensions {
        rank: 48,
        width: 64,
        heads: 2,
        head_width: 32,
        ..TOY
    },
];

pub fn pack(bytes: &[u8]) -> Vec<u8> {
    let blob = Blob::parse(bytes).unwrap();
    let mut packed = vec![0xFF; blob.packed_size()];
    assert_eq!(blob.pack(&mut packed), Ok(packed.len()));
    packed
}

fn in_place(bytes: &[u8]) -> Network<'_> {
    Network::in_place(Blob::parse(bytes).unwrap(), Kernel::best())
}

#[test]
fn a_packed_blob_answers_as_int8_packed_at_load_does() {
    let rng = &mut Rng::with_seed(1);
    // Packed at load, heads of 32 would attend in sixteen bits.
    let whole_lines = Dimensions {
        heads: 4,
        head_width: 48,
        ..SHAPES[1]
    };
    for dimensions in [TOY, whole_lines] {
        let bytes = random_blob(dimensions, 3);
        let (blob, packed) = (Blob::parse(&bytes).unwrap(), pack(&bytes));
        let mut weights = vec![0; Network::int8_size(&blob)];
        let at_load = Network::int8(blob, Kernel::PORTABLE, &mut weights).unwrap();
        let mut distances: Vec<f32> = (1..=21)
            .map(|length| format!("pizza {}", random_text(rng, length)))
            .map(|text| {
                distance(
                    &read_one(&in_place(&packed), &text),
                    &read_one(&at_load, &text),
                )
            })
            .collect();
        distances.sort_by(f32::total_cmp);
        // Now and then a last bit tips one activation to the next int8 step.
        assert!(distances[10] < 1e-4 && distances[20] < 1.0, "{distances:?}");
    }
}

#[test]
fn a_packed_blob_loads_into_every_kernel_and_answers_as_its_source() {
    let text = format!("pizza {}", random_text(&mut Rng::with_seed(5), 30));
    for dimensions in SHAPES {
        let bytes = random_opinion_blob(dimensions, 3);
        for kernel in Kernel::available() {
            let [source, packed] = [&bytes, &pack(&bytes)].map(|bytes| {
                let blob = Blob::parse(bytes).unwrap();
                let mut weights = vec![0xFF; Network::int8_size(&blob)];
                let network = Network::int8(blob, kernel, &mut weights).unwrap();
                assert_eq!(network.kernel(), kernel);
                read_one(&network, &text)
            });
            assert!(distance(&source, &packed) < 1e-3, "{kernel:?}");
        }
    }
}

#[test]
fn neither_its_address_nor_the_options_change_an_answer() {
    let rng = &mut Rng::with_seed(2);
    let texts: Vec<_> = (0..12).map(|index| random_text(rng, 5 * index)).collect();
    let inputs: Vec<_> = texts.iter().map(|text| Input::Text(text)).collect();
    for dimensions in SHAPES {
        let packed = pack(&random_opinion_blob(dimensions, 4));
        let shifted = [&[0][..], &packed].concat();
        let alone: Vec<_> = texts
            .iter()
            .map(|text| read_one(&in_place(&packed), text))
            .collect();
        for options in [
            Options::default().explain(true),
            Options::default().low_memory(true),
        ] {
            assert!(
                read(&in_place(&shifted[1..]), options, &inputs) == alone,
                "{options:?}"
            );
        }
    }
}

#[test]
fn it_explains_as_fp16_does() {
    let explained = |bytes: &[u8]| {
        let (network, options) = (in_place(bytes), Options::default().explain(true));
        let mut scratch = vec![0; Analyzer::scratch_size(&network, options)];
        let mut numbers = Vec::new();
        let mut analyzer = Analyzer::new(&network, options, &mut scratch).unwrap();
        analyzer.read([Input::Text("The pizza is great")], |_, event| {
            if let Event::Word(word) = event {
                let explanation = word.explanation().unwrap();
                numbers.extend(explanation.attention().map(|attention| attention.weight));
                numbers.extend(explanation.supertag_logits());
            }
        });
        numbers
    };
    let bytes = random_blob(TOY, 1);
    let (found, expected) = (explained(&pack(&bytes)), explained(&bytes));
    assert_eq!(found.len(), 4 * (4 + 3));
    assert!(
        found
            .iter()
            .zip(&expected)
            .all(|(a, b)| (a - b).abs() < 0.15),
        "{found:?} {expected:?}"
    );
}
