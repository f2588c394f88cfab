//! What MPNet has that BERT has not: a learned bias for the distance between two pieces, which all its
//! layers share.

use super::parameters::Parameters;
use crate::hardware::send;
use tch::Tensor;

/// `[buckets, heads]`
pub const DISTANCES: &str = "embed.distances";

/// In each direction, this many distances have a bucket each, and as many buckets share the rest.
const EXACT: i64 = 8;

/// From here on, all distances share the last bucket.
const FARTHEST: f64 = 128.0;

fn bucket(ahead: i64) -> i64 {
    let distance = ahead.abs();
    let scale = |distance: f64| (distance / EXACT as f64).log2();
    let shared = || (scale(distance as f64) / scale(FARTHEST) * EXACT as f64) as i64;
    let near = match distance < EXACT {
        true => distance,
        false => EXACT + shared().min(EXACT - 1),
    };
    near + if ahead > 0 { 2 * EXACT } else { 0 }
}

/// What to add to attention scores, `[heads, queries, keys]`, if the encoder is MPNet.
pub fn bias(parameters: &Parameters, pieces: i64) -> Option<Tensor> {
    parameters.has(DISTANCES).then(|| {
        let buckets =
            Vec::from_iter((0..pieces * pieces).map(|at| bucket(at % pieces - at / pieces)));
        let buckets = send(Tensor::from_slice(&buckets), parameters.hardware.device);
        parameters
            .rows(DISTANCES, &buckets.view([pieces, pieces]))
            .permute([2, 0, 1])
            .contiguous()
    })
}
