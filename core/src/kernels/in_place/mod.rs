//! Running an int8 blob where it lies, in the least memory: what a microcontroller does.
//!
//! A CPU with a few narrow registers cannot hold a tile of sixteen outputs, or attend for sixteen
//! queries at once. So the matrix products and attention have a second form here, written over a few
//! inner [`Loops`](loops::Loops). All else is the portable kernel's.
//!
//! Every implementation rounds the same operations in the same order, so a board gives the host's
//! answers.

mod attention;
pub(super) mod entries;
pub(super) mod loops;
mod product;

pub(crate) use attention::spare_lines;
pub(crate) use product::MultiplyInPlace;
