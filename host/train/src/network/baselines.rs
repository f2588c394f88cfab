//! The two systems that Tian et al. give syntax as an input: Concat and the dependency GAT.

use super::batch::{Batch, shut_out};
use super::layer::Layer;
use super::parameters::{Parameters, zeros};
use tch::{Kind, Tensor};

/// The paper gives Concat two layers, and does not size the GAT.
const LAYERS: usize = 2;
const HEADS: i64 = 4;

/// As in Veličković et al. (2018).
const LEAK: f64 = 0.2;

pub fn add_concat(parameters: &mut Parameters, head_width: i64, supertags: i64) {
    parameters.add(
        "head.supertags",
        &(zeros(&[supertags, head_width]).randn_like() * 0.1),
    );
    let width = 2 * head_width;
    for layer in 0..LAYERS {
        for (name, outputs) in [
            ("qkv", 3 * width),
            ("out", width),
            ("up", width),
            ("down", width),
        ] {
            parameters.add_linear(&format!("head.layer.{layer}.{name}"), outputs, width, true);
        }
        for norm in ["attention_norm", "output_norm"] {
            parameters.add(
                format!("head.layer.{layer}.{norm}.weight"),
                &(zeros(&[width]) + 1.0),
            );
            parameters.add(format!("head.layer.{layer}.{norm}.bias"), &zeros(&[width]));
        }
    }
}

/// Each word's vector and its supertag's embedding, through a small transformer.
pub fn concat(parameters: &Parameters, e: &Tensor, batch: &Batch, dropout: f64) -> Tensor {
    let x = Tensor::cat(
        &[
            e,
            &parameters.rows("head.supertags", &batch.supertags.clamp_min(0)),
        ],
        -1,
    );
    let layer = Layer {
        heads: HEADS,
        epsilon: 1e-5,
        activation: |x| x.relu(),
        dropout,
    };
    let bias = shut_out(&batch.words).unsqueeze(1);
    (0..LAYERS).fold(x, |x, index| {
        layer.forward(parameters, &format!("head.layer.{index}"), &x, Some(&bias))
    })
}

pub fn add_gat(parameters: &mut Parameters, head_width: i64) {
    for layer in 0..LAYERS {
        parameters.add_linear(
            &format!("head.gat.{layer}.value"),
            head_width,
            head_width,
            false,
        );
        parameters.add_linear(
            &format!("head.gat.{layer}.score"),
            2 * HEADS,
            head_width,
            false,
        );
    }
}

/// Each word's vector, beside what graph attention gathers from itself, its head and its dependents.
pub fn gat(parameters: &Parameters, e: &Tensor, batch: &Batch) -> Tensor {
    let words = e.size()[1];
    let places = Tensor::arange(words, (Kind::Int64, e.device()));
    let to_head = batch.supertags.unsqueeze(2).eq_tensor(&places);
    let linked = to_head
        .logical_or(&to_head.transpose(1, 2))
        .logical_or(&places.unsqueeze(1).eq_tensor(&places));
    let bias = shut_out(&linked.to_kind(e.kind()));

    let gathered = (0..LAYERS).fold(e.shallow_clone(), |x, layer| {
        let project = |name: &str| {
            let projected = parameters.linear(&format!("head.gat.{layer}.{name}"), &x);
            projected.unflatten(2, [HEADS, -1]).transpose(1, 2)
        };
        let ends = project("score");
        let scores = ends.narrow(3, 0, 1) + ends.narrow(3, 1, 1).transpose(2, 3);
        let weights = (scores.maximum(&(&scores * LEAK)) + &bias).softmax(-1, None);
        weights
            .matmul(&project("value"))
            .transpose(1, 2)
            .flatten(2, 3)
            .elu()
    });
    Tensor::cat(&[e, &gathered], -1)
}
