//! Rates, means, the test of a trend and the regression of ratings.

mod rates;
pub mod ratings;
pub mod trends;

pub use rates::{Mean, Rate, rounded};
