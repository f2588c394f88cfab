//! Confidences as users see and give them.

use std::str::FromStr;

use serde::{Deserialize, Serialize};

use crate::Error;

/// A confidence or a weight as it is printed. More digits would be noise.
pub fn rounded(share: f32) -> f32 {
    (share * 1000.0).round() / 1000.0
}

/// The least confidence that an answer must have, from 0 to 1.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "f32")]
pub struct MinConfidence(f32);

impl MinConfidence {
    /// Whether a confidence is enough, as it is printed.
    pub fn admits(self, confidence: f32) -> bool {
        rounded(confidence) >= self.0
    }
}

impl TryFrom<f32> for MinConfidence {
    type Error = Error;

    fn try_from(least: f32) -> Result<Self, Error> {
        match least {
            0.0..=1.0 => Ok(Self(least)),
            _ => Err(Error::Confidence(least.to_string())),
        }
    }
}

impl FromStr for MinConfidence {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let least = text.parse::<f32>();
        least
            .map_err(|_| Error::Confidence(text.into()))?
            .try_into()
    }
}
