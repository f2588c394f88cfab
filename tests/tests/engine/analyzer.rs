use fastrand::Rng;
use tagtone_core::blob::Dimensions;
use tagtone_core::text::Rules;
use tagtone_core::{Analyzer, Blob, Error, Event, Input, Kernel, Network, Options};
use tagtone_tests::{TOY, random_blob, random_opinion_blob, random_text};

use crate::{Answer, distance, for_each_network, read, read_one};

/// Wide enough for the widest register tiles, with something left over.
const WIDE: Dimensions = Dimensions {
    rank: 32,
    width: 96,
    feed_forward: 160,
    head_width: 64,
    window: 40,
    ..TOY
};

#[test]
fn an_answer_depends_on_neither_its_neighbours_nor_the_options() {
    let rng = &mut Rng::with_seed(2);
    let texts: Vec<_> = (0..24)
        .map(|index| random_text(rng, index * 7 % 30))
        .collect();
    let inputs: Vec<_> = texts.iter().map(|text| Input::Text(text)).collect();
    let plain = Options::default();
    for bytes in [
        random_blob(TOY, 1),
        random_opinion_blob(TOY, 1),
        random_opinion_blob(WIDE, 1),
    ] {
        for_each_network(&bytes, |network| {
            let alone: Vec<_> = texts.iter().map(|text| read_one(network, text)).collect();
            assert!(alone.iter().any(|answer| !answer.aspects.is_empty()));
            for options in [plain, plain.explain(true), plain.low_memory(true)] {
                let together = read(network, options, &inputs);
                assert!(together == alone, "{network:?} {options:?}");
            }
        });
    }
}

#[test]
fn kernels_and_precisions_agree() {
    let text = random_text(&mut Rng::with_seed(3), 60);
    for dimensions in [TOY, WIDE] {
        let bytes = random_blob(dimensions, 2);
        let blob = Blob::parse(&bytes).unwrap();
        let reference = read_one(&Network::in_place(blob.clone(), Kernel::PORTABLE), &text);
        let mut packed = vec![0; Network::int8_size(&blob)];
        for kernel in Kernel::available() {
            let f16 = read_one(&Network::in_place(blob.clone(), kernel), &text);
            assert!(distance(&f16, &reference) < 1e-3, "{kernel:?}");
            let int8 = Network::int8(blob.clone(), kernel, &mut packed).unwrap();
            let error = distance(&read_one(&int8, &text), &reference);
            assert!(error > 0.0 && error < 1.0, "{kernel:?}: {error}");
        }
    }
}

#[track_caller]
fn assert_covers(text: &str, answer: &Answer) {
    let ranges = || answer.words.iter().map(|word| word.0.clone());
    assert!(ranges().eq(Rules::V2.words(text)), "{text:?}");
    assert!(
        answer
            .words
            .iter()
            .flat_map(|word| word.1)
            .all(f32::is_finite)
    );
    let mut end = 0;
    for aspect in &answer.aspects {
        assert!(end <= aspect.start && aspect.start < aspect.end);
        assert!(ranges().any(|word| word.start == aspect.start));
        assert!(ranges().any(|word| word.end == aspect.end));
        assert!((0.0..=1.0).contains(&aspect.confidence));
        end = aspect.end;
    }
}

#[test]
fn every_word_of_any_text_is_answered_once_in_any_window() {
    let rng = &mut Rng::with_seed(4);
    for window in [4, 5, 17, 24, 512] {
        let bytes = random_blob(Dimensions { window, ..TOY }, 3);
        let network = Network::in_place(Blob::parse(&bytes).unwrap(), Kernel::best());
        let one_sentence = "the great unspellablylongwordofmanypieces pizza, ".repeat(300);
        let any_characters = (0..400).map(|_| rng.char(..'\u{3000}')).collect();
        let awkward = (0..40).map(|index| random_text(rng, 2 * index) + "\r\n");
        for text in awkward.chain([one_sentence, any_characters]) {
            assert_covers(&text, &read_one(&network, &text));
        }
    }
}

#[test]
fn a_word_at_a_seam_is_read_with_context_from_both_sides() {
    let bytes = random_blob(TOY, 4);
    let network = Network::in_place(Blob::parse(&bytes).unwrap(), Kernel::best());
    let plain = ["pizza"; 80];
    let before = read_one(&network, &plain.join(" "));
    for at in 1..plain.len() - 1 {
        let mut changed = plain;
        changed[at] = "staff";
        let after = read_one(&network, &changed.join(" "));
        for neighbour in [at - 1, at + 1] {
            assert_ne!(before.words[neighbour], after.words[neighbour], "{at}");
        }
    }
}

