//! Which opinions are sure enough to join a finding. The rest count for their topics alone.

use crate::analysis::FoundOpinion;

/// The model's less confident opinions are mostly scraps.
const SURE: f32 = 0.6;

/// In a glowing review, "no plastic" is more likely misread than a complaint. So an opinion needs
/// more confidence where those of another polarity outweigh its own this many times.
const SURE_AGAINST_THE_GRAIN: f32 = 0.85;
const OUTWEIGHED: f32 = 2.0;

/// The least confidence for each polarity, given all of a review's opinions.
pub fn least_confidences(opinions: &[FoundOpinion]) -> [f32; 3] {
    let mut weights = [0.0_f32; 3];
    for opinion in opinions {
        weights[usize::from(opinion.polarity)] += opinion.confidence;
    }
    let heaviest = weights.into_iter().fold(0.0, f32::max);
    weights.map(|weight| {
        if heaviest > OUTWEIGHED * weight {
            SURE_AGAINST_THE_GRAIN
        } else {
            SURE
        }
    })
}
