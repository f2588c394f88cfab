//! How many sentences' categories combine along their trees' arcs.

use super::Share;
use crate::derivation::Failure;
use crate::derive::Derived;

/// The check, and its control.
#[derive(Clone, Debug, serde::Serialize)]
pub struct Derivability {
    /// The sentences that have a derivation.
    pub derived: Share,
    /// Those that still have one when their categories are shuffled. A short sentence may well
    /// get its own order back.
    pub shuffled: Share,
    /// How many have none because arcs cross.
    pub crossing_arcs: usize,
    /// How many have none because no rule applies.
    pub no_rule: usize,
    #[serde(skip)]
    random: fastrand::Rng,
}

impl Derivability {
    /// Nothing checked yet. `seed` decides the shuffling.
    pub fn new(seed: u64) -> Self {
        let (derived, shuffled) = Default::default();
        Self {
            derived,
            shuffled,
            crossing_arcs: 0,
            no_rule: 0,
            random: fastrand::Rng::with_seed(seed),
        }
    }

    /// Checks one sentence, and says why it failed if it did.
    pub fn add(&mut self, sentence: &Derived) -> Option<Failure> {
        let failure = sentence.derivation().err();
        self.derived.add(failure.is_none());
        match failure {
            Some(Failure::CrossingArcs(_)) => self.crossing_arcs += 1,
            Some(Failure::NoRule(_)) => self.no_rule += 1,
            None => {}
        }
        self.shuffled
            .add(sentence.shuffled(self.random.u64(..)).derivation().is_ok());
        failure
    }
}
