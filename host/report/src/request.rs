//! All that a user may ask of a report. A field here is an option of the command, of Python and of
//! JavaScript, and its comment is the command's help.

use std::ffi::OsString;
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use heck::ToSnakeCase;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};
use tagtone_engine::MinConfidence;
use tagtone_engine::language::Language;
use tagtone_exports::dates::{Order, Period};
use tagtone_exports::{Finds, Options};

use crate::error::{Error, explained};

/// All that a user may ask of a report. By default everything is found.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[cfg_attr(feature = "clap", derive(clap::Args), command(about = None, long_about = None))]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Request {
    /// Compare the values of this column, such as products or branches. "file" compares the files,
    /// and "language" the languages.
    #[cfg_attr(feature = "clap", arg(long, value_name = "COLUMN"))]
    pub by: Option<String>,
    /// Show the trend over the dates in this column. By default one is looked for.
    #[cfg_attr(feature = "clap", arg(long, value_name = "COLUMN"))]
    pub date: Option<String>,
    /// Look for no column of dates.
    #[cfg_attr(feature = "clap", arg(long, conflicts_with = "date"))]
    pub no_date: bool,
    /// How to read a date such as 01/02/24, if the column's other dates do not prove it.
    #[cfg_attr(feature = "clap", arg(long, value_name = "ORDER"))]
    pub date_order: Option<Order>,
    /// The steps of the trend. By default they suit the dates.
    #[cfg_attr(feature = "clap", arg(long))]
    pub period: Option<Period>,
    /// Relate the findings to the ratings in this column, such as 4, 4 stars or 8/10. By default one
    /// is looked for.
    #[cfg_attr(feature = "clap", arg(long, value_name = "COLUMN"))]
    pub rating: Option<String>,
    /// Look for no column of ratings.
    #[cfg_attr(feature = "clap", arg(long, conflicts_with = "rating"))]
    pub no_rating: bool,
    /// Your own topics to count, in lines such as "luggage: bag, lost my suitcase".
    #[cfg_attr(feature = "clap", arg(long, value_name = "FILE"))]
    pub topics: Option<Rules>,
    /// Aspects to count as one, in lines such as "battery: battery life, charge".
    #[cfg_attr(feature = "clap", arg(long, value_name = "FILE"))]
    pub merge: Option<Rules>,
    /// The page's title. By default it is the names of the files.
    #[cfg_attr(feature = "clap", arg(long))]
    pub title: Option<String>,
    /// Leave out aspects and opinions whose confidence, from 0 to 1, is below this.
    #[cfg_attr(feature = "clap", arg(long, value_name = "P", default_value = "0"))]
    pub min_confidence: MinConfidence,
    /// Leave tags and entities in the quotations. They are still never aspects.
    #[cfg_attr(feature = "clap", arg(long))]
    pub keep_markup: bool,
    /// The language of every review. The command takes it with the model's options.
    #[cfg_attr(feature = "clap", arg(skip))]
    pub language: Option<Language>,
    /// How to read the files.
    #[cfg_attr(feature = "clap", command(flatten, next_help_heading = "Input"))]
    #[serde(flatten)]
    pub reading: Options,
}

impl Request {
    /// From an object of options, named as in Python or in camel case. A null is no option.
    pub fn from_json(options: Map<String, Value>) -> Result<Self, Error> {
        let (mut request, mut fields) = (Self::default(), Map::new());
        // One at a time, so that an error names its option.
        for (name, value) in options.into_iter().filter(|(_, value)| !value.is_null()) {
            fields.insert(name.to_snake_case(), value);
            request = Self::deserialize(&fields).map_err(|cause| Error::Option {
                name,
                cause: cause.to_string(),
            })?;
        }
        Ok(request)
    }

    /// What the reader is to do.
    pub fn options(&self) -> Options {
        let mut options = self.reading.clone();
        (options.group, options.date_order) = (self.by.clone(), self.date_order);
        (options.date, options.rating) = (self.date.clone(), self.rating.clone());
        options.finds = Finds {
            date: !self.no_date,
            rating: !self.no_rating,
        };
        options
    }

    /// The files that it names, which no output may replace.
    pub fn paths(&self) -> impl Iterator<Item = &Path> {
        [&self.topics, &self.merge]
            .into_iter()
            .filter_map(|rules| match rules {
                Some(Rules::File { path }) => Some(&**path),
                _ => None,
            })
    }
}

/// Lines that the user wrote.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(untagged, expecting = "expected lines of text")]
pub enum Rules {
    /// The lines themselves. A blank text holds no rules.
    Text(String),
    /// A file of them.
    File {
        /// Where it is.
        path: PathBuf,
    },
}

impl From<OsString> for Rules {
    fn from(path: OsString) -> Self {
        Self::File { path: path.into() }
    }
}

impl Rules {
    /// What `parse` makes of an option's rules, given a name for its messages.
    pub(crate) fn read<R: Default>(
        rules: &Option<Self>,
        option: &str,
        parse: impl Fn(&str, &mut dyn Read) -> Result<R, Error>,
    ) -> Result<R, Error> {
        match rules {
            Some(Self::Text(text)) if !text.trim().is_empty() => {
                parse(option, &mut text.as_bytes())
            }
            Some(Self::File { path }) => {
                let name = path.display().to_string();
                parse(&name, &mut File::open(path).map_err(explained(&name))?)
            }
            _ => Ok(R::default()),
        }
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn parsed(options: Value) -> Result<Value, String> {
        let request = Request::from_json(serde_json::from_value(options).unwrap());
        request
            .map(|request| json!(request))
            .map_err(|error| error.to_string())
    }

    #[test]
    fn a_request_survives_json_and_a_fault_names_its_option() {
        let given = json!({"dateOrder": "mdy", "column": ["a"], "delimiter": "tab", "encoding": "latin1", "by": null});
        let stored = parsed(given).unwrap();
        assert_eq!([&stored["date_order"], &stored["delimiter"]], ["mdy", "\t"]);
        assert_eq!(parsed(stored.clone()), Ok(stored));
        for (name, value) in [
            ("ratings", json!("a")),
            ("noHeader", json!(1)),
            ("min_confidence", json!(2)),
        ] {
            let error = parsed(json!({"by": "shop", name: value})).unwrap_err();
            assert!(
                error.starts_with(&format!("the option {name}: ")),
                "{error}"
            );
        }
    }

    #[test]
    fn python_and_javascript_declare_every_option() {
        let python = include_str!("../../python/python/tagtone/_report.py");
        let script = include_str!("../../web/npm/types.ts");
        for name in json!(Request::default()).as_object().unwrap().keys() {
            let in_python = if name == "columns" { "column" } else { name };
            assert!(python.contains(&format!("    {in_python}: ")), "{name}");
            let in_script = heck::AsLowerCamelCase(name);
            assert!(script.contains(&format!("  {in_script}?: ")), "{name}");
        }
    }
}
