//! The engine skips each four hidden units that are all zero. So few should fire, and those that
//! fire together should stand together.

use super::batch::{Batch, Example, group};
use super::model::Model;
use super::student::Student;
use anyhow::Result;
use tch::{Kind, Tensor};

const QUAD: usize = 4;

/// One sentence in this many of a batch is enough to press on all the units.
const SAMPLED: i64 = 4;

const BATCH_PIECES: usize = 4096;

/// The pieces at which a unit fires, a bit for each.
type Firing = Vec<u64>;

/// Hoyer's measure of the share of units that fire. Unlike their sum, it does not fall when all shrink.
pub fn density(units: &Tensor) -> Tensor {
    let size = units.size();
    let units = units
        .narrow(0, 0, (size[0] + SAMPLED - 1) / SAMPLED)
        .to_kind(Kind::Float);
    let squares = units.square().sum_dim_intlist(-1, false, None) + 1e-6;
    (units.sum_dim_intlist(-1, false, None).square() / squares).mean(None) / size[2] as f64
}

/// Reorders each layer's hidden units, which changes no answer. Gives the share of quads that then
/// fire on these examples.
pub fn group_units(student: &mut Student, examples: &[Example]) -> Result<f64> {
    let (mut fired, mut quads) = (0, 0);
    let (layers, pieces) = firings(student, examples)?;
    for (layer, units) in layers.into_iter().enumerate() {
        let (order, count) = order(&units);
        (fired, quads) = (fired + count, quads + pieces * units.len().div_ceil(QUAD));
        let order = Tensor::from_slice(&order).to_device(student.parameters.hardware.device);
        for (part, dimension) in [("up.weight", 0), ("up.bias", 0), ("down.weight", 1)] {
            let name = format!("layer.{layer}.{part}");
            let moved = student
                .parameters
                .stored(&name)
                .index_select(dimension, &order);
            student.parameters.add(name, &moved);
        }
    }
    Ok(fired as f64 / quads.max(1) as f64)
}

/// Each layer's units, and the number of pieces.
fn firings(student: &Student, examples: &[Example]) -> Result<(Vec<Vec<Firing>>, usize)> {
    let _guard = tch::no_grad_guard();
    let (dimensions, total) = (
        student.dimensions,
        examples.iter().map(Example::len).sum::<usize>(),
    );
    let unit = vec![0; total.div_ceil(64)];
    let mut layers = vec![vec![unit; dimensions.feed_forward]; dimensions.layers];
    let mut first = 0;
    for examples in group(&mut Vec::from_iter(examples), BATCH_PIECES, |example| {
        example.len()
    }) {
        let batch = Batch::new(&examples, student.parameters.hardware);
        let longest = batch.ids.size()[1] as usize;
        let sentences = examples.iter().enumerate();
        let rows = Vec::from_iter(
            sentences.flat_map(|(row, example)| (row * longest..).take(example.len())),
        );
        for (layer, units) in layers
            .iter_mut()
            .zip(student.encode_with_units(&batch, 0.0).1)
        {
            let fires = Vec::<bool>::try_from(units.gt(0.0).view(-1))?;
            for (piece, row) in (first..).zip(&rows) {
                for (unit, &fires) in layer
                    .iter_mut()
                    .zip(&fires[row * dimensions.feed_forward..])
                {
                    unit[piece / 64] |= u64::from(fires) << (piece % 64);
                }
            }
        }
        first += rows.len();
    }
    Ok((layers, total))
}

/// Each quad starts with the busiest unit left, and takes those that most often fire with it. Also
/// gives how often a quad fires, over all of them.
fn order(units: &[Firing]) -> (Vec<i64>, usize) {
    let shared = |one: &Firing, other: &Firing| -> usize {
        let words = one.iter().zip(other);
        words
            .map(|(one, other)| (one & other).count_ones() as usize)
            .sum()
    };
    let mut left = Vec::from_iter(0..units.len());
    left.sort_by_cached_key(|&unit| shared(&units[unit], &units[unit]));
    let (mut order, mut fired) = (Vec::new(), 0);
    while let Some(first) = left.pop() {
        let mut quad = units[first].clone();
        order.push(first as i64);
        for _ in 1..QUAD.min(left.len() + 1) {
            let best = (0..left.len()).max_by_key(|&place| shared(&quad, &units[left[place]]));
            let unit = left.remove(best.expect("a unit is left"));
            quad.iter_mut()
                .zip(&units[unit])
                .for_each(|(word, bits)| *word |= bits);
            order.push(unit as i64);
        }
        fired += shared(&quad, &quad);
    }
    (order, fired)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn units_that_fire_together_share_a_quad() {
        let units = [
            0b111, 0b11000, 0b011, 0b01000, 0b001, 0b10000, 0b110, 0b11000, 0,
        ]
        .map(|bits| vec![bits]);
        let (mut order, fired) = order(&units);
        order.chunks_mut(QUAD).for_each(<[_]>::sort);
        assert_eq!((order, fired), (vec![0, 2, 4, 6, 1, 3, 5, 7, 8], 5));
    }

    #[test]
    fn density_is_the_share_of_equal_units_at_any_scale() {
        for scale in [0.5, 40.0] {
            let units = Tensor::from_slice(&[scale, 0.0, 0.0, scale, 0.0, 0.0, 0.0, 0.0_f32])
                .view([1, 1, 8]);
            assert!((density(&units).double_value(&[]) - 0.25).abs() < 1e-4);
        }
    }
}