#[test]
fn blank_text_has_no_words_and_no_aspects() {
    for_each_network(&random_blob(TOY, 1), |network| {
        for text in ["", " \r\n\t", "\u{FEFF}\u{200B}"] {
            assert_eq!(read_one(network, text), Answer::default());
        }
    });
}

#[test]
fn given_words_get_one_answer_each() {
    let text = " The wi-fi did n't  work . Café \u{200B} ".repeat(9);
    for_each_network(&random_blob(TOY, 1), |network| {
        let answer = &read(network, Options::default(), &[Input::Words(&text)])[0];
        let found = answer.words.iter().map(|word| &text[word.0.clone()]);
        assert!(found.eq(text.split_whitespace()));
    });
}

#[test]
fn explanations_are_shares_of_one() {
    let text = random_text(&mut Rng::with_seed(5), 80);
    for_each_network(&random_blob(TOY, 1), |network| {
        let options = Options::default().explain(true);
        let mut scratch = vec![0; Analyzer::scratch_size(network, options)];
        let mut analyzer = Analyzer::new(network, options, &mut scratch).unwrap();
        let mut explained = 0;
        analyzer.read([Input::Text(&text)], |_, event| {
            let Event::Word(word) = event else { return };
            let why = word.explanation().unwrap();
            let total: f32 = why.attention().map(|paid| paid.weight).sum();
            assert!((total - 1.0).abs() < 1e-4, "{total}");
            assert!(why.attention().any(|paid| paid.range == word.range()));
            assert!((0.0..=1.0).contains(&why.gate()));
            let logits = why.supertag_logits();
            assert!(logits.iter().all(|&logit| logit <= logits[why.supertag()]));
            explained += 1;
        });
        assert_eq!(explained, Rules::V2.words(&text).count());
    });
}

#[test]
fn a_short_buffer_is_refused_with_the_size_that_it_needs() {
    let bytes = random_blob(TOY, 1);
    let blob = Blob::parse(&bytes).unwrap();
    let refusal = |needed: usize| Error::BufferTooSmall {
        needed,
        found: needed - 1,
    };

    let needed = Network::int8_size(&blob);
    let error = Network::int8(blob.clone(), Kernel::best(), &mut vec![0; needed - 1]).unwrap_err();
    assert_eq!(error, refusal(needed));

    let (network, options) = (Network::in_place(blob, Kernel::best()), Options::default());
    let needed = Analyzer::scratch_size(&network, options);
    let error = Analyzer::new(&network, options, &mut vec![0; needed - 1]).unwrap_err();
    assert_eq!(error, refusal(needed));
    assert!(Analyzer::scratch_size(&network, options.low_memory(true)) < needed / 3);
}

#[test]
fn odd_shapes_and_weights_that_are_not_numbers_do_not_panic() {
    let rng = &mut Rng::with_seed(6);
    for _ in 0..30 {
        let heads = rng.usize(1..4);
        let dimensions = Dimensions {
            rank: rng.usize(1..70),
            width: heads * rng.usize(1..30),
            layers: rng.usize(1..3),
            heads,
            feed_forward: rng.usize(1..90),
            head_width: rng.usize(1..90),
            window: rng.usize(4..40),
            supertags: rng.usize(..4),
            ..TOY
        };
        let sound = random_blob(dimensions, 1);
        let wild = [f32::NAN, f32::INFINITY, -6e4, 0.0][rng.usize(..4)];
        let mut bytes = sound.clone();
        let contents = *Blob::parse(&sound).unwrap().contents();
        let values =
            |tensor: tagtone_core::blob::Tensor| vec![wild; tensor.shape(&dimensions).count()];
        contents.write(&mut bytes, values).unwrap();

        let text = random_text(rng, 20);
        for_each_network(&sound, |network| {
            assert_covers(&text, &read_one(network, &text))
        });
        for_each_network(&bytes, |network| {
            let options = Options::default().explain(true).low_memory(rng.bool());
            let answer = &read(network, options, &[Input::Text(&text)])[0];
            assert_eq!(answer.words.len(), Rules::V2.words(&text).count());
        });
    }
}
