//! The opinion head, which stands on the encoder beside the head of Tian et al., and its losses.

use super::batch::Example;
use super::parameters::{Parameters, zeros};
use crate::data::stance::{FAINT, Stance};
use crate::hardware::send;
use anyhow::Result;
use tagtone_core::decode::{LABELS, LINK_REACH};
use tch::{Kind, Reduction, Tensor};

pub const PREFIX: &str = "head.opinion.";
pub const TOPIC_LAYER: &str = "head.opinion.topic";

/// The starting logit of O, which most words are.
pub const OUTSIDE_PRIOR: f64 = 3.0;

/// Unless a schedule gives another.
const TOPIC_WEIGHT: f64 = 0.4;
const LINK_WEIGHT: f64 = 0.5;

/// The starting logit of a link, since an opinion is about few of its sentence's words.
const LINK_PRIOR: f64 = -2.5;

/// Writes the targets of a sentence's word into its row.
type Fill = dyn Fn(&Example, usize, &Stance, &mut [f32]);

/// Logits in f32, each `[sentences, words, …]`.
pub struct Output {
    pub opinions: Tensor,
    pub targets: Tensor,
    pub topics: Tensor,
    pub links: Tensor,
}

/// Gives `parameters` a head that has learned nothing.
pub fn add(parameters: &mut Parameters, width: usize, head_width: usize, topics: usize) {
    let link_width = head_width.min(width).div_ceil(2);
    for (layer, outputs, inputs) in [
        ("hidden", head_width, width),
        ("label", 2 * LABELS.len(), head_width),
        ("topic", topics, head_width),
        ("link", 2 * link_width, width),
    ] {
        parameters.add_linear(
            &format!("{PREFIX}{layer}"),
            outputs as i64,
            inputs as i64,
            true,
        );
    }
    let biases = parameters.stored(&format!("{PREFIX}label.bias")).detach();
    let _ = biases.view([2, -1]).select(1, 0).fill_(OUTSIDE_PRIOR);
    parameters.add(
        format!("{PREFIX}distances"),
        &(zeros(&[2 * LINK_REACH as i64 + 1]) + LINK_PRIOR),
    );
}

/// `h` is `[sentences, words, width]`.
pub fn forward(parameters: &Parameters, h: &Tensor) -> Output {
    let linear = |layer: &str, x: &Tensor| parameters.linear(&format!("{PREFIX}{layer}"), x);
    let o = linear("hidden", h).relu();
    let labels = linear("label", &o).to_kind(Kind::Float).chunk(2, -1);

    let ends = linear("link", h).to_kind(Kind::Float).chunk(2, -1);
    let places = Tensor::arange(h.size()[1], (Kind::Int64, h.device()));
    let reach = LINK_REACH as i64;
    let distances = (&places - places.unsqueeze(1)).clamp(-reach, reach) + reach;
    let scale = (ends[0].size()[2] as f64).sqrt().recip();
    Output {
        opinions: labels[0].shallow_clone(),
        targets: labels[1].shallow_clone(),
        topics: linear("topic", &o).to_kind(Kind::Float),
        links: ends[0].matmul(&ends[1].transpose(1, 2)) * scale
            + parameters
                .stored(&format!("{PREFIX}distances"))
                .take(&distances),
    }
}

impl Output {
    /// The loss, summed over the words of those examples that have stances. A word's topic and links
    /// count as far as it is in an opinion.
    pub fn loss(&self, examples: &[&Example], topic_weight: Option<f64>) -> Tensor {
        let like = |logits: &Tensor, fill: &Fill| {
            let size = logits.size();
            let (words, columns) = (size[1] as usize, size[2] as usize);
            let mut cells = vec![0.0; logits.numel()];
            for (example, rows) in examples.iter().zip(cells.chunks_mut(words * columns)) {
                for (word, (stance, row)) in example
                    .stances
                    .iter()
                    .zip(rows.chunks_mut(columns))
                    .enumerate()
                {
                    fill(example, word, stance, row);
                }
            }
            send(Tensor::from_slice(&cells), logits.device()).view(size.as_slice())
        };
        let opinions = like(&self.opinions, &|_, _, stance, row| {
            row.copy_from_slice(&stance.opinion)
        });
        let targets = like(&self.targets, &|_, _, stance, row| {
            row.copy_from_slice(&stance.target)
        });
        let topics = like(&self.topics, &|_, _, stance, row| {
            for &(topic, chance) in &stance.topics {
                row[usize::from(topic)] += chance * stance.weight();
            }
        });
        let links = like(&self.links, &|_, word, stance, row| {
            for &(offset, chance) in &stance.links {
                row[(word as i32 + offset) as usize] = chance;
            }
        });
        let link_weights = like(&self.links, &|example, _, stance, row| {
            row[..example.stances.len()].fill(stance.weight())
        });

        let divergence = |logits: &Tensor, target| {
            logits
                .log_softmax(-1, None)
                .kl_div(target, Reduction::Sum, false)
        };
        divergence(&self.opinions, &opinions) + divergence(&self.targets, &targets)
            - (self.topics.log_softmax(-1, None) * topics).sum(None)
                * topic_weight.unwrap_or(TOPIC_WEIGHT)
            + self.links.binary_cross_entropy_with_logits(
                &links,
                Some(link_weights),
                None,
                Reduction::Sum,
            ) * LINK_WEIGHT
    }

    /// The stances of each sentence, given how many words each has.
    pub fn stances(&self, counts: impl Iterator<Item = usize>) -> Result<Vec<Vec<Stance>>> {
        let flat = |chances: Tensor| Vec::<f32>::try_from(chances.reshape(-1));
        let (opinions, targets) = (
            flat(self.opinions.softmax(-1, None))?,
            flat(self.targets.softmax(-1, None))?,
        );
        let (topics, links) = (
            flat(self.topics.softmax(-1, None))?,
            flat(self.links.sigmoid())?,
        );
        let (words, topic_count) = (
            self.topics.size()[1] as usize,
            self.topics.size()[2] as usize,
        );
        let sentence = |(row, count): (usize, usize)| {
            let stance = |word: usize| {
                let at = row * words + word;
                let mut stance = Stance {
                    opinion: opinions.as_chunks().0[at],
                    target: targets.as_chunks().0[at],
                    ..Stance::NONE
                };
                if stance.weight() >= FAINT {
                    stance.topics = likely(0.., &topics[at * topic_count..][..topic_count]);
                    stance.links = likely(-(word as i32).., &links[at * words..][..count]);
                }
                stance
            };
            (0..count).map(stance).collect()
        };
        Ok(counts.enumerate().map(sentence).collect())
    }
}

fn likely<K>(keys: impl Iterator<Item = K>, chances: &[f32]) -> Vec<(K, f32)> {
    keys.zip(chances.iter().copied())
        .filter(|&(_, chance)| chance >= FAINT)
        .collect()
}
