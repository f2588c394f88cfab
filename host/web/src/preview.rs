//! A file's columns with their first cells, and the part that each seems to play.

use serde::Serialize;
use tagtone_exports::ratings::Rating;
use tagtone_exports::wording::shortened;
use tagtone_exports::{Layout, Options, Reader, Record, Sink, SinkError, cell_text, dates};
use wasm_bindgen::prelude::*;

use crate::request::Request;
use crate::{json, thrown};

const SAMPLED_RECORDS: usize = 200;
const EXAMPLE_LETTERS: usize = 120;

/// A bare number may be a date or a rating, so its column's name must say so.
const DATE_NAMES: [&str; 6] = ["date", "time", "day", "posted", "created", "published"];
const RATING_NAMES: [&str; 3] = ["rating", "star", "score"];

#[derive(Serialize)]
struct Preview {
    columns: Vec<Column>,
    /// What keeps the file from being read as it stands.
    problem: Option<String>,
}

#[derive(Serialize)]
struct Column {
    name: String,
    /// What names it in an option.
    key: String,
    example: String,
    role: Option<Role>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
enum Role {
    Review,
    Date,
    Rating,
}

/// A `Preview` of a file, given the `ReportOptions` that say how to read it.
#[wasm_bindgen]
pub fn preview(name: &str, bytes: &[u8], options: &str) -> Result<String, JsError> {
    let options = Request::parse(options).and_then(|request| request.reading());
    json(&Preview::of(name, bytes, options.map_err(thrown)?))
}

impl Preview {
    fn of(name: &str, bytes: &[u8], mut options: Options) -> Self {
        options.keep_all = true;
        let (layout, mut sample, problem) = Sample::read(name, bytes, options.clone());
        let mut in_text = layout.review.clone();
        if in_text.len() != 1 && !layout.columns.is_empty() {
            // With one column as the review, every cell comes apart from the rest.
            options.columns = vec![key(&layout.columns, 0)];
            let (again, cells, _) = Sample::read(name, bytes, options);
            if again.columns == layout.columns {
                (in_text, sample) = (again.review, cells);
            }
        }
        let mut taken = Vec::new();
        let columns = layout.columns.iter().enumerate().map(|(index, name)| {
            let cells = sample.cells(index, &in_text);
            let role = match layout.review.contains(&index) {
                true => Some(Role::Review),
                false => likely_role(name, &cells).filter(|role| !taken.contains(role)),
            };
            taken.extend(role);
            Column {
                name: name.clone(),
                key: key(&layout.columns, index),
                example: shortened(cells.first().map_or("", |cell| cell), EXAMPLE_LETTERS),
                role,
            }
        });
        let columns = columns.collect();
        Self { columns, problem }
    }
}

/// A name finds its column in further files too, but only a number tells namesakes apart.
fn key(names: &[String], index: usize) -> String {
    let name = &names[index];
    match !name.is_empty() && names.iter().filter(|other| *other == name).count() == 1 {
        true => name.clone(),
        false => (index + 1).to_string(),
    }
}

fn likely_role(name: &str, cells: &[String]) -> Option<Role> {
    let name = name.to_lowercase();
    let is_called = |names: &[&str]| names.iter().any(|part| name.contains(part));
    let is_number = |cell: &String| cell.trim().parse::<f64>().is_ok();
    let cells_as_text = || cells.iter().map(String::as_str);
    if (is_called(&DATE_NAMES) || !cells.iter().any(is_number)) && dates::are_dates(cells_as_text())
    {
        return Some(Role::Date);
    }
    let ratings: Result<Vec<_>, _> = cells_as_text().map(Rating::parse).collect();
    let are_ratings = ratings.is_ok_and(|ratings| ratings.iter().any(Option::is_some));
    (is_called(&RATING_NAMES) && are_ratings).then_some(Role::Rating)
}

#[derive(Default)]
struct Sample(Vec<Record>);

impl Sink for Sample {
    fn take(&mut self, record: Record) -> Result<(), SinkError> {
        self.0.push(record);
        match self.is_full() {
            true => Err("the sample is full".into()),
            false => Ok(()),
        }
    }
}

impl Sample {
    fn read(name: &str, bytes: &[u8], options: Options) -> (Layout, Self, Option<String>) {
        let (mut reader, mut sample) = (Reader::new(options), Self::default());
        let problem = reader.read(name, bytes, &mut sample).err();
        let problem = problem.filter(|_| !sample.is_full());
        let layout = reader.layouts().first().cloned().unwrap_or_default();
        (layout, sample, problem.map(|error| error.to_string()))
    }

    fn is_full(&self) -> bool {
        self.0.len() == SAMPLED_RECORDS
    }

    /// A column's cells that are not empty. The records' values are the columns not `in_text`.
    fn cells(&self, column: usize, in_text: &[usize]) -> Vec<String> {
        let kept = column - in_text.iter().filter(|&&index| index < column).count();
        let cell = |record: &Record| match in_text.contains(&column) {
            true => Some(record.text.clone()),
            false => Some(cell_text(record.values.get(kept)?).into_owned()),
        };
        let cells = self.0.iter().filter_map(cell);
        cells.filter(|cell| !cell.trim().is_empty()).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn described(name: &str, text: &str) -> (Vec<String>, Option<String>) {
        let Preview { columns, problem } = Preview::of(name, text.as_bytes(), Options::default());
        let describe =
            |column: Column| format!("{} {:?} {}", column.key, column.role, column.example);
        (columns.into_iter().map(describe).collect(), problem)
    }

    #[test]
    fn only_plain_dates_and_ratings_are_suggested() {
        let text = "id,when,review,edited,helpful,Stars\n45000,2024-01-31,Very good pizza,2024-02-01,3,4\n";
        let expected = [
            "id None 45000",
            "when Some(Date) 2024-01-31",
            "review Some(Review) Very good pizza",
            "edited None 2024-02-01",
            "helpful None 3",
            "Stars Some(Rating) 4",
        ];
        assert_eq!(
            described("a.csv", text),
            (expected.map(String::from).into(), None)
        );
    }

    #[test]
    fn each_half_of_a_review_has_its_own_example() {
        let (columns, _) = described(
            "a.jsonl",
            r#"{"n":1,"pros":"Good pay here","cons":"Long hours too"}"#,
        );
        let expected = [
            "n None 1",
            "pros Some(Review) Good pay here",
            "cons Some(Review) Long hours too",
        ];
        assert_eq!(columns, expected);
    }

    #[test]
    fn columns_are_listed_when_the_review_cannot_be_told() {
        let (columns, problem) = described("a.csv", "review,review\nGood pizza,Rude staff\n");
        assert_eq!(columns, ["1 None Good pizza", "2 None Rude staff"]);
        assert!(problem.unwrap().contains("--column"));
    }

    #[test]
    fn a_long_file_is_no_problem() {
        assert_eq!(
            described("a.txt", &"Good pizza\n".repeat(300)),
            (vec![], None)
        );
    }
}
