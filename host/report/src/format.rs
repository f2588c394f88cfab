//! The forms in which a report is written.

use crate::{Error, Report, page, tables};

/// How a report is written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "clap", derive(clap::ValueEnum))]
pub enum Format {
    /// A page that works offline.
    Html,
    /// A row for each aspect.
    Csv,
    /// A row for each finding.
    #[cfg_attr(feature = "clap", value(skip))]
    FindingsCsv,
    /// The findings, the topics and the aspects as one object.
    Json,
}

impl Format {
    /// The report in this format.
    pub fn write(self, report: &Report) -> Result<String, Error> {
        let mut out = Vec::new();
        match self {
            Self::Html => return Ok(page::html(report)?),
            Self::Csv => tables::aspects::csv(report, &mut out)?,
            Self::FindingsCsv => tables::findings::csv(report, &mut out)?,
            Self::Json => tables::json(report, &mut out)?,
        }
        Ok(String::from_utf8(out).expect("only text was written"))
    }
}
