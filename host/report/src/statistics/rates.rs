//! Shares with their intervals, and means.

/// Some reviews among more.
#[derive(Clone, Copy, Debug)]
pub struct Rate {
    pub count: u64,
    pub of: u64,
}

impl Rate {
    pub fn new(count: u64, of: u64) -> Self {
        Self { count, of }
    }

    pub fn share(self) -> f64 {
        self.count as f64 / self.of.max(1) as f64
    }

    /// Wilson's 95% interval.
    pub fn interval(self) -> [f64; 2] {
        const Z: f64 = 1.96;
        let (count, all) = (self.count as f64, self.of as f64);
        let spread = Z * (count * (all - count) / all.max(1.0) + Z * Z / 4.0).sqrt();
        [-spread, spread]
            .map(|spread| ((count + Z * Z / 2.0 + spread) / (all + Z * Z)).clamp(0.0, 1.0))
    }
}

#[derive(Clone, Copy, Default)]
pub struct Mean {
    sum: f64,
    pub count: u64,
}

impl Mean {
    pub fn get(self) -> Option<f64> {
        (self.count > 0).then(|| self.sum / self.count as f64)
    }
}

impl Extend<f32> for Mean {
    fn extend<I: IntoIterator<Item = f32>>(&mut self, values: I) {
        for value in values {
            self.sum += f64::from(value);
            self.count += 1;
        }
    }
}

/// To this many decimal places, with no negative zero.
pub fn rounded(value: f64, places: i32) -> f64 {
    let scale = 10_f64.powi(places);
    (value * scale).round() / scale + 0.0
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn intervals_are_wilsons() {
        let interval = |count, of| Rate::new(count, of).interval().map(|end| rounded(end, 4));
        assert_eq!(interval(8, 10), [0.4902, 0.9433]);
        assert_eq!(interval(0, 20), [0.0, 0.1611]);
        assert_eq!(interval(0, 0), [0.0, 1.0]);
    }
}
