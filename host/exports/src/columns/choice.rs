//! Which columns hold the review, when the user names none.

use std::collections::HashMap;

use anyhow::bail;

use super::{Column, list, select};
use crate::names;

/// Cells of this many words on average are prose whatever their column is called.
const PROSE_WORDS: f64 = 3.0;

pub fn review(columns: &[Column]) -> anyhow::Result<Vec<usize>> {
    if let Some(index) = by_name(columns, names::is_surely_review)? {
        return Ok(vec![index]);
    }
    if let Some(halves) = halves(columns) {
        return Ok(halves);
    }
    let (named, prose) = (by_name(columns, names::is_review)?, by_prose(columns));
    // A column of comments may hold only the staff's "checked".
    let is_mark = |index: usize| columns[index].mean_words() < 2.0 && !columns[index].is_varied();
    let is_long = |index: usize| columns[index].mean_words() >= PROSE_WORDS;
    match named
        .filter(|&index| !(is_mark(index) && prose.is_some_and(is_long)))
        .or(prose)
    {
        Some(index) => Ok(vec![index]),
        None => bail!(
            "cannot tell which column holds the reviews, so name it with --column, which can be repeated: {}",
            list(columns)
        ),
    }
}

/// The columns beside the `review`'s that could be more of it, and those that hold its title.
pub fn passed_over(columns: &[Column], review: &[usize]) -> [Vec<usize>; 2] {
    let halves = halves(columns).unwrap_or_default();
    let is_more = |index: usize| {
        let column = &columns[index];
        let is_prose = column.mean_words() >= PROSE_WORDS && column.is_varied();
        let is_named = column.mean_words() >= 2.0 && names::is_review(&column.name);
        halves.contains(&index) || is_named || is_prose && !names::is_other_prose(&column.name)
    };
    let is_title = |index: usize| {
        let column = &columns[index];
        let is_a_products = names::squeezed(&column.name).contains("product");
        column.words > 0 && column.is_varied() && names::is_title(&column.name) && !is_a_products
    };
    let others = || (0..columns.len()).filter(|index| !review.contains(index));
    [
        others().filter(|&index| is_more(index)).collect(),
        others().filter(|&index| is_title(index)).collect(),
    ]
}

fn by_name(columns: &[Column], is_named: fn(&str) -> bool) -> anyhow::Result<Option<usize>> {
    let any_words = columns.iter().any(|column| column.words > 0);
    let named = select(columns, |column| {
        is_named(&column.name) && !(column.is_numeric() && any_words)
    });
    let filled = Vec::from_iter(
        named
            .iter()
            .filter(|&&index| !columns[index].cells.is_empty()),
    );
    match (&*named, &*filled) {
        ([], _) => Ok(None),
        (&[index], _) | (_, &[&index]) => Ok(Some(index)),
        _ => bail!(
            "several columns could hold the reviews, so name one with --column, or repeat it to read several: {}",
            list(columns)
        ),
    }
}

/// What was liked and what was not, in the file's order.
fn halves(columns: &[Column]) -> Option<Vec<usize>> {
    let texts = select(columns, |column| !column.is_numeric());
    let name = |index: usize| names::squeezed(&columns[index].name);
    let places: HashMap<_, _> = texts.iter().map(|&index| (name(index), index)).collect();
    texts.iter().find_map(|&praising| {
        let faulting =
            names::faulting_halves(&name(praising)).find_map(|name| places.get(&name).copied())?;
        let has_prose = [praising, faulting].map(|index| columns[index].mean_words() > 1.0);
        has_prose
            .contains(&true)
            .then(|| vec![praising.min(faulting), praising.max(faulting)])
    })
}

/// The one with much the longest prose, among the likeliest kind of column that there is.
fn by_prose(columns: &[Column]) -> Option<usize> {
    if columns.len() == 1 {
        return Some(0);
    }
    let kinds: [fn(&Column) -> bool; 3] = [
        |column| {
            column.is_varied() && column.mean_words() >= 2.0 && names::suggests_review(&column.name)
        },
        |column| column.is_varied() && column.mean_words() >= PROSE_WORDS,
        |column| column.words > 0,
    ];
    let of_kind = |is_of_kind: fn(&Column) -> bool| {
        select(columns, |column| {
            is_of_kind(column) && !names::is_other_prose(&column.name)
        })
    };
    let mut rivals = kinds
        .into_iter()
        .map(of_kind)
        .find(|rivals| !rivals.is_empty())?;
    rivals.sort_by(|&a, &b| columns[b].mean_words().total_cmp(&columns[a].mean_words()));
    let length = |rank: usize| {
        rivals
            .get(rank)
            .map_or(0.0, |&index| columns[index].mean_words())
    };
    (length(0) >= 2.0 && length(0) >= 2.0 * length(1)).then(|| rivals[0])
}
