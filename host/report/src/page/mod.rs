//! The report as one page, which holds its own data and fetches nothing.

mod embedding;
mod figures;
mod reviews;

use crate::report::Report;
use embedding::embedded;

/// The page's script, each module after those that it imports.
const MODULES: &[&str] = &[
    include_str!("script/data.js"),
    include_str!("script/words.js"),
    include_str!("script/dom.js"),
    include_str!("script/address.js"),
    include_str!("script/search.js"),
    include_str!("script/rates.js"),
    include_str!("script/trend.js"),
    include_str!("script/findings.js"),
    include_str!("script/tables.js"),
    include_str!("script/quotation.js"),
    include_str!("script/reviews.js"),
    include_str!("script/detail.js"),
    include_str!("script/main.js"),
];

/// The modules as one, which needs no imports. So no two may declare the same name.
fn script() -> String {
    let mut script = String::new();
    for module in MODULES {
        let mut is_import = false;
        for line in module.split_inclusive('\n') {
            is_import |= line.starts_with("import ");
            if !is_import {
                script += line;
            }
            is_import &= !line.trim_end().ends_with(';');
        }
    }
    script
}

pub fn html(report: &Report) -> anyhow::Result<Vec<u8>> {
    let shown = figures::Shown::of(report);
    let (reviews, held) = reviews::embedded_list(report, &shown)?;
    let page = format!(
        include_str!("page.html"),
        style = include_str!("page.css"),
        script = script(),
        figures = embedded(&figures::figures(report, &shown, held)),
        reviews = reviews,
    );
    Ok(page.into_bytes())
}
