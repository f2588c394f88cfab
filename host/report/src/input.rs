//! What the report owes its reader about the reviews behind it.

use std::path::Path;

use chrono::NaiveDate;
use indexmap::IndexSet;
use tagtone_exports::wording::{counted, grouped, shortened};
use tagtone_exports::{Layout, NoteKind, Summary};

use crate::copies::Repeats;
use crate::review::Review;
use crate::statistics::Mean;
use crate::{Languages, Request};

pub struct Input {
    pub request: Request,
    /// Its last warnings are the report's own.
    pub summary: Summary,
    /// The rows that were read, and the reviews that are left without repeats.
    pub rows: u64,
    pub counted: u64,
    pub repeats: Repeats,
    pub languages: Languages,
    /// For their language.
    left_out: u64,
    /// Among those counted. The empty ones have no opinion either.
    pub no_opinion: u64,
    pub empty: u64,
    undated: u64,
    pub stars: Mean,
    pub days: Option<(NaiveDate, NaiveDate)>,
    /// The names of the columns that hold the text, the dates and the ratings.
    pub columns: Vec<String>,
    pub date: Option<String>,
    pub rating: Option<String>,
}

/// A file's name without its folders.
pub fn own_name(path: &str) -> &str {
    let name = Path::new(path).file_name();
    name.and_then(|name| name.to_str()).unwrap_or(path)
}

impl Input {
    pub fn new(
        request: Request,
        summary: Summary,
        reviews: &[Review],
        repeats: Repeats,
        languages: Languages,
        left_out: u64,
    ) -> Self {
        let count = |is_so: fn(&&Review) -> bool| reviews.iter().filter(is_so).count() as u64;
        let days = || reviews.iter().filter_map(|review| review.day);
        let mut stars = Mean::default();
        stars.extend(reviews.iter().filter_map(|review| review.stars));
        let files = || summary.files.iter();
        let columns = files().flat_map(|file| file.review.iter().map(|&index| file.key(index)));
        let found = |role: fn(&Layout) -> Option<usize>| {
            files().find_map(|file| Some(file.key(role(file)?)))
        };
        Self {
            rows: reviews.len() as u64 + repeats.copies + repeats.placeholders + left_out,
            counted: reviews.len() as u64,
            repeats,
            languages,
            left_out,
            no_opinion: count(|review| review.opinions.is_empty()),
            empty: count(|review| review.text.len == 0),
            undated: count(|review| review.day.is_none()),
            stars,
            days: days().min().zip(days().max()),
            columns: Vec::from_iter(IndexSet::<String>::from_iter(columns)),
            date: request.date.clone().or_else(|| found(|file| file.date)),
            rating: request.rating.clone().or_else(|| found(|file| file.rating)),
            request,
            summary,
        }
    }

    /// The user's, or else the files' names. What has no extension, such as a pipe, is no file.
    pub fn title(&self) -> String {
        let names = self
            .summary
            .files
            .iter()
            .map(|layout| own_name(&layout.file));
        match (&self.request.title, &*Vec::from_iter(names)) {
            (Some(title), _) => title.clone(),
            (None, &[only]) if only.contains('.') => only.into(),
            (None, [] | [_]) => "Reviews".into(),
            (None, [first, others @ ..]) => format!("{first} and {} more", others.len()),
        }
    }

    /// Such as `1,200 reviews, 2024-01-01 to 2024-06-30, 3.8 stars of 5`.
    pub fn headline(&self) -> String {
        let days = self.days.map(|(first, last)| format!("{first} to {last}"));
        let stars = self
            .stars
            .get()
            .zip(self.summary.scale.top())
            .map(|(stars, top)| format!("{stars:.1} stars of {top}"));
        Vec::from_iter(
            [Some(counted(self.counted, "review")), days, stars]
                .into_iter()
                .flatten(),
        )
        .join(", ")
    }

    /// Whole sentences, on what was read and what was left out.
    pub fn notes(&self) -> Vec<String> {
        let mut notes = Vec::from_iter(self.columns_read());
        notes.extend((self.languages.listed(true)).map(|listed| format!("Languages: {listed}.")));
        notes.extend(self.unread());
        let Repeats {
            copies,
            placeholders,
        } = self.repeats;
        if copies + placeholders > 0 {
            let kinds = [
                (copies, "copied review"),
                (placeholders, "repeated placeholder"),
            ];
            let kinds = kinds
                .into_iter()
                .filter(|&(count, _)| count > 0)
                .map(|(count, kind)| counted(count, kind));
            let kinds = Vec::from_iter(kinds).join(" and ");
            notes.push(format!(
                "A repeat counts once: of {}, that leaves out {kinds}.",
                counted(self.rows, "row")
            ));
        }
        let empty = match self.empty {
            0 => String::new(),
            count => format!(", {} of them empty", grouped(count)),
        };
        notes.push(format!(
            "No opinion was found in {}{empty}.",
            counted(self.no_opinion, "review")
        ));
        let unrated = self.counted - self.stars.count;
        for (count, thing, is_told, rest) in [
            (
                self.undated,
                "review",
                self.date.is_some(),
                "had no date, and no part in the trends",
            ),
            (
                unrated,
                "review",
                self.rating.is_some(),
                "had no rating, and no part in the stars",
            ),
            (self.summary.skipped, "bad row", true, "could not be read"),
        ] {
            if count > 0 && is_told {
                notes.push(format!("{} {rest}.", counted(count, thing)));
            }
        }
        notes
    }

    /// A sentence on the reviews in languages that no model reads, if there are any.
    pub fn unread(&self) -> Option<String> {
        let (reviews, listed) = (
            counted(self.languages.unread(), "review"),
            self.languages.listed(false)?,
        );
        Some(match self.left_out {
            0 => format!("{reviews} may be in a language that the model cannot read: {listed}."),
            _ => format!(
                "{reviews} in a language that no model reads had no part in the figures: {listed}."
            ),
        })
    }

    /// The reader's warnings and the report's. A note counts the skipped rows.
    pub fn warnings(&self) -> Vec<&str> {
        let warnings = self
            .summary
            .notes
            .iter()
            .filter(|note| note.kind == NoteKind::Warning);
        warnings.map(|note| &*note.message).collect()
    }

    fn columns_read(&self) -> Option<String> {
        let quoted = |name: &String| format!("\"{}\"", shortened(name, 60));
        let text = Some(Vec::from_iter(self.columns.iter().map(quoted)).join(" and "))
            .filter(|text| !text.is_empty());
        let [by, date, rating] =
            [&self.request.by, &self.date, &self.rating].map(|name| name.as_ref().map(quoted));
        let roles = [
            ("text", text),
            ("groups", by),
            ("dates", date),
            ("ratings", rating),
        ];
        let roles = Vec::from_iter(
            roles
                .into_iter()
                .filter_map(|(role, name)| Some(format!("{role} from {}", name?))),
        );
        (!roles.is_empty()).then(|| format!("Columns read: {}.", roles.join(", ")))
    }
}
