//! From answers to the bytes that the user sees.

mod csv;
mod destination;
mod pretty;
mod review;

pub use destination::{Destination, is_closed_pipe};
pub use review::{Detail, Review, Rows};
pub use tagtone_exports::escape::{for_terminal, write_json_line};

pub const BYTE_ORDER_MARK: &[u8] = "\u{FEFF}".as_bytes();

/// How a command writes a few figures.
#[derive(Clone, Copy, clap::ValueEnum)]
pub enum Summary {
    /// For people.
    Pretty,
    /// A JSON object on one line.
    Jsonl,
}

/// How `analyze` writes its answers.
#[derive(Clone, Copy, clap::ValueEnum)]
pub enum Format {
    /// For people.
    Pretty,
    /// A JSON object for each review.
    Jsonl,
    /// A row for each aspect, or with --rows for each opinion.
    Csv,
}

impl Format {
    /// What comes before the first review.
    pub fn heading(self, detail: Detail, kept: &[String]) -> anyhow::Result<Vec<u8>> {
        match self {
            Self::Csv => csv::heading(detail, kept),
            Self::Pretty | Self::Jsonl => Ok(Vec::new()),
        }
    }

    /// How many of the reviews it cannot write whole.
    pub fn count_cut(self, reviews: &[Review<'_>]) -> u64 {
        match self {
            Self::Csv => reviews.iter().filter(|review| csv::is_cut(review)).count() as u64,
            Self::Pretty | Self::Jsonl => 0,
        }
    }

    pub fn write(self, reviews: &[Review<'_>], detail: Detail) -> anyhow::Result<Vec<u8>> {
        let mut out = Vec::new();
        match self {
            Self::Pretty => reviews
                .iter()
                .try_for_each(|review| pretty::write(review, detail, &mut out))?,
            Self::Jsonl => reviews
                .iter()
                .try_for_each(|review| write_json_line(review, &mut out))?,
            Self::Csv => csv::write(reviews, detail, &mut out)?,
        }
        Ok(out)
    }
}
