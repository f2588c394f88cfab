//! §6.4: which supertags the words of aspects attend to.

use anyhow::{Context, Result};
use tagtone_train::data::sentence::{Sentence, Supertag};
use tagtone_train::data::stance::OUTSIDE;
use tagtone_train::network::Model;
use tagtone_train::network::batch::{Batch, Example};
use tagtone_train::network::head::{self, Dropout};
use tch::Kind;

/// A category must be this share of the attended words, or one odd sentence could rank it first.
const LEAST_SHARE: f64 = 0.005;

/// Each common category's mean weight.
pub fn by_supertag(
    model: &dyn Model,
    sentences: &[Sentence],
    inventory: &[String],
) -> Result<Vec<(String, f64)>> {
    let _guard = tch::no_grad_guard();
    let mut sums = vec![(0.0, 0.0); inventory.len()];
    for example in Example::all(
        model,
        sentences
            .iter()
            .filter(|sentence| !sentence.spans().is_empty()),
        None,
    ) {
        let output = head::forward(
            model,
            &Batch::new(&[&example], model.parameters().hardware),
            Dropout::NONE,
        );
        let rows = Vec::<Vec<f64>>::try_from(
            output
                .attention
                .context("this system has no attention")?
                .get(0)
                .to_kind(Kind::Double),
        )?;
        for (row, _) in rows
            .iter()
            .zip(&example.labels)
            .filter(|&(_, label)| *label != OUTSIDE)
        {
            for (weight, supertag) in row.iter().zip(&example.supertags) {
                if let &Supertag::Known(index) = supertag {
                    let (sum, count) = &mut sums[usize::from(index)];
                    (*sum, *count) = (*sum + weight, *count + 1.0);
                }
            }
        }
    }
    let total: f64 = sums.iter().map(|&(_, count)| count).sum();
    let common = inventory
        .iter()
        .zip(sums)
        .filter(|&(_, (_, count))| count > LEAST_SHARE * total);
    Ok(common
        .map(|(category, (sum, count))| (category.clone(), sum / count))
        .collect())
}
