//! What XLNet has that BERT has not: its tensors' names, and attention by relative position. As a
//! tagger it reads one segment in both directions, with no memory.

use super::parameters::Parameters;
use anyhow::Result;
use std::collections::BTreeMap;
use tch::{Kind, Tensor};

/// It has no table of positions to limit it; this is the length that it was trained on.
pub const WINDOW: usize = 512;

/// The stored tensors, which `take` gives by name, under our names and in our layouts.
pub fn rename(
    layers: usize,
    mut take: impl FnMut(String) -> Result<Tensor>,
) -> Result<BTreeMap<String, Tensor>> {
    let mut tensors =
        BTreeMap::from([("embed.pieces".into(), take("word_embedding.weight".into())?)]);
    for layer in 0..layers {
        let mut attention = |name: &str| take(format!("layer.{layer}.rel_attn.{name}"));
        // Each of these is stored as [width, heads, head size].
        let mut matrix = |name: &str| anyhow::Ok(attention(name)?.flatten(1, 2));
        let mut renamed = vec![
            (
                "qkv.weight".to_owned(),
                Tensor::cat(&[matrix("q")?, matrix("k")?, matrix("v")?], 1).tr(),
            ),
            ("out.weight".into(), matrix("o")?),
            ("distance.weight".into(), matrix("r")?.tr()),
            ("content_query".into(), attention("r_w_bias")?.unsqueeze(1)),
            ("distance_query".into(), attention("r_r_bias")?.unsqueeze(1)),
        ];
        for (ours, theirs) in [
            ("attention_norm", "rel_attn.layer_norm"),
            ("up", "ff.layer_1"),
            ("down", "ff.layer_2"),
            ("output_norm", "ff.layer_norm"),
        ] {
            for part in ["weight", "bias"] {
                renamed.push((
                    format!("{ours}.{part}"),
                    take(format!("layer.{layer}.{theirs}.{part}"))?,
                ));
            }
        }
        tensors.extend(
            renamed
                .into_iter()
                .map(|(name, tensor)| (format!("layer.{layer}.{name}"), tensor.contiguous())),
        );
    }
    Ok(tensors)
}

/// Unscaled attention scores, if the layer is XLNet's. Queries and keys are `[sentences, heads, pieces, size]`.
pub fn scores(
    parameters: &Parameters,
    layer: &str,
    queries: &Tensor,
    keys: &Tensor,
) -> Option<Tensor> {
    let by_content =
        (queries + parameters.find(layer, "content_query")?).matmul(&keys.transpose(2, 3));
    let [_, heads, pieces, size] = queries.size().try_into().ok()?;
    let (device, width) = (queries.device(), heads * size);

    let distances = Tensor::arange_start(1 - pieces, pieces, (Kind::Float, device));
    let frequencies = (Tensor::arange_start_step(0, width, 2, (Kind::Float, device))
        * (-f64::ln(10_000.0) / width as f64))
        .exp();
    let angles = distances.outer(&frequencies);
    let waves = Tensor::cat(&[angles.sin(), angles.cos()], 1).to_kind(queries.kind());
    let distance_keys = parameters
        .linear(&format!("{layer}.distance"), &waves)
        .view([-1, heads, size])
        .permute([1, 2, 0]);
    let by_distance = (queries + parameters.find(layer, "distance_query")?).matmul(&distance_keys);

    let places = Tensor::arange(pieces, (Kind::Int64, device));
    let own_distance = places.unsqueeze(1) - &places + (pieces - 1);
    Some(by_distance.gather(3, &own_distance.expand_as(&by_content), false) + by_content)
}
