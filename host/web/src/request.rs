//! The `ReportOptions` that JavaScript gives, as each library takes them.

use std::num::NonZero;

use anyhow::{Context, ensure};
use serde::Deserialize;
use tagtone_engine::language::Language;
use tagtone_exports::dates::Order;
use tagtone_exports::{Format, Options};
use tagtone_report::{Criteria, Merges, OwnTopics, Period, Setup};

const ORDERS: [(&str, Order); 3] = [
    ("dmy", Order::Dmy),
    ("mdy", Order::Mdy),
    ("ymd", Order::Ymd),
];

const FORMATS: [(&str, Format); 5] = [
    ("txt", Format::Txt),
    ("csv", Format::Csv),
    ("xlsx", Format::Workbook),
    ("json", Format::Json),
    ("jsonl", Format::Jsonl),
];

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "camelCase")]
pub struct Request {
    columns: Vec<String>,
    by: Option<String>,
    date: Option<String>,
    date_order: Option<String>,
    period: Option<String>,
    rating: Option<String>,
    topics: Option<String>,
    merge: Option<String>,
    title: Option<String>,
    min_confidence: f32,
    keep_markup: bool,
    language: Option<Language>,
    input_format: Option<String>,
    encoding: Option<String>,
    delimiter: Option<String>,
    no_quotes: bool,
    header_line: Option<NonZero<usize>>,
    no_header: bool,
    sheet: Option<String>,
    list: Option<String>,
    skip_errors: bool,
}

impl Request {
    pub fn parse(json: &str) -> anyhow::Result<Self> {
        // By way of a value, so that a message gives no place in a text that the caller never saw.
        let request = serde_json::from_value::<Self>(serde_json::from_str(json)?);
        let request = request.context("the options are wrong")?;
        ensure!(
            (0.0..=1.0).contains(&request.min_confidence),
            "minConfidence must be from 0 to 1"
        );
        Ok(request)
    }

    pub fn reading(&self) -> anyhow::Result<Options> {
        let mut options = Options::default();
        options.columns.clone_from(&self.columns);
        options.group.clone_from(&self.by);
        options.date.clone_from(&self.date);
        options.date_order = one_of("dateOrder", &self.date_order, &ORDERS)?;
        options.rating.clone_from(&self.rating);
        options.format = one_of("inputFormat", &self.input_format, &FORMATS)?;
        let encoding = self.encoding.as_deref().map(str::parse).transpose();
        options.encoding = encoding.context("the encoding")?;
        let delimiter = self.delimiter.as_deref().map(str::parse).transpose();
        options.delimiter = delimiter.context("the delimiter")?;
        options.no_quotes = self.no_quotes;
        options.header_line = self.header_line.map(NonZero::get);
        options.no_header = self.no_header;
        options.sheet.clone_from(&self.sheet);
        options.list.clone_from(&self.list);
        options.skip_errors = self.skip_errors;
        Ok(options)
    }

    pub fn criteria(&self) -> Criteria {
        Criteria {
            keep_markup: self.keep_markup,
            min_confidence: self.min_confidence,
            language: self.language,
            ..Criteria::default()
        }
    }

    /// `files` are the names from which the title comes, if none is given.
    pub fn setup(&self, files: &[&str]) -> anyhow::Result<Setup> {
        let periods = Period::ALL.map(|period| (period.as_str(), period));
        let title = match (&self.title, files) {
            (Some(title), _) => title.clone(),
            (None, []) => "Reviews".into(),
            (None, &[only]) => only.into(),
            (None, [first, others @ ..]) => format!("{first} and {} more", others.len()),
        };
        Ok(Setup {
            title,
            merges: rules("merge", &self.merge, Merges::read)?,
            topics: rules("topics", &self.topics, OwnTopics::read)?,
            by: self.by.clone(),
            date: self.date.clone(),
            rating: self.rating.clone(),
            period: one_of("period", &self.period, &periods)?,
        })
    }
}

/// A box that was left blank holds no rules.
fn rules<'a, R: Default>(
    option: &'a str,
    given: &'a Option<String>,
    read: impl Fn(&'a str, &'a [u8]) -> anyhow::Result<R>,
) -> anyhow::Result<R> {
    match given.as_deref().filter(|text| !text.trim().is_empty()) {
        Some(text) => read(option, text.as_bytes()),
        None => Ok(R::default()),
    }
}

fn one_of<T: Copy>(
    option: &str,
    given: &Option<String>,
    choices: &[(&str, T)],
) -> anyhow::Result<Option<T>> {
    let chosen = |given: &String| {
        let names = Vec::from_iter(choices.iter().map(|(name, _)| name));
        let found = choices.iter().find(|(name, _)| name == given);
        let found = found.map(|&(_, value)| value);
        found.with_context(|| format!("{option} must be one of {names:?}, not {given:?}"))
    };
    given.as_ref().map(chosen).transpose()
}
