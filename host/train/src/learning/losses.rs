//! What a model is told that it got wrong in a batch.

use crate::data::sentence::Sentence;
use crate::network::batch::{Batch, Example};
use crate::network::head::{self, Dropout};
use crate::network::theme_head::{self, Lesson};
use crate::network::{Model, sparsity};
use crate::recipe::Schedule;
use tch::{Kind, Reduction, Tensor};

/// What each of [`losses`] is a loss of.
pub const NAMES: [&str; 5] = ["aspects", "opinions", "themes", "supertags", "firing"];

pub fn weights(schedule: &Schedule) -> [f64; NAMES.len()] {
    let Schedule {
        theme_weight,
        supertag_weight,
        sparsity,
        ..
    } = *schedule;
    [1.0, 1.0, theme_weight, supertag_weight, sparsity]
}

/// The first is measured from the targets' own entropy, so that it is 0 when the model agrees with soft labels.
pub fn losses(
    model: &dyn Model,
    examples: &[&Example],
    schedule: &Schedule,
) -> [Tensor; NAMES.len()] {
    let lesson = model.theme_lesson().filter(|_| schedule.theme_weight > 0.0);
    let names = match lesson {
        Some(Lesson::PickNames) => names(model, examples),
        _ => Vec::new(),
    };
    let examples = &Vec::from_iter(examples.iter().copied().chain(&names));
    let hardware = model.parameters().hardware;
    let mut batch = match schedule.neighbours {
        Some(_) => Batch::packed(examples, hardware),
        None => Batch::new(examples, hardware),
    };
    if schedule.masking > 0.0 {
        let hidden = batch
            .ids
            .to_kind(Kind::Float)
            .rand_like()
            .lt(schedule.masking);
        batch.ids = batch
            .ids
            .masked_fill(&hidden, i64::from(model.mask_piece()));
    }
    let dropout = Dropout {
        layers: schedule.dropout,
        head: schedule.head_dropout,
    };
    let output = head::forward(model, &batch, dropout);

    let aspects =
        (output.label_logits.log_softmax(-1, None)).kl_div(&batch.labels, Reduction::Sum, false);
    let opinions = (output.opinions).map(|output| output.loss(examples, schedule.topic_weight));
    let themes = lesson.and_then(|lesson| {
        let vectors = theme_head::vectors(model.parameters(), &output.words, examples)?;
        Some(lesson.loss(&vectors, examples))
    });
    let supertags = output
        .supertag_vectors
        .zip(batch.tagged)
        .map(|(vectors, tagged)| {
            head::supertag_logits(model, &vectors.flatten(0, 1).index_select(0, &tagged))
                .cross_entropy_for_logits(&batch.supertags.view(-1).index_select(0, &tagged))
        });
    let layers = output.units.iter().filter(|_| schedule.sparsity > 0.0);
    let firing = layers
        .map(|units| sparsity::density(units) / output.units.len() as f64)
        .reduce(|sum, density| sum + density);

    let zero = aspects.zeros_like();
    let [aspects, opinions, themes] =
        [Some(aspects), opinions, themes].map(|sum| Some(sum? / schedule.batch_pieces as f64));
    [aspects, opinions, themes, supertags, firing]
        .map(|loss| loss.unwrap_or_else(|| zero.shallow_clone()))
}

fn names(model: &dyn Model, examples: &[&Example]) -> Vec<Example> {
    let phrases = theme_head::distinct_names(examples)
        .into_iter()
        .filter_map(|theme| Some(Sentence::phrase(theme.name.as_ref()?, theme.vector.clone())));
    Example::all(model, &Vec::from_iter(phrases), None)
}
