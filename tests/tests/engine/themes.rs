//! Theme vectors, of opinions and of phrases.

use std::ops::Range;

use fastrand::Rng;
use tagtone_core::blob::{Dimensions, Tensor};
use tagtone_core::text::Rules;
use tagtone_core::{Analyzer, Blob, Input, Kernel, Network, Options};
use tagtone_tests::{TOY, TOY_THEMES, random_opinion_blob, random_text, random_theme_blob};

use crate::int8_blob::pack;
use crate::reference::Reference;
use crate::{for_each_network, read};

const SENTENCES: [&str; 3] = [
    "the pizza is great but the staff is rude",
    "Screen great, BATTERY failing",
    "rude cafe staff but great wifi",
];

fn with_themes() -> Options {
    Options::default().themes(true)
}

pub fn phrase_themes(network: &Network<'_>, options: Options, phrases: &[&str]) -> Vec<Vec<f32>> {
    let mut scratch = vec![0xFF; Analyzer::scratch_size(network, options)];
    let mut analyzer = Analyzer::new(network, options, &mut scratch).unwrap();
    let mut themes = Vec::new();
    analyzer.phrase_themes(phrases.iter().copied(), |index, theme| {
        assert_eq!(index, themes.len());
        themes.push(theme.to_vec());
    });
    themes
}

#[test]
fn vectors_match_a_plain_computation_in_every_precision() {
    let mut with_and_without_aspect = [0; 2];
    for (seed, width) in [(1, 18), (2, 18), (3, 48), (4, 96)] {
        let bytes = random_theme_blob(Dimensions { width, ..TOY }, seed);
        let reference = Reference::new(&bytes);
        let mut check = |network: &Network<'_>, tolerance: f64| {
            let assert_near = |found: &[f32], expected: Vec<f64>| {
                assert_eq!(found.len(), TOY_THEMES.width);
                let gaps = found
                    .iter()
                    .zip(expected)
                    .map(|(&found, expected)| (f64::from(found) - expected).abs());
                let gap = gaps.max_by(f64::total_cmp).unwrap();
                assert!(gap < tolerance, "{gap} in {network:?}");
            };
            let answers = read(network, with_themes(), &SENTENCES.map(Input::Text));
            let phrases = phrase_themes(network, with_themes(), &SENTENCES);
            for (index, text) in SENTENCES.into_iter().enumerate() {
                let (words, answer) = (Vec::from_iter(Rules::V2.words(text)), &answers[index]);
                let h = reference.encode(words.iter().map(|word| &text[word.clone()]));
                let of = |bytes: Range<usize>| {
                    let first = words.iter().position(|word| word.start == bytes.start);
                    let last = words.iter().position(|word| word.end == bytes.end);
                    &h[first.unwrap()..=last.unwrap()]
                };
                assert_near(&phrases[index], reference.theme(&[(1.0, &h), (0.4, &h)]));
                assert_eq!(answer.opinions.len(), answer.themes.len());
                for (opinion, theme) in answer.opinions.iter().zip(&answer.themes) {
                    let own = of(opinion.range());
                    let parts = match opinion.aspect {
                        Some(aspect) => vec![(0.5, own), (0.5, of(aspect.range())), (0.4, &h)],
                        None => vec![(1.0, own), (0.4, &h)],
                    };
                    assert_near(theme, reference.theme(&parts));
                    with_and_without_aspect[usize::from(opinion.aspect.is_none())] += 1;
                }
            }
        };
        let (blob, packed) = (Blob::parse(&bytes).unwrap(), pack(&bytes));
        for kernel in Kernel::available() {
            check(&Network::in_place(blob.clone(), kernel), 1e-4);
        }
        for_each_network(&bytes, |network| check(network, 0.04));
        for_each_network(&packed, |network| check(network, 0.04));
    }
    assert!(!with_and_without_aspect.contains(&0));
}

#[test]
fn a_vector_is_the_same_whatever_is_analysed_with_it() {
    let rng = &mut Rng::with_seed(1);
    let texts = Vec::from_iter((0..40).map(|index| random_text(rng, index % 5 * index % 23)));
    let texts = Vec::from_iter(texts.iter().map(String::as_str));
    let inputs = Vec::from_iter(
        texts
            .iter()
            .flat_map(|text| [Input::Text(text), Input::Words(text)]),
    );
    for_each_network(&random_theme_blob(TOY, 1), |network| {
        let narrow = with_themes().low_memory(true);
        let together = read(network, with_themes(), &inputs);
        assert!(together.iter().any(|answer| answer.themes.len() > 1));
        for (&input, answer) in inputs.iter().zip(&together) {
            assert_eq!(&read(network, narrow, &[input])[0], answer);
            for theme in &answer.themes {
                assert!((theme.iter().map(|value| value * value).sum::<f32>() - 1.0).abs() < 1e-5);
            }
        }
        let alone = texts
            .iter()
            .flat_map(|text| phrase_themes(network, narrow, &[text]));
        assert_eq!(
            Vec::from_iter(alone),
            phrase_themes(network, with_themes(), &texts)
        );
    });
}

#[test]
fn themes_change_no_answer_and_take_no_scratch_unless_asked_for() {
    let [without, with] = [random_opinion_blob(TOY, 1), random_theme_blob(TOY, 1)];
    let [without, with] = [&without, &with]
        .map(|bytes| Network::in_place(Blob::parse(bytes).unwrap(), Kernel::best()));
    let inputs = SENTENCES.map(Input::Text);
    let plain = read(&without, Options::default(), &inputs);
    for (network, options) in [(&with, Options::default()), (&without, with_themes())] {
        assert_eq!(
            Analyzer::scratch_size(network, options),
            Analyzer::scratch_size(&without, Options::default())
        );
        assert_eq!(read(network, options, &inputs), plain);
        assert!(phrase_themes(network, options, &SENTENCES).is_empty());
    }
    let mut asked = read(&with, with_themes(), &inputs);
    asked.iter_mut().for_each(|answer| answer.themes.clear());
    assert_eq!(asked, plain);
}

#[test]
fn a_phrase_is_one_sequence_of_at_most_a_window_and_no_words_give_zeros() {
    let bytes = random_theme_blob(TOY, 1);
    let network = Network::in_place(Blob::parse(&bytes).unwrap(), Kernel::best());
    let full = "rude staff . The ".repeat(TOY.window / 4);
    let phrases = [
        "",
        &full,
        " \u{200B}",
        &format!("{full} pizza is great"),
        "rude staff .",
    ];
    let themes = phrase_themes(&network, with_themes(), &phrases);
    assert_eq!([&themes[0], &themes[2]], [&[0.0; TOY_THEMES.width]; 2]);
    assert!(themes[1] == themes[3] && themes[1] != themes[4]);
}

#[test]
fn weights_that_are_not_numbers_give_zeros() {
    let sound = random_theme_blob(TOY, 1);
    let mut bytes = sound.clone();
    let values = |tensor: Tensor| vec![f32::NAN; tensor.shape(&TOY).count()];
    Blob::parse(&sound)
        .unwrap()
        .contents()
        .write(&mut bytes, values)
        .unwrap();
    let network = Network::in_place(Blob::parse(&bytes).unwrap(), Kernel::best());
    assert_eq!(
        phrase_themes(&network, with_themes(), &["rude"]),
        [[0.0; TOY_THEMES.width]]
    );
}
