//! Which columns hold the dates and the ratings, when the user names none.

use super::Column;
use crate::dates::Cell;
use crate::ratings::Rating;
use crate::{Options, names};

/// In the order of [`Options::roles`]. Groups are never guessed.
pub fn found(columns: &[Column], options: &Options) -> [Option<usize>; 3] {
    let date = (options.finds.date && options.date.is_none()).then(|| date(columns, options));
    let rating = (options.finds.rating && options.rating.is_none()).then(|| rating(columns));
    [None, date.flatten(), rating.flatten()]
}

/// The first whose cells are all dates. Bare numbers need a name that says so.
fn date(columns: &[Column], options: &Options) -> Option<usize> {
    let is_number = |cell: &String| cell.trim().parse::<f64>().is_ok();
    let date = |cell: &str| {
        Some(
            Cell::parse(cell, options.date_order)
                .ok()?
                .reading()
                .is_some(),
        )
    };
    columns.iter().position(|Column { name, cells, .. }| {
        let may_be = names::suggests_date(name) || !cells.iter().any(is_number);
        may_be && !names::is_other_date(name) && holds(cells, date)
    })
}

/// Of those whose cells are all ratings, the one whose name says so best.
fn rating(columns: &[Column]) -> Option<usize> {
    let rating = |cell: &str| Some(Rating::parse(cell).ok()?.is_some());
    let ranked = columns.iter().enumerate().filter_map(|(index, column)| {
        let rank = names::rating_rank(&column.name)?;
        holds(&column.cells, rating).then_some((rank, index))
    });
    ranked.min().map(|(_, index)| index)
}

/// Whether every cell can be read, and one has a value.
fn holds(cells: &[String], has_value: impl Fn(&str) -> Option<bool>) -> bool {
    let any = (cells.iter()).try_fold(false, |any, cell| Some(has_value(cell)? || any));
    any == Some(true)
}
