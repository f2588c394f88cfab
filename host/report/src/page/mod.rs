//! The report as one page, which holds its own data and fetches nothing.

mod embedding;
mod figures;
mod reviews;

use std::io;

use crate::report::Report;
use embedding::embedded;

pub fn html(report: &Report) -> io::Result<String> {
    let shown = figures::Shown::of(report);
    let (reviews, held) = reviews::embedded_list(report, &shown)?;
    Ok(format!(
        include_str!("page.html"),
        style = include_str!("page.css"),
        // `npm run bundle` makes it from `script/`, so that building this crate needs no Node.
        script = include_str!("script.min.js"),
        figures = embedded(&figures::figures(report, &shown, held)),
        reviews = reviews,
    ))
}
