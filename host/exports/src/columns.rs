//! Which column holds the reviews, and which one a user means by a name.

use anyhow::bail;

use crate::Options;

/// Names that mean the review's text, in lower case and without spaces or punctuation.
const REVIEW_NAMES: &[&str] = &[
    "review",
    "reviews",
    "reviewtext",
    "reviewstext",
    "reviewbody",
    "reviewcontent",
    "reviewdescription",
    "verifiedreview",
    "verifiedreviews",
    "customerreview",
    "fullreview",
    "text",
    "fulltext",
    "content",
    "body",
];

/// Names that mean it when no column has one of the above.
const LIKELY_NAMES: &[&str] = &[
    "comment",
    "comments",
    "commenttext",
    "feedback",
    "message",
    "opinion",
    "remark",
    "remarks",
    "sentence",
    "tweet",
];

/// Words in the names of columns that hold other prose.
const OTHER_PROSE: &[&str] = &[
    "address", "author", "date", "headline", "name", "product", "reply", "response", "subject",
    "summary", "title", "url",
];

/// A message lists no more columns than this.
const LISTED: usize = 40;

/// A column, and what its first cells hold.
#[derive(Default)]
pub struct Column {
    /// Empty if it has none.
    pub name: String,
    filled: usize,
    words: usize,
}

impl Column {
    pub fn named(name: &str) -> Self {
        Self {
            name: name.trim().into(),
            ..Self::default()
        }
    }

    pub fn observe(&mut self, cell: &str) {
        self.filled += usize::from(!cell.trim().is_empty());
        self.words += count_words(cell);
    }

    fn mean_words(&self) -> f64 {
        self.words as f64 / self.filled.max(1) as f64
    }

    /// A column called "Review" may hold stars.
    fn is_numeric(&self) -> bool {
        self.filled > 0 && self.words == 0
    }
}

/// Numbers, dates and codes are not words.
pub fn count_words(cell: &str) -> usize {
    let is_word =
        |word: &&str| word.contains(char::is_alphabetic) && !word.contains(char::is_numeric);
    cell.split_whitespace().filter(is_word).count()
}

/// Whether a cell, in lower case, says that it has no value.
pub fn is_missing(cell: &str) -> bool {
    [
        "",
        "-",
        "--",
        "–",
        "—",
        "#n/a",
        "<na>",
        "\\n",
        "na",
        "n/a",
        "nan",
        "nat",
        "none",
        "null",
        "undefined",
        "unknown",
    ]
    .contains(&cell)
}

fn squeezed(name: &str) -> String {
    let letters = name
        .chars()
        .take(200)
        .filter(|character| character.is_alphanumeric());
    letters.flat_map(char::to_lowercase).collect()
}

pub fn is_review_name(name: &str) -> bool {
    let name = squeezed(name);
    REVIEW_NAMES
        .iter()
        .chain(LIKELY_NAMES)
        .any(|known| *known == name)
}

/// Whether two names differ only in letter case and surrounding spaces.
pub fn same_name(left: &str, right: &str) -> bool {
    left.trim().to_lowercase() == right.trim().to_lowercase()
}

/// The same for two lists of names.
pub fn same_names(left: &[String], right: &[String]) -> bool {
    left == right
        || left.len() == right.len()
            && left
                .iter()
                .zip(right)
                .all(|(left, right)| same_name(left, right))
}

/// The column that `option` names, by its name or by its number from 1.
pub fn find(columns: &[Column], wanted: &str, option: &str) -> anyhow::Result<usize> {
    let exact = select(columns, |column| column.name == wanted);
    let alike = select(columns, |column| same_name(&column.name, wanted));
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
    /// `usual` holds the review unless the user names another.
    pub fn new(
        columns: &[Column],
        usual: Option<usize>,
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
            ([], None) => vec![choose(columns)?],
            (names, _) => find_all(names, "--column")?,
        };
        let mut roles = [None; 3];
        for (role, (option, name)) in roles.iter_mut().zip(options.roles()) {
            *role = name.map(|name| find(columns, name, option)).transpose()?;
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

/// The only column that can hold the reviews.
fn choose(columns: &[Column]) -> anyhow::Result<usize> {
    let any_words = columns.iter().any(|column| column.words > 0);
    for names in [REVIEW_NAMES, LIKELY_NAMES] {
        let named = select(columns, |column| {
            names.contains(&&*squeezed(&column.name)) && !(column.is_numeric() && any_words)
        });
        let filled: Vec<_> = named
            .iter()
            .filter(|&&index| columns[index].filled > 0)
            .collect();
        match (&*named, &*filled) {
            ([], _) => {}
            (&[index], _) | (_, &[&index]) => return Ok(index),
            _ => bail!(
                "several columns could hold the reviews, so name one with --column: {}",
                list(columns)
            ),
        }
    }

    let mut prose = select(columns, |column| {
        let name = squeezed(&column.name);
        column.words > 0 && !OTHER_PROSE.iter().any(|word| name.contains(word))
    });
    prose.sort_by(|&a, &b| columns[b].mean_words().total_cmp(&columns[a].mean_words()));
    let length = |rank: usize| {
        prose
            .get(rank)
            .map_or(0.0, |&index| columns[index].mean_words())
    };
    match columns.len() {
        1 => Ok(0),
        _ if length(0) >= 2.0 && length(0) >= 2.0 * length(1) => Ok(prose[0]),
        _ => bail!(
            "cannot tell which column holds the reviews, so name it with --column: {}",
            list(columns)
        ),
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
