//! A vector, with arithmetic that gives the same bits on every machine.

/// The numbers in a [`Meaning`].
pub const WIDTH: usize = 128;

const LANES: usize = 16;

/// Phrases that mean the same point the same way.
#[derive(Clone, Debug, PartialEq)]
pub struct Meaning(pub [f32; WIDTH]);

impl Meaning {
    /// That of no words.
    pub const NONE: Self = Self([0.0; WIDTH]);

    /// Adds a multiple of another.
    pub fn add(&mut self, other: &Self, weight: f32) {
        for (own, other) in self.0.iter_mut().zip(&other.0) {
            *own += weight * other;
        }
    }

    /// The cosine, if both are [`unit`](Self::unit)s.
    pub fn dot(&self, other: &Self) -> f32 {
        // Separate sums let the compiler use vector instructions without reordering anything.
        let mut sums = [0.0; LANES];
        let [own, other] = [self, other].map(|meaning| meaning.0.as_chunks::<LANES>().0);
        for (own, other) in own.iter().zip(other) {
            for lane in 0..LANES {
                sums[lane] += own[lane] * other[lane];
            }
        }
        sums.iter().sum()
    }

    /// The same direction at length 1. [`NONE`](Self::NONE) stays as it is.
    #[must_use]
    pub fn unit(&self) -> Self {
        let scale = self.dot(self).sqrt().max(f32::MIN_POSITIVE).recip();
        Self(self.0.map(|value| value * scale))
    }
}
