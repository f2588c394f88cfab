//! The parts of the sentiment study of §4.2: a supertagger, features, a classifier and ten folds.

mod features;
mod folds;
mod hmm;
mod maxent;
mod tokens;

pub use features::{FeatureIndex, Features};
pub use folds::{ClassScores, Confusion, FOLDS, cross_validate};
pub use hmm::Hmm;
pub use maxent::{Classifier, Example, TrainingError};
pub use tokens::tokenize;
