//! A file's columns with their first cells, and the part that the reader finds for each.

use serde_json::{Value, json};
use tagtone_exports::{Options, Reader, Record, Sink, SinkError};
use wasm_bindgen::prelude::*;

use crate::request;

/// A fault in a later record is told when the report is made.
const SAMPLED_RECORDS: usize = 200;

/// A `Preview` of a file, given the `ReportOptions` that say how to read it.
#[wasm_bindgen]
pub fn preview(name: &str, bytes: &[u8], options: &str) -> Result<String, JsError> {
    Ok(described(name, bytes, request(options)?.options()).to_string())
}

fn described(name: &str, bytes: &[u8], options: Options) -> Value {
    let (mut reader, mut room) = (Reader::new(options), Room(SAMPLED_RECORDS));
    let problem = reader.read(name, bytes, &mut room).err();
    let layout = reader.layouts().first().cloned().unwrap_or_default();
    let columns = layout.columns.iter().enumerate().map(|(index, name)| {
        let role = match Some(index) {
            _ if layout.review.contains(&index) => Some("review"),
            own if own == layout.date => Some("date"),
            own => (own == layout.rating).then_some("rating"),
        };
        json!({"name": name, "key": layout.key(index), "example": layout.examples[index], "role": role})
    });
    let problem = problem
        .filter(|_| room.0 > 0)
        .map(|error| error.to_string());
    json!({"columns": Vec::from_iter(columns), "problem": problem})
}

/// Ends the reading after so many records.
struct Room(usize);

impl Sink for Room {
    fn take(&mut self, _: Record) -> Result<(), SinkError> {
        self.0 -= 1;
        if self.0 == 0 {
            Err("the sample is full".into())
        } else {
            Ok(())
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Each column's key, role and example, then the problem.
    fn shown(name: &str, text: &str) -> Vec<String> {
        let preview = described(
            name,
            text.as_bytes(),
            tagtone_report::Request::default().options(),
        );
        let columns = preview["columns"].as_array().unwrap().iter();
        let columns = columns.map(|own| {
            format!("{} {} {}", own["key"], own["role"], own["example"]).replace('"', "")
        });
        columns
            .chain(preview["problem"].as_str().map(String::from))
            .collect()
    }

    #[test]
    fn each_column_has_its_role_and_its_own_example() {
        let line = r#"{"n":1,"pros":"Good pay","cons":"Long hours","day":"2024-01-31","stars":4}"#;
        let expected = [
            "n null 1",
            "pros review Good pay",
            "cons review Long hours",
            "day date 2024-01-31",
            "stars rating 4",
        ];
        assert_eq!(shown("a.jsonl", line), expected);
    }

    #[test]
    fn columns_are_listed_when_the_review_cannot_be_told_and_a_long_file_is_no_problem() {
        let doubtful = shown("a.csv", "review,review,stars\nGood pizza,Rude staff,4\n");
        assert_eq!(
            doubtful[..3],
            ["1 null Good pizza", "2 null Rude staff", "stars rating 4"]
        );
        assert!(doubtful[3].contains("--column"));
        assert!(shown("a.txt", &"Good pizza\n".repeat(300)).is_empty());
    }
}
