//! Markdown tables.

/// `heading` has `|` between its columns.
pub fn print(title: &str, heading: &str, rows: impl IntoIterator<Item = Vec<String>>) {
    let columns = heading.split('|').count();
    println!("\n## {title}\n\n| {heading} |\n|{}", "---|".repeat(columns));
    for row in rows {
        let cells: Vec<_> = row.iter().map(|cell| cell.replace('|', "\\|")).collect();
        println!("| {} |", cells.join(" | "));
    }
}

/// A row of anything that prints.
macro_rules! row {
    ($($cell:expr),* $(,)?) => { vec![$($cell.to_string()),*] };
}
pub(crate) use row;

pub fn percent(fraction: f64) -> String {
    format!("{:.1}", 100.0 * fraction)
}
