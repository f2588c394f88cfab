//! The sizes that fix a network's shape.

use serde::{Deserialize, Serialize};

use crate::Error;

/// The shape of a network. Each field states its limits, which [`Dimensions::check`] enforces.
///
/// The limits keep every size within 32 bits, and every int8 dot product within an `i32`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Dimensions {
    /// Word pieces: 1 to 65,536.
    pub vocabulary: usize,
    /// Length of a piece's embedding, before it is lifted to `width`: 1 to 1,024.
    pub rank: usize,
    /// Length of the encoder's vectors: 1 to 1,024.
    pub width: usize,
    /// Encoder layers: 1 to 24.
    pub layers: usize,
    /// Attention heads in a layer: a divisor of `width`.
    pub heads: usize,
    /// Hidden units in a layer's feed-forward block: 1 to 4,096.
    pub feed_forward: usize,
    /// Length of the paper's `e` and `s`: 1 to 1,024.
    pub head_width: usize,
    /// The most pieces that the encoder reads at once: 4 to 512.
    pub window: usize,
    /// CCG categories that the supertagger tells apart: 0 to 4,096.
    pub supertags: usize,
}

impl Dimensions {
    /// Refuses dimensions outside the limits.
    pub fn check(&self) -> Result<(), Error> {
        let limits = [
            ("vocabulary", self.vocabulary, 1, 65_536),
            ("rank", self.rank, 1, 1024),
            ("width", self.width, 1, 1024),
            ("layers", self.layers, 1, 24),
            ("heads", self.heads, 1, self.width),
            ("feed_forward", self.feed_forward, 1, 4096),
            ("head_width", self.head_width, 1, 1024),
            ("window", self.window, 4, 512),
            ("supertags", self.supertags, 0, 4096),
        ];
        for (name, value, least, most) in limits {
            check_limits(name, value, least, most)?;
        }
        if !self.width.is_multiple_of(self.heads) {
            return Err(Error::Malformed("its heads do not divide its width"));
        }
        Ok(())
    }

    /// Length of the query and the key that link an opinion to its aspect.
    pub fn link_width(&self) -> usize {
        self.head_width.min(self.width).div_ceil(2)
    }
}

pub(super) fn check_limits(
    name: &'static str,
    value: usize,
    least: usize,
    most: usize,
) -> Result<usize, Error> {
    match (least..=most).contains(&value) {
        true => Ok(value),
        false => Err(Error::Dimension {
            name,
            value,
            least,
            most,
        }),
    }
}
