//! Opinions from random weights, which mark spans of every kind everywhere.

use fastrand::Rng;
use tagtone_core::blob::{Dimensions, Tensor};
use tagtone_core::text::Rules;
use tagtone_core::{Blob, Input, Kernel, Network, Opinion, Options};
use tagtone_tests::{TOY, TOY_TOPICS, random_blob, random_opinion_blob, random_text};

use crate::{for_each_network, read, read_one};

#[track_caller]
fn assert_sound(text: &str, opinions: &[Opinion]) {
    let words: Vec<_> = Rules::V2.words(text).collect();
    for opinion in opinions {
        let aspect = opinion.aspect.map(|aspect| aspect.range());
        for span in aspect.iter().chain([&opinion.range()]) {
            assert!(
                words.iter().any(|word| word.start == span.start),
                "{text:?}"
            );
            assert!(words.iter().any(|word| word.end == span.end), "{text:?}");
            let term = &text[span.clone()];
            assert_eq!(
                term,
                term.trim_matches([',', '.', '!', '-', '’']),
                "{text:?}"
            );
        }
        assert!(
            aspect.is_none_or(|aspect| aspect.end <= opinion.start || opinion.end <= aspect.start)
        );
        assert!((0.0..=1.0).contains(&opinion.confidence) && opinion.topic < TOY_TOPICS.len());
    }
    for [earlier, later] in opinions.array_windows() {
        match earlier.range() == later.range() {
            true => assert!(earlier.aspect.unwrap().end <= later.aspect.unwrap().start),
            false => assert!(earlier.end <= later.start, "{text:?}"),
        }
    }
}

#[test]
fn opinions_come_once_and_in_order_in_any_window() {
    let rng = &mut Rng::with_seed(1);
    for window in [4, 5, 17, 24, 512] {
        let long = "the great wi-fi didn’t pizza, but rude staff ".repeat(100);
        let mut last_end = 0;
        for seed in 1..4 {
            let bytes = random_opinion_blob(Dimensions { window, ..TOY }, seed);
            let network = Network::in_place(Blob::parse(&bytes).unwrap(), Kernel::best());
            let found = read_one(&network, &long).opinions;
            assert_sound(&long, &found);
            last_end = found.last().map_or(0, |opinion| opinion.end).max(last_end);
            for text in (0..20).map(|index| random_text(rng, 4 * index)) {
                assert_sound(&text, &read_one(&network, &text).opinions);
            }
        }
        assert!(last_end > long.len() * 9 / 10, "{window}");
    }
}

#[test]
fn the_opinion_head_leaves_the_aspect_head_alone() {
    let text = "the pizza is great, but the staff is rude";
    let [without, with] = [random_blob(TOY, 1), random_opinion_blob(TOY, 1)].map(|bytes| {
        read_one(
            &Network::in_place(Blob::parse(&bytes).unwrap(), Kernel::best()),
            text,
        )
    });
    assert_eq!(without.words, with.words);
    assert!(without.opinions.is_empty() && !with.opinions.is_empty());
}

#[test]
fn odd_shapes_and_weights_that_are_not_numbers_give_sound_opinions() {
    let rng = &mut Rng::with_seed(2);
    for _ in 0..30 {
        let dimensions = Dimensions {
            width: 3 * rng.usize(1..30),
            feed_forward: rng.usize(1..90),
            head_width: rng.usize(1..200),
            window: rng.usize(4..40),
            ..TOY
        };
        let sound = random_opinion_blob(dimensions, 1);
        let wild = [f32::NAN, f32::INFINITY, -6e4, 0.0][rng.usize(..4)];
        let mut bytes = sound.clone();
        let values = |tensor: Tensor| vec![wild; tensor.shape(&dimensions).count()];
        Blob::parse(&sound)
            .unwrap()
            .contents()
            .write(&mut bytes, values)
            .unwrap();

        let text = random_text(rng, 20);
        for bytes in [sound, bytes] {
            for_each_network(&bytes, |network| {
                let options = Options::default()
                    .explain(rng.bool())
                    .low_memory(rng.bool());
                assert_sound(
                    &text,
                    &read(network, options, &[Input::Text(&text)])[0].opinions,
                );
            });
        }
    }
}
