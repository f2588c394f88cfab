//! A new student: its vocabulary and first weights, cut from a pretrained encoder.

use super::head::{self, Head, System};
use super::parameters::{Parameters, random_matrix, zeros};
use super::pretrained::Pretrained;
use super::student::{Student, size};
use super::vocabulary::commonest_pieces;
use crate::hardware::Hardware;
use crate::recipe::Shape;
use anyhow::{Result, ensure};
use tagtone_core::blob::Dimensions;
use tch::{Kind, Tensor};

/// The spread of new position embeddings, as in BERT.
const POSITION_SPREAD: f64 = 0.02;

/// `texts` decide which pieces are kept.
pub fn cut<'a>(
    source: &Pretrained,
    shape: Shape,
    copy_layers: bool,
    supertags: &[String],
    texts: impl Iterator<Item = &'a str>,
    hardware: Hardware,
) -> Result<Student> {
    let vocabulary = commonest_pieces(source, shape.vocabulary, &[], texts)?;
    let dimensions = Dimensions {
        vocabulary: vocabulary.pieces.pieces().len(),
        ..shape.dimensions(supertags.len())
    };
    let mut parameters = Parameters::new(hardware);
    for tensor in dimensions.tensors() {
        let name = tensor.to_string();
        parameters.add(&name, &blank(&name, &size(tensor.shape(&dimensions))));
    }
    head::add(
        &mut parameters,
        Head::Labels(System::Full),
        shape.width as i64,
        shape.head_width as i64,
        supertags.len() as i64,
    );

    let ids = vocabulary
        .pieces
        .pieces()
        .iter()
        .filter_map(|piece| source.tokenizer.token_to_id(piece));
    let mut table = source.tensors["embed.pieces"].index_select(
        0,
        &Tensor::from_slice(&ids.map(i64::from).collect::<Vec<_>>()),
    );
    if copy_layers {
        copy(source, shape, &mut parameters)?;
        table = table.narrow(1, 0, shape.width as i64);
    }
    ensure!(
        table.size().iter().all(|&side| side >= shape.rank as i64),
        "the rank is larger than the embeddings that it is cut from"
    );
    let mean = table.mean_dim(0, true, None);
    let components = (&table - &mean)
        .svd(true, true)
        .2
        .narrow(1, 0, shape.rank as i64);
    parameters.add("embed.pieces", &(table - &mean).matmul(&components));
    if copy_layers {
        parameters.add("embed.lift.weight", &components);
        let positions = parameters.stored("embed.positions") + mean.to_device(hardware.device);
        parameters.add("embed.positions", &positions);
    }
    Ok(Student {
        dimensions,
        vocabulary,
        supertags: supertags.into(),
        topics: Vec::new(),
        languages: String::new(),
        parameters,
    })
}

/// A tensor that has learned nothing.
fn blank(name: &str, size: &[i64]) -> Tensor {
    match *size {
        [rows, columns] if name == "embed.lift.weight" => {
            Tensor::eye_m(rows, columns, (Kind::Float, tch::Device::Cpu))
        }
        [rows, columns] if name.ends_with(".weight") => random_matrix(rows, columns),
        _ if name == "embed.positions" => zeros(size).randn_like() * POSITION_SPREAD,
        _ if name.ends_with("norm.weight") => zeros(size).ones_like(),
        // As in ALiBi: from heads that look close by to heads that look everywhere.
        [heads] if name.ends_with(".slopes") => Tensor::from_slice(
            &(1..=heads)
                .map(|head| (-8.0 * head as f32 / heads as f32).exp2())
                .collect::<Vec<_>>(),
        ),
        _ => zeros(size),
    }
}

/// Copies the first layers, channels and heads, and the feed-forward units with the largest weights.
fn copy(source: &Pretrained, shape: Shape, parameters: &mut Parameters) -> Result<()> {
    let config = &source.config;
    ensure!(
        shape.layers <= config.num_hidden_layers
            && shape.width <= config.hidden_size
            && shape.feed_forward <= config.intermediate_size
            && shape.window as i64 <= source.tensors["embed.positions"].size()[0]
            && shape.width / shape.heads == config.hidden_size / config.num_attention_heads,
        "copy_layers needs a shape no larger than the encoder's, with heads of the same size"
    );
    let mut copy_corner = |name: &str, tensor: &Tensor| {
        let size = parameters.stored(name).size();
        parameters.add(
            name,
            &(0..)
                .zip(size)
                .fold(tensor.shallow_clone(), |cut, (side, length)| {
                    cut.narrow(side, 0, length)
                }),
        );
    };
    for name in ["embed.positions", "embed.norm.weight", "embed.norm.bias"] {
        copy_corner(name, &source.tensors[name]);
    }
    for layer in 0..shape.layers {
        let prefix = format!("layer.{layer}.");
        let strength = |name: &str, side| {
            source.tensors[&format!("{prefix}{name}")]
                .square()
                .sum_dim_intlist(side, false, None)
        };
        let units = (strength("up.weight", 1) * strength("down.weight", 0)).argsort(0, true);
        for (name, tensor) in source
            .tensors
            .iter()
            .filter(|(name, _)| name.starts_with(&prefix))
        {
            let kept_first = match &name[prefix.len()..] {
                "qkv.weight" | "qkv.bias" => tensor
                    .unflatten(0, [3, -1])
                    .narrow(1, 0, shape.width as i64)
                    .flatten(0, 1),
                "up.weight" | "up.bias" => tensor.index_select(0, &units),
                "down.weight" => tensor.index_select(1, &units),
                _ => tensor.shallow_clone(),
            };
            copy_corner(name, &kept_first);
        }
    }
    Ok(())
}
