//! The paper's systems differ as it says that they do.

use super::encoders::quick_with_head;
use crate::data::sentence::{Sentence, Supertag};
use crate::hardware::Hardware;
use crate::network::batch::{Batch, Example};
use crate::network::head::{self, Dropout, Output};
use crate::network::systems::{Head, System};
use crate::network::tuned::Tuned;
use clap::ValueEnum;
use tch::Tensor;

const CHAIN: [u16; 6] = [0, 0, 1, 2, 3, 4];

/// The answer for a sentence with these supertags or heads, perhaps padded beside a longer one.
fn run(model: &Tuned, tags: [u16; 6], is_padded: bool) -> Output {
    let sentence = Sentence {
        supertags: tags.map(Supertag::Known).into(),
        ..Sentence::new("The soup was great and lovely")
    };
    let examples = Example::all(model, [&sentence, &Sentence::new(&"tea ".repeat(9))], None);
    let batch = Vec::from_iter(examples.iter().take(1 + usize::from(is_padded)));
    head::forward(model, &Batch::new(&batch, Hardware::EXACT), Dropout::NONE)
}

fn is_same(left: &Output, right: &Output, word: i64) -> bool {
    let [left, right] = [left, right].map(|output| output.label_logits.get(0).get(word));
    left.allclose(&right, 0.0, 1e-5, false)
}

#[test]
fn only_concat_and_gat_read_syntax_and_none_reads_padding() {
    for &system in System::value_variants() {
        let model = quick_with_head("bert", Head::Labels(system));
        let plain = run(&model, CHAIN, false);
        assert!(
            (0..6).all(|word| is_same(&plain, &run(&model, CHAIN, true), word)),
            "{system:?}"
        );
        let reads_syntax = !is_same(&plain, &run(&model, [5; 6], false), 0);
        assert_eq!(
            reads_syntax,
            matches!(system, System::Concat | System::Gat),
            "{system:?}"
        );
    }
}

#[test]
fn gat_reaches_two_arcs_and_no_further() {
    let model = quick_with_head("bert", Head::Labels(System::Gat));
    let [whole, cut] = [CHAIN, [0, 0, 1, 2, 3, 5]].map(|heads| run(&model, heads, false));
    assert!(is_same(&whole, &cut, 2) && !is_same(&whole, &cut, 3));
}

#[test]
fn without_attention_every_word_weighs_the_same() {
    for (system, is_even) in [(System::NoAttention, true), (System::Full, false)] {
        let attention = run(&quick_with_head("bert", Head::Labels(system)), CHAIN, false)
            .attention
            .unwrap();
        assert_eq!(
            attention.allclose(&Tensor::from(1.0_f32 / 6.0), 0.0, 1e-6, false),
            is_even
        );
    }
}

#[test]
fn the_released_attention_is_scaled_and_reads_only_the_supertags_vectors() {
    let model = quick_with_head("bert", Head::Labels(System::Released));
    let output = run(&model, CHAIN, false);
    let s = output.supertag_vectors.unwrap().get(0);
    let projections = model.parameters.stored("head.key_value.weight").chunk(2, 0);
    let [keys, values] = [0, 1].map(|half| s.matmul(&projections[half].tr()));
    let expected = (keys.matmul(&values.tr()) / (s.size()[1] as f64).sqrt()).softmax(-1, None);
    let attention = output.attention.unwrap().get(0);
    assert!(attention.allclose(&expected, 0.0, 1e-6, false));
}

#[test]
fn dropout_in_the_head_zeroes_or_doubles_each_number() {
    let model = quick_with_head("bert", Head::Labels(System::Full));
    let examples = Example::all(&model, [&Sentence::new("The soup was great")], None);
    let batch = Batch::new(&[&examples[0]], Hardware::EXACT);
    let _generator = super::own_generator();
    let [whole, thinned] = [0.0, 0.5].map(|head| {
        let output = head::forward(&model, &batch, Dropout { layers: 0.0, head });
        output.supertag_vectors.unwrap()
    });
    let doubled = &whole * 2.0 * thinned.ne(0.0);
    assert!(thinned.allclose(&doubled, 0.0, 1e-6, false) && !thinned.equal(&(whole * 2.0)));
}
