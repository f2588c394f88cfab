//! What stands on the encoder: the head of Tian et al. (a supertag decoder, attention over the
//! supertags, and a gate), any of their other systems, or a dependency parser.

use super::baselines;
use super::batch::{Batch, shut_out};
use super::model::Model;
use super::opinion_head::{self, OUTSIDE_PRIOR};
use super::parameters::Parameters;
use super::systems::{Head, System};
use tagtone_core::decode::LABELS;
use tch::{Kind, Tensor};

/// The shares of numbers that a training step sets to zero.
#[derive(Clone, Copy)]
pub struct Dropout {
    /// After each sublayer of a transformer.
    pub layers: f64,
    /// In the paper's `e` and `s`.
    pub head: f64,
}

impl Dropout {
    pub const NONE: Self = Self {
        layers: 0.0,
        head: 0.0,
    };
}

pub struct Output {
    /// The paper's `h`: `[sentences, words, width]`.
    pub words: Tensor,
    /// `[sentences, words, labels]`, in f32.
    pub label_logits: Tensor,
    /// What [`supertag_logits`] takes, if the head decodes any: the paper's `s`.
    pub supertag_vectors: Option<Tensor>,
    /// The paper's `p`: `[sentences, words, words]`.
    pub attention: Option<Tensor>,
    /// From the opinion head, if the model has one.
    pub opinions: Option<opinion_head::Output>,
    /// As [`Model::encode_with_units`] gives them.
    pub units: Vec<Tensor>,
}

pub fn add(parameters: &mut Parameters, head: Head, width: i64, head_width: i64, supertags: i64) {
    let (single, double) = (head_width, 2 * head_width);
    let Head::Labels(system) = head else {
        return parameters.add_linear("head.split", double, width, true);
    };
    let attends = !matches!(system, System::Base | System::Concat | System::Gat);
    parameters.add_linear(
        "head.split",
        if attends { double } else { single },
        width,
        true,
    );
    if attends {
        parameters.add_linear("head.key_value", double, single, false);
    }
    match system {
        System::Concat => baselines::add_concat(parameters, single, supertags),
        System::Gat => baselines::add_gat(parameters, single),
        System::Base | System::NoGate => {}
        _ => parameters.add_linear("head.gate", single, double, true),
    }
    let joined = if system == System::Base {
        single
    } else {
        double
    };
    parameters.add_linear("head.label", LABELS.len() as i64, joined, true);
    let _ = parameters
        .stored("head.label.bias")
        .detach()
        .get(0)
        .fill_(OUTSIDE_PRIOR);
    if system.decodes_supertags() {
        parameters.add_linear("head.supertag", supertags, single, true);
    }
}

pub fn forward(model: &dyn Model, batch: &Batch, dropout: Dropout) -> Output {
    let parameters = model.parameters();
    let (pieces, units) = model.encode_with_units(batch, dropout.layers);
    let h = pieces
        .flatten(0, 1)
        .index_select(0, &batch.firsts.view(-1))
        .unflatten(0, batch.firsts.size());
    let split = parameters.linear("head.split", &h);
    let Head::Labels(system) = model.head() else {
        return parse(h, &split, batch);
    };
    let split = split.relu().dropout(dropout.head, dropout.head > 0.0);
    let (joined, supertag_vectors, attention) = match system {
        System::Base => (split, None, None),
        System::Concat => (
            baselines::concat(parameters, &split, batch, dropout.layers),
            None,
            None,
        ),
        System::Gat => (baselines::gat(parameters, &split, batch), None, None),
        _ => {
            let [e, s] = halves(&split);
            let (joined, p) = attend_and_gate(parameters, system, &e, &s, batch);
            (joined, system.decodes_supertags().then_some(s), Some(p))
        }
    };
    let label_logits = parameters
        .linear("head.label", &joined)
        .to_kind(Kind::Float);
    Output {
        label_logits,
        supertag_vectors,
        attention,
        opinions: (!model.topics().is_empty()).then(|| opinion_head::forward(parameters, &h)),
        words: h,
        units,
    }
}

/// The paper's `o` and `p`: equations 3 to 8.
fn attend_and_gate(
    parameters: &Parameters,
    system: System,
    e: &Tensor,
    s: &Tensor,
    batch: &Batch,
) -> (Tensor, Tensor) {
    let [keys, values] = halves(&parameters.linear("head.key_value", s));
    let (scores, values) = match system {
        // Its keys meet its values, not `e`. The products are scaled, and `s` itself is summed.
        System::Released => {
            let scale = (s.size()[2] as f64).sqrt().recip();
            (keys.matmul(&values.transpose(1, 2)) * scale, s)
        }
        System::NoAttention => {
            let size = [s.size()[0], s.size()[1], s.size()[1]];
            (s.new_zeros(size, (s.kind(), s.device())), &values)
        }
        _ => (e.matmul(&keys.transpose(1, 2)), &values),
    };
    let p = (scores + shut_out(&batch.words)).softmax(-1, None);
    let a = p.matmul(values);
    let both = Tensor::cat(&[e, &a], -1);
    if system == System::NoGate {
        return (both, p);
    }
    let g = parameters.linear("head.gate", &both).sigmoid();
    (Tensor::cat(&[&g * e, &a - &g * &a], -1), p)
}

/// Each word chooses its head by a dot product. Nothing makes the choices a tree.
fn parse(words: Tensor, split: &Tensor, batch: &Batch) -> Output {
    let [dependents, heads] = halves(split);
    let scale = (heads.size()[2] as f64).sqrt().recip();
    let scores = dependents.matmul(&heads.transpose(1, 2)) * scale + shut_out(&batch.words);
    Output {
        words,
        label_logits: batch.labels.zeros_like(),
        supertag_vectors: Some(scores),
        attention: None,
        opinions: None,
        units: Vec::new(),
    }
}

pub fn supertag_logits(model: &dyn Model, vectors: &Tensor) -> Tensor {
    match model.head() {
        Head::Labels(_) => model
            .parameters()
            .linear("head.supertag", vectors)
            .to_kind(Kind::Float),
        Head::Parser => vectors.to_kind(Kind::Float),
    }
}

fn halves(x: &Tensor) -> [Tensor; 2] {
    x.chunk(2, -1).try_into().expect("the width is even")
}
