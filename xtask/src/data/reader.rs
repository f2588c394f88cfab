//! Finding the reviews in a file.

use anyhow::{Context, Result, anyhow};
use serde::Deserialize;
use serde_json::Value;
use std::slice;

/// What stands before a piece of text, and what ends it.
type Tags = (String, String);

#[derive(Deserialize)]
#[serde(rename_all = "kebab-case", deny_unknown_fields)]
pub enum Reader {
    /// The column of this name.
    Csv(String),
    /// This field of each object, in JSON lines or in an array.
    Json(String),
    /// Each line's cells between tabs, but for the first few.
    Tabs { skip: usize },
    /// Each piece between any of these tags. The pieces of one `record` make one review.
    Tagged {
        between: Vec<Tags>,
        record: Option<Tags>,
    },
    /// Any format that `tagtone-corpus` reads.
    Labelled,
}

impl Reader {
    /// Gives each review to `take`.
    pub fn read(&self, content: &str, take: &mut impl FnMut(&str)) -> Result<()> {
        match self {
            Self::Csv(name) => {
                let mut table = csv::Reader::from_reader(content.as_bytes());
                let column = table.headers()?.iter().position(|header| header == name);
                let column = column.with_context(|| format!("there is no column {name}"))?;
                for row in table.records() {
                    take(&row?[column]);
                }
            }
            Self::Json(field) => {
                for value in serde_json::Deserializer::from_str(content).into_iter::<Value>() {
                    let value = value?;
                    let alone = slice::from_ref(&value);
                    for object in value.as_array().map_or(alone, Vec::as_slice) {
                        let text = object[field].as_str();
                        take(text.with_context(|| format!("an object has no text in {field}"))?);
                    }
                }
            }
            Self::Tabs { skip } => content
                .lines()
                .flat_map(|line| line.split('\t').skip(*skip))
                .for_each(take),
            Self::Tagged { between, record } => {
                let pieces = |text| between.iter().flat_map(move |tags| inside(text, tags));
                match record {
                    None => pieces(content).for_each(take),
                    Some(tags) => inside(content, tags)
                        .for_each(|record| take(&pieces(record).collect::<Vec<_>>().join(" "))),
                }
            }
            Self::Labelled => tagtone_corpus::parse(content)
                .map_err(|fault| anyhow!("line {}: {}", fault.line, fault.cause))?
                .iter()
                .for_each(|record| take(&record.text)),
        }
        Ok(())
    }
}

/// A piece that is never closed ends where the next opens.
fn inside<'a>(text: &'a str, (open, close): &'a Tags) -> impl Iterator<Item = &'a str> {
    text.split(open)
        .skip(1)
        .map(move |rest| rest.split_once(close).map_or(rest, |(piece, _)| piece))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(reader: &str, content: &str) -> Result<Vec<String>> {
        let mut reviews = Vec::new();
        let reader: Reader = reader.parse::<toml::Value>()?.try_into()?;
        reader.read(content, &mut |review| reviews.push(review.into()))?;
        Ok(reviews)
    }

    #[test]
    fn each_reader_finds_the_reviews_and_nothing_else() {
        let cases = [
            (r#"{ csv = "say" }"#, "id,say\n1,\"Hot, fresh\"\n2,Cold\n"),
            (
                r#"{ json = "say" }"#,
                "{\"id\": 1, \"say\": \"Hot, fresh\"}\n{\"say\": \"Cold\"}\n",
            ),
            (
                r#"{ json = "say" }"#,
                r#"[{"id": 1, "say": "Hot, fresh"}, {"say": "Cold"}]"#,
            ),
            ("{ tabs.skip = 1 }", "May 1\tHot, fresh\r\nMay 2\tCold\r\n"),
            (
                r#"{ tagged.between = [["<a>", "</a>"], ["<b>", "</b>"]] }"#,
                "<id>1</id><a>Hot, fresh</a>\n<b>Cold</b>",
            ),
            (
                r#"{ tagged = { record = ["@shop", "@"], between = [["=", "\n"]] } }"#,
                "@shop\n=Hot,\n=fresh\n@news\n=Rain\n@shop\n=Cold",
            ),
            (
                r#""labelled""#,
                "Hot , fresh####[([-1], [0], 'POS')]####Food\nCold####[([-1], [0], 'NEG')]####Food",
            ),
        ];
        for (reader, content) in cases {
            let reviews = read(reader, content).unwrap();
            assert_eq!(reviews, ["Hot, fresh", "Cold"], "{reader}");
        }
    }

    #[test]
    fn a_missing_column_or_field_is_named() {
        for (reader, content) in [("csv", "id\n1\n"), ("json", r#"{"id": 1}"#)] {
            let error = read(&format!("{{ {reader} = 'say' }}"), content).unwrap_err();
            assert!(error.to_string().ends_with(" say"), "{error}");
        }
    }
}
