//! Attention for one query at a time.

use core::ops::Range;

use super::loops::{InPlaceTask, Loops};
use crate::kernels::attention::Attend;
use crate::kernels::portable::Portable;
use crate::kernels::rows::lines;
use crate::kernels::simd::{LANES, Line, Simd, exp};

/// What [`Attend::spare`] needs here: a score for each head and key.
pub(crate) const fn spare_lines(heads: usize, keys: usize) -> usize {
    lines(heads * keys)
}

impl InPlaceTask for Attend<'_> {
    #[inline(never)]
    fn run_in_place(mut self, loops: impl Loops) {
        let stride = lines(self.columns);
        let (heads, keys) = (self.slopes.len(), self.keys.len() / stride);
        let size = self.columns / heads;
        let scale = if self.scaled {
            1.0 / Portable.sqrt(size as f32)
        } else {
            1.0
        };
        let spare = &mut self.spare[..spare_lines(heads, keys)];
        for (row, query) in self.queries.chunks_exact_mut(stride).enumerate() {
            spare.fill([0.0; LANES]);
            let scores = spare.as_flattened_mut().chunks_exact_mut(keys);
            for (head, (scores, slope)) in scores.zip(self.slopes).enumerate() {
                for (line, lanes) in pieces(head * size..(head + 1) * size) {
                    let masked;
                    let own = if lanes.len() == LANES {
                        &query[line]
                    } else {
                        masked = masked_to(&query[line], lanes);
                        &masked
                    };
                    loops.score(own, &self.keys[line..], stride, scores);
                }
                to_exponents(
                    scores,
                    scale,
                    slope.to_f32(),
                    self.positions.get(row).map_or(0, |&at| at.into()),
                );
            }
            // All heads at once, so that only one line is part empty.
            for line in spare.iter_mut() {
                *line = exp(Portable, *line);
            }
            for (head, powers) in spare
                .as_flattened()
                .chunks_exact(keys)
                .take(heads)
                .enumerate()
            {
                let inverse = 1.0 / powers.iter().sum::<f32>();
                for (line, lanes) in pieces(head * size..(head + 1) * size) {
                    let sum = Portable.mul(
                        loops.weigh(powers, &self.values[line..], stride),
                        [inverse; LANES],
                    );
                    // A whole line is the usual case, and needs no call to `memcpy`.
                    if lanes.len() == LANES {
                        query[line] = sum;
                    } else {
                        lanes.for_each(|lane| query[line][lane] = sum[lane]);
                    }
                }
                if let Some((kept, kept_stride)) = &mut self.weights {
                    for (kept, power) in kept[row * *kept_stride..].iter_mut().zip(powers) {
                        *kept = power * inverse;
                    }
                }
            }
        }
    }
}

/// Each line that these columns reach into, and their lanes in it.
fn pieces(columns: Range<usize>) -> impl Iterator<Item = (usize, Range<usize>)> {
    (columns.start / LANES..lines(columns.end)).map(move |line| {
        let first = line * LANES;
        (
            line,
            columns.start.saturating_sub(first)..(columns.end - first).min(LANES),
        )
    })
}

#[inline(never)]
fn masked_to(line: &Line, lanes: Range<usize>) -> Line {
    core::array::from_fn(|lane| {
        if lanes.contains(&lane) {
            line[lane]
        } else {
            0.0
        }
    })
}

/// Scales the scores, takes off the penalty for distance, and shifts the largest to zero.
#[inline(always)]
fn to_exponents(scores: &mut [f32], scale: f32, slope: f32, position: usize) {
    let (mut offset, mut largest) = (position as f32, f32::NEG_INFINITY);
    for score in scores.iter_mut() {
        *score = *score * scale - slope * offset.abs();
        largest = if *score > largest { *score } else { largest };
        offset -= 1.0;
    }
    scores.iter_mut().for_each(|score| *score -= largest);
}
