//! A file's columns, and which of them a record is made from.

mod choice;
pub mod roles;

use std::collections::HashSet;

use anyhow::{bail, ensure};

use crate::Options;
use crate::names::{self, same_name};

/// A message lists no more columns than this.
const LISTED: usize = 40;

/// A column, and what its first cells hold.
#[derive(Default)]
pub struct Column {
    /// Empty if it has none.
    pub name: String,
    /// Its name in a survey's second header row.
    pub alias: String,
    /// Those that are not empty.
    pub cells: Vec<String>,
    words: usize,
    /// The words of cells that had not come before.
    new_words: usize,
    seen: HashSet<String>,
}

impl Column {
    pub fn named(name: &str) -> Self {
        Self {
            name: name.trim().into(),
            ..Self::default()
        }
    }

    pub fn observe(&mut self, cell: &str) {
        let words = count_words(cell);
        self.cells
            .extend((!cell.trim().is_empty()).then(|| cell.into()));
        self.words += words;
        if words > 0 && self.seen.insert(cell.into()) {
            self.new_words += words;
        }
    }

    fn mean_words(&self) -> f64 {
        self.words as f64 / self.cells.len().max(1) as f64
    }

    /// A column called "Review" may hold stars.
    fn is_numeric(&self) -> bool {
        !self.cells.is_empty() && self.words == 0
    }

    /// As in an export of only dates or branches.
    pub fn lacks_prose(&self) -> bool {
        self.cells.len() > 1 && self.mean_words() < 1.5 && !names::is_review(&self.name)
    }

    /// A product's description comes again with each of its reviews.
    fn is_varied(&self) -> bool {
        2 * self.new_words > self.words
    }
}

/// Numbers, dates and codes are not words.
pub fn count_words(cell: &str) -> usize {
    let is_word =
        |word: &&str| word.contains(char::is_alphabetic) && !word.contains(char::is_numeric);
    cell.split_whitespace().filter(is_word).count()
}

/// The column that `option` names, by its name or by its number from 1.
pub fn find(columns: &[Column], wanted: &str, option: &str) -> anyhow::Result<usize> {
    let exact = select(columns, |column| column.name == wanted);
    let mut alike = select(columns, |column| same_name(&column.name, wanted));
    if alike.is_empty() && !wanted.is_empty() {
        alike = select(columns, |column| same_name(&column.alias, wanted));
    }
    match (&*exact, &*alike, wanted.parse::<usize>()) {
        (&[index], ..) | (_, &[index], _) => Ok(index),
        (_, [], Ok(number)) if (1..=columns.len()).contains(&number) => Ok(number - 1),
        (_, [], _) => bail!(
            "no column {wanted:?} for {option}; the columns are {}",
            list(columns)
        ),
        _ => bail!(
            "several columns are called {wanted:?}, so give {option} a number: {}",
            list(columns)
        ),
    }
}

/// The columns that a record is made from, by their indices.
pub struct Selection {
    pub review: Vec<usize>,
    /// In the order of [`Options::roles`].
    pub roles: [Option<usize>; 3],
    pub kept: Vec<usize>,
}

impl Selection {
    /// `usual` holds the review unless the user names another, and `found` the roles that they do not name.
    pub fn new(
        columns: &[Column],
        usual: Option<usize>,
        found: [Option<usize>; 3],
        options: &Options,
    ) -> anyhow::Result<Self> {
        let find_all = |names: &[String], option| -> anyhow::Result<Vec<_>> {
            names
                .iter()
                .map(|name| find(columns, name, option))
                .collect()
        };
        let review = match (&*options.columns, usual) {
            ([], Some(index)) => vec![index],
            ([], None) => choice::review(columns)?,
            (names, _) => find_all(names, "--column")?,
        };
        ensure!(
            HashSet::<&usize>::from_iter(&review).len() == review.len(),
            "--column names one column twice"
        );
        let mut roles = found.map(|role| role.filter(|index| !review.contains(index)));
        for (role, (option, name)) in roles.iter_mut().zip(options.roles()) {
            match name.map(|name| find(columns, name, option)) {
                Some(Err(_)) if option == "--by" && options.groups_without_column() => {}
                Some(named) => *role = Some(named?),
                None => {}
            }
        }
        let kept = match options.keep_all {
            true => (0..columns.len())
                .filter(|index| !review.contains(index))
                .collect(),
            false => find_all(&options.keep, "--keep")?,
        };
        Ok(Self {
            review,
            roles,
            kept,
        })
    }

    /// What to say of the text that is not read: more of the review, and its title.
    pub fn passed_over(&self, columns: &[Column]) -> [Option<String>; 2] {
        choice::passed_over(columns, &self.review).map(|mut others| {
            others.retain(|&index| !self.roles.contains(&Some(index)));
            others.truncate(LISTED);
            let mut all = [&*self.review, &[*others.first()?]].concat();
            all.sort_unstable();
            let options = all.iter().map(|&index| option_for(columns, index));
            Some(format!(
                "the text in column {} is not read; to read several, repeat the option, as in {}",
                describe_all(columns, &others),
                Vec::from_iter(options).join(" ")
            ))
        })
    }
}

/// As it can be typed in any shell.
fn option_for(columns: &[Column], index: usize) -> String {
    let name = &columns[index].name;
    let is_plain = |letter: char| letter.is_alphanumeric() || "_.".contains(letter);
    match name.chars().all(is_plain) && find(columns, name, "").is_ok() && !name.is_empty() {
        true => format!("--column {name}"),
        false => format!("--column {}", index + 1),
    }
}

/// One review from its cells. An empty line lies between them, so no sentence runs across two.
pub fn joined<T: AsRef<str>>(cells: &[T]) -> String {
    match cells {
        [only] => only.as_ref().into(),
        _ => {
            let cells = cells.iter().map(|cell| cell.as_ref().trim());
            Vec::from_iter(cells.filter(|cell| !cell.is_empty())).join("\n\n")
        }
    }
}

fn select(columns: &[Column], wanted: impl Fn(&Column) -> bool) -> Vec<usize> {
    (0..columns.len())
        .filter(|&index| wanted(&columns[index]))
        .collect()
}

/// Such as `3 "Review"`.
pub fn describe(columns: &[Column], index: usize) -> String {
    match columns[index].name.chars().take(60).collect::<String>() {
        name if name.is_empty() => format!("{} (unnamed)", index + 1),
        name => format!("{} {name:?}", index + 1),
    }
}

/// Such as `2 "pros" and 3 "cons"`.
pub fn describe_all(columns: &[Column], indices: &[usize]) -> String {
    Vec::from_iter(indices.iter().map(|&index| describe(columns, index))).join(" and ")
}

fn list(columns: &[Column]) -> String {
    let described = (0..columns.len().min(LISTED)).map(|index| describe(columns, index));
    let more = (columns.len() > LISTED).then(|| format!("and {} more", columns.len() - LISTED));
    described.chain(more).collect::<Vec<_>>().join(", ")
}
