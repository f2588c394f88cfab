//! How often an aspect was praised and faulted, and how much that counts for.

use crate::statistics::Rate;

/// Reviews that praise, fault or only mention, in the order of `Polarity::ALL`.
#[derive(Clone, Copy, Default)]
pub struct Counts(pub [u64; 3]);

impl Counts {
    pub fn add(&mut self, polarity: usize) {
        self.0[polarity] += 1;
    }

    pub fn mentions(self) -> u64 {
        self.0.iter().sum()
    }

    pub fn praise(self) -> f64 {
        self.score(self.0[0])
    }

    pub fn fault(self) -> f64 {
        self.score(self.0[1])
    }

    /// A count, times the share of all mentions that it can be trusted to be: the lower end of
    /// Wilson's 95% interval. So an aspect ranks high if it is both often and mostly judged so.
    fn score(self, count: u64) -> f64 {
        count as f64 * Rate::new(count, self.mentions()).interval()[0]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn two_mentions_do_not_outrank_two_hundred() {
        assert!(Counts([40, 160, 0]).praise() > Counts([2, 0, 0]).praise());
        assert!(Counts([0, 90, 10]).fault() > Counts([900, 100, 0]).fault());
        // Wilson's lower bound for 8 of 10 is 0.4902.
        assert!((Counts([8, 1, 1]).praise() - 8.0 * 0.4902).abs() < 1e-3);
        assert_eq!(Counts::default().fault(), 0.0);
    }
}
