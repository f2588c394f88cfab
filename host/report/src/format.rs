//! The forms in which a report is written.

use crate::report::Report;
use crate::{page, tables};

/// How a report is written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    /// A page that works offline.
    Html,
    /// A row for each aspect.
    Csv,
    /// A row for each finding.
    FindingsCsv,
    /// The findings, the topics and the aspects as one object.
    Json,
}

impl Format {
    /// The report in this format.
    pub fn write(self, report: &Report) -> anyhow::Result<Vec<u8>> {
        match self {
            Self::Html => page::html(report),
            Self::Csv => tables::aspects::csv(report),
            Self::FindingsCsv => tables::findings::csv(report),
            Self::Json => tables::json(report),
        }
    }
}
