//! Makes a student that was cut from an encoder compute what that encoder does, as nearly as it can.
//!
//! It has ReLU for GELU, no start or end token, and perhaps fewer channels and units, so copied weights
//! would start far from what was learned. Each matrix is fitted in turn by least squares, from the
//! student's own inputs to the encoder's outputs, and so makes up for the errors before it.

use super::batch::{Batch, Example};
use super::layer::Layer;
use super::model::Model;
use super::parameters::Parameters;
use super::pretrained::Pretrained;
use super::student::Student;
use crate::hardware::Hardware;
use anyhow::{Context, Result};
use std::collections::BTreeMap;
use tch::{Kind, Tensor};

/// As a share of an input's mean square.
const RIDGE: f64 = 0.003;

/// A tensor for each length of sentence, `[sentences, pieces, columns]`, so that none has padding.
type States = Vec<Tensor>;

fn each(states: &States, change: impl Fn(&Tensor) -> Tensor) -> States {
    states.iter().map(change).collect()
}

fn sums(left: &States, right: &States) -> States {
    left.iter()
        .zip(right)
        .map(|(one, other)| one + other)
        .collect()
}

fn rows(states: &States) -> Tensor {
    Tensor::cat(&each(states, |x| x.flatten(0, 1)), 0)
}

/// The encoder's rows for the pieces that the student has too.
fn inner_rows(states: &States) -> Tensor {
    rows(&each(states, |x| x.narrow(1, 1, x.size()[1] - 2)))
}

/// Gives `layer` the weights that best turn `inputs` into `targets`, and gives what it then makes of them.
fn fit(parameters: &mut Parameters, layer: &str, inputs: &States, targets: &Tensor) -> States {
    let x = rows(inputs);
    let (x_mean, target_mean) = (x.mean_dim(0, true, None), targets.mean_dim(0, false, None));
    let x = x - &x_mean;
    let gram = x.tr().matmul(&x);
    let ridge = Tensor::eye(gram.size()[0], (Kind::Float, x.device()))
        * (gram.diag(0).mean(None) * RIDGE + 1e-6);
    let weights = Tensor::linalg_solve(&(gram + ridge), &x.tr().matmul(targets), true);
    parameters.add(
        format!("{layer}.bias"),
        &(target_mean - x_mean.matmul(&weights).squeeze_dim(0)),
    );
    parameters.add(format!("{layer}.weight"), &weights.tr());
    each(inputs, |x| parameters.linear(layer, x))
}

/// `student` must be on [`Hardware::EXACT`], and `their_ids` are the encoder's for its pieces.
pub fn imitate(
    student: &mut Student,
    source: &Pretrained,
    their_ids: &[i64],
    examples: &[Example],
) -> Result<()> {
    let _guard = tch::no_grad_guard();
    let mut theirs = Parameters::new(Hardware::EXACT);
    source
        .tensors
        .iter()
        .for_each(|(name, tensor)| theirs.add_frozen(name, tensor));
    let [start, end] =
        ["[CLS]", "[SEP]"].map(|piece| source.tokenizer.token_to_id(piece).map(f64::from));
    let (start, end) = start
        .zip(end)
        .context("copy_layers needs an encoder with [CLS] and [SEP]")?;
    let their_layer = Layer::gelu(&source.config, 0.0);

    let mut by_length = BTreeMap::<_, Vec<_>>::new();
    for example in examples {
        by_length.entry(example.len()).or_default().push(example);
    }
    let batches = Vec::from_iter(
        by_length
            .values()
            .map(|same| Batch::new(same, Hardware::EXACT)),
    );
    let mut own = Vec::from_iter(batches.iter().map(|batch| student.embed(batch)));
    let mut x = Vec::from_iter(batches.iter().map(|batch| {
        let ids = Tensor::from_slice(their_ids).take(&batch.ids);
        let ids = ids
            .pad([1, 0], "constant", start)
            .pad([0, 1], "constant", end);
        let positions = theirs.get("embed.positions").narrow(0, 0, ids.size()[1]);
        theirs.norm(
            "embed.norm",
            &(theirs.rows("embed.pieces", &ids) + positions),
            their_layer.epsilon,
        )
    }));

    let (dimensions, own_layer) = (student.dimensions, student.layer(0.0));
    let (width, parameters) = (dimensions.width as i64, &mut student.parameters);
    for index in 0..dimensions.layers {
        let layer = format!("layer.{index}");
        let name = |part: &str| format!("{layer}.{part}");
        let linear = |part, x: &States| each(x, |x| theirs.linear(&name(part), x));
        // A sublayer's last matrix must give the encoder's sum, less what the student already has.
        let join = |parameters: &mut Parameters,
                    [part, norm]: [&str; 2],
                    [x, inputs]: [&States; 2],
                    [own, own_inputs]: [&States; 2]| {
            let sum = sums(
                x,
                &each(inputs, |inputs| theirs.linear(&name(part), inputs)),
            );
            let lacking = inner_rows(&sum).narrow(1, 0, width) - rows(own);
            let own_sum = sums(own, &fit(parameters, &name(part), own_inputs, &lacking));
            (
                each(&sum, |sum| {
                    theirs.norm(&name(norm), sum, their_layer.epsilon)
                }),
                each(&own_sum, |sum| {
                    parameters.norm(&name(norm), sum, own_layer.epsilon)
                }),
            )
        };

        let qkv = linear("qkv", &x);
        let first_heads = inner_rows(&qkv)
            .unflatten(1, [3, -1])
            .narrow(2, 0, width)
            .flatten(1, 2);
        let own_qkv = fit(parameters, &name("qkv"), &own, &first_heads);
        let attended = each(&qkv, |qkv| their_layer.attend(&theirs, &layer, qkv, None));
        let own_attended = each(&own_qkv, |qkv| {
            own_layer.attend(parameters, &layer, qkv, None)
        });
        (x, own) = join(
            parameters,
            ["out", "attention_norm"],
            [&x, &attended],
            [&own, &own_attended],
        );

        let up = linear("up", &x);
        let wanted = inner_rows(&up);
        let effects = wanted.relu().norm_scalaropt_dim(2, 0, false)
            * theirs
                .get(&name("down.weight"))
                .norm_scalaropt_dim(2, 0, false);
        let kept = effects
            .topk(dimensions.feed_forward as i64, 0, true, true)
            .1;
        let own_up = fit(
            parameters,
            &name("up"),
            &own,
            &wanted.index_select(1, &kept),
        );
        let (units, own_units) = (each(&up, |x| x.gelu("none")), each(&own_up, Tensor::relu));
        (x, own) = join(
            parameters,
            ["down", "output_norm"],
            [&x, &units],
            [&own, &own_units],
        );
    }
    let cosine =
        Tensor::cosine_similarity(&rows(&own), &inner_rows(&x).narrow(1, 0, width), 1, 1e-6);
    eprintln!(
        "a student of {} parameters starts with a cosine of {:.2} to its encoder",
        student.parameters().count(),
        cosine.mean(None).double_value(&[])
    );
    Ok(())
}
