//! The theme head, which gives each opinion a vector that points at its theme's name, and its losses.

use super::batch::Example;
use super::parameters::Parameters;
use crate::data::themes::Theme;
use crate::hardware::send;
use tch::{Device, Kind, Reduction, Tensor};

pub const LAYER: &str = "head.theme";
pub const WEIGHT: &str = "head.theme.weight";

/// Turns cosines into logits.
const SHARPNESS: f64 = 15.0;

/// Two names whose vectors had a cosine over this before training may mean the same.
const SYNONYMS_FROM: f64 = 0.78;

/// An encoder that is no sentence encoder finds all names alike. So if over this share of a batch's pairs
/// seem to be synonyms, none is.
const MOST_SYNONYMS: f64 = 0.2;

/// The weight of keeping a batch's themes as far apart as their targets are, beside that of pointing at them.
const CONTRAST_WEIGHT: f64 = 0.06;

/// How a model learns its themes.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Lesson {
    /// Each opinion picks its own name among those of its batch, which the model reads too.
    PickNames,
    /// Each opinion points where its theme's vector does.
    CopyVectors,
}

/// A teacher has no matrix until its training ends.
pub fn project(parameters: &Parameters, h: &Tensor) -> Tensor {
    match parameters.find(LAYER, "weight") {
        Some(weight) => h.matmul(&weight.tr()),
        None => h.shallow_clone(),
    }
    .to_kind(Kind::Float)
}

/// The themes that there is something to learn of, in order.
fn taught<'e>(example: &&'e Example) -> impl Iterator<Item = &'e Theme> + use<'e> {
    example.themes.iter().filter(|theme| theme.vector.is_some())
}

/// A unit row for each taught theme, from `h`, which is `[sentences, words, width]`.
pub fn vectors(parameters: &Parameters, h: &Tensor, examples: &[&Example]) -> Option<Tensor> {
    let counts = examples.iter().map(|example| taught(example).count());
    let (most, words) = (counts.max().filter(|&most| most > 0)?, h.size()[1] as usize);
    let (mut weights, mut rows) = (vec![0.0; examples.len() * most * words], Vec::new());
    for (index, example) in examples.iter().enumerate() {
        for (row, theme) in (index * most..).zip(taught(example)) {
            theme.write_weights(&mut weights[row * words..][..example.pieces.firsts.len()]);
            rows.push(row as i64);
        }
    }
    let pooled = send(Tensor::from_slice(&weights), h.device())
        .view([-1, most as i64, words as i64])
        .to_kind(h.kind())
        .bmm(h)
        .flatten(0, 1)
        .index_select(0, &send(Tensor::from_slice(&rows), h.device()));
    let projected = project(parameters, &pooled);
    Some(&projected / projected.norm_scalaropt_dim(2, 1, true).clamp_min(1e-6))
}

fn targets(themes: &[&Theme], device: Device) -> Tensor {
    let vectors = Vec::from_iter(themes.iter().filter_map(|theme| theme.vector.as_deref()));
    send(Tensor::from_slice(&vectors.concat()), device).view([themes.len() as i64, -1])
}

/// The first theme of each name among `examples`. [`Lesson::PickNames`] needs a phrase for each, in this
/// order, at the end of the batch.
pub fn distinct_names<'e>(examples: &[&'e Example]) -> Vec<&'e Theme> {
    let mut firsts = Vec::<&Theme>::new();
    for theme in examples.iter().flat_map(taught) {
        if theme.name.is_some() && firsts.iter().all(|first| first.name != theme.name) {
            firsts.push(theme);
        }
    }
    firsts
}

impl Lesson {
    /// Summed over the rows of [`vectors`].
    pub fn loss(self, vectors: &Tensor, examples: &[&Example]) -> Tensor {
        let (themes, device) = (
            Vec::from_iter(examples.iter().flat_map(taught)),
            vectors.device(),
        );
        let targets = targets(&themes, device);
        if self == Self::CopyVectors {
            let among_targets = |rows: &Tensor| rows.matmul(&targets.tr()) * SHARPNESS;
            let contrast = among_targets(vectors).log_softmax(-1, None).kl_div(
                &among_targets(&targets).softmax(-1, None),
                Reduction::Sum,
                false,
            );
            return contrast * CONTRAST_WEIGHT - (vectors * targets).sum(None)
                + themes.len() as f64;
        }
        let names = distinct_names(examples);
        let own = Vec::from_iter(themes.iter().filter_map(|theme| {
            let place = names.iter().position(|name| name.name == theme.name);
            place.map(|place| place as i64)
        }));
        let halves =
            |rows: &Tensor| rows.split_with_sizes([own.len() as i64, names.len() as i64], 0);
        let cosines = |rows: Vec<Tensor>| rows[0].matmul(&rows[1].tr());
        let own_places = send(Tensor::from_slice(&own), device);
        let synonyms = cosines(halves(&targets))
            .scatter_value(1, &own_places.unsqueeze(1), 0.0)
            .gt(SYNONYMS_FROM);
        let synonyms =
            synonyms.logical_and(&synonyms.to_kind(Kind::Float).mean(None).le(MOST_SYNONYMS));
        (cosines(halves(vectors)) * SHARPNESS)
            .masked_fill(&synonyms, f64::NEG_INFINITY)
            .cross_entropy_for_logits(&own_places)
            * own.len() as f64
    }
}
