//! The head of Tian et al.: a supertag decoder, attention over the supertags, and a gate.

use super::Model;
use super::batch::{Batch, shut_out};
use super::parameters::{Parameters, random_matrix, zeros};
use tagtone_core::decode::LABELS;
use tch::{Kind, Tensor};

/// The starting logit of O, which most words are.
const OUTSIDE_PRIOR: f64 = 3.0;

pub struct Output {
    /// `[sentences, words, labels]`, in f32.
    pub label_logits: Tensor,
    /// The paper's `s`: `[sentences, words, head_width]`.
    pub supertag_vectors: Tensor,
}

pub fn add(parameters: &mut Parameters, width: i64, head_width: i64, supertags: i64) {
    for (name, outputs, inputs) in [
        ("split", 2 * head_width, width),
        ("key_value", 2 * head_width, head_width),
        ("gate", head_width, 2 * head_width),
        ("label", LABELS.len() as i64, 2 * head_width),
        ("supertag", supertags, head_width),
    ] {
        parameters.add(
            format!("head.{name}.weight"),
            &random_matrix(outputs, inputs),
        );
        let bias = zeros(&[outputs]);
        if name == "label" {
            let _ = bias.get(0).fill_(OUTSIDE_PRIOR);
        }
        if name != "key_value" {
            parameters.add(format!("head.{name}.bias"), &bias);
        }
    }
}

pub fn forward(model: &dyn Model, batch: &Batch, dropout: f64) -> Output {
    let parameters = model.parameters();
    let pieces = model.encode(batch, dropout).flatten(0, 1);
    let h = pieces
        .index_select(0, &batch.firsts.view(-1))
        .unflatten(0, batch.firsts.size());

    let [e, s] = halves(&parameters.linear("head.split", &h).relu());
    let [keys, values] = halves(&parameters.linear("head.key_value", &s));
    let p = (e.matmul(&keys.transpose(1, 2)) + shut_out(&batch.words)).softmax(-1, None);
    let a = p.matmul(&values);
    let g = parameters
        .linear("head.gate", &Tensor::cat(&[&e, &a], -1))
        .sigmoid();
    let gated = Tensor::cat(&[&g * &e, &a - &g * &a], -1);
    Output {
        label_logits: parameters.linear("head.label", &gated).to_kind(Kind::Float),
        supertag_vectors: s,
    }
}

pub fn supertag_logits(parameters: &Parameters, vectors: &Tensor) -> Tensor {
    parameters
        .linear("head.supertag", vectors)
        .to_kind(Kind::Float)
}

fn halves(x: &Tensor) -> [Tensor; 2] {
    x.chunk(2, -1).try_into().expect("the width is even")
}
