//! `tagtone-core` as a caller sees it.

mod allocation;
mod analyzer;
mod int8_blob;
mod opinions;
mod reference;
mod serial;
mod stored_blob;
mod themes;
mod tokenizer;

use std::ops::Range;

use tagtone_core::{Analyzer, Aspect, Blob, Event, Input, Kernel, Network, Opinion, Options};

/// All that an analyzer reports of one input.
#[derive(Clone, Debug, Default, PartialEq)]
struct Answer {
    words: Vec<(Range<usize>, [f32; 7])>,
    aspects: Vec<Aspect>,
    opinions: Vec<Opinion>,
    themes: Vec<Vec<f32>>,
}

fn read(network: &Network<'_>, options: Options, inputs: &[Input<'_>]) -> Vec<Answer> {
    // Scratch may hold anything, and these bytes are NaN.
    let mut scratch = vec![0xFF; Analyzer::scratch_size(network, options) + 1];
    let mut analyzer = Analyzer::new(network, options, &mut scratch[1..]).unwrap();
    let mut answers = vec![Answer::default(); inputs.len()];
    analyzer.read(inputs.iter().copied(), |index, event| match event {
        Event::Word(word) => answers[index].words.push((word.range(), *word.logits())),
        Event::Aspect(aspect) => answers[index].aspects.push(aspect),
        Event::Opinion(opinion) => answers[index].opinions.push(opinion),
        Event::Theme(theme) => answers[index].themes.push(theme.to_vec()),
        _ => unreachable!(),
    });
    answers
}

fn read_one(network: &Network<'_>, text: &str) -> Answer {
    read(network, Options::default(), &[Input::Text(text)]).remove(0)
}

/// Every kernel that this CPU has, in both precisions.
fn for_each_network(bytes: &[u8], mut test: impl FnMut(&Network<'_>)) {
    let blob = Blob::parse(bytes).unwrap();
    Kernel::request_amx();
    for kernel in Kernel::available() {
        test(&Network::in_place(blob.clone(), kernel));
        let mut packed = vec![0xFF; Network::int8_size(&blob)];
        test(&Network::int8(blob.clone(), kernel, &mut packed).unwrap());
    }
}

/// The largest difference between two answers' logits.
fn distance(left: &Answer, right: &Answer) -> f32 {
    assert_eq!(left.words.len(), right.words.len());
    let [left, right] = [left, right].map(|answer| answer.words.iter().flat_map(|word| word.1));
    let differences = left.zip(right).map(|(left, right)| (left - right).abs());
    differences.max_by(f32::total_cmp).unwrap()
}
