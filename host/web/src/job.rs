//! From files to a report. Every file is read first, so that a bad row is told before the slow work.

use std::collections::VecDeque;

use serde_json::json;
use tagtone_engine::language::{Language, identify};
use tagtone_engine::markup;
use tagtone_exports::wording::grouped;
use tagtone_exports::{NoteKind, Reader, Record, Sink, SinkError, Summary};
use tagtone_report::{Analysed, Collector, Criteria, Format, Languages, Row, Rows};
use wasm_bindgen::prelude::*;

use crate::request::Request;
use crate::{json, thrown};

/// A module has 4 GB at most, and the texts are held several times over while the report is made.
const MOST_REVIEWS: usize = 500_000;
const MOST_MEGABYTES: usize = 150;

/// A batch is full at this much text, some tenths of a second's work, or at this many reviews.
const BATCH_BYTES: usize = 16 << 10;
const BATCH_REVIEWS: usize = 512;

pub(crate) type Batch = (Vec<Row>, Criteria);

/// The reviews of the files that have been read so far.
#[wasm_bindgen]
pub struct Intake {
    request: Request,
    reader: Reader,
    waiting: Waiting,
}

#[derive(Default)]
struct Waiting {
    records: VecDeque<Record>,
    bytes: usize,
}

impl Sink for Waiting {
    fn take(&mut self, record: Record) -> Result<(), SinkError> {
        self.bytes += record.size();
        if self.records.len() == MOST_REVIEWS || self.bytes > MOST_MEGABYTES * 1_000_000 {
            let most = grouped(MOST_REVIEWS as u64);
            let limit = format!("over {most} reviews or {MOST_MEGABYTES} MB of text");
            return Err(format!("{limit}; the tagtone command reads more").into());
        }
        self.records.push_back(record);
        Ok(())
    }
}

#[wasm_bindgen]
impl Intake {
    /// With `ReportOptions`.
    #[wasm_bindgen(constructor)]
    pub fn new(options: &str) -> Result<Intake, JsError> {
        let request = Request::parse(options).map_err(thrown)?;
        Ok(Self {
            reader: Reader::new(request.reading().map_err(thrown)?),
            request,
            waiting: Waiting::default(),
        })
    }

    /// Reads one more file.
    pub fn read(&mut self, name: &str, bytes: &[u8]) -> Result<(), JsError> {
        let outcome = self.reader.read(name, bytes, &mut self.waiting);
        outcome.map_err(thrown)
    }

    /// The job for all that was read.
    #[wasm_bindgen(js_name = takeJob)]
    pub fn take_job(&mut self) -> Result<Job, JsError> {
        let unused = Reader::new(Default::default());
        let summary = std::mem::replace(&mut self.reader, unused).finish();
        let summary = summary.map_err(thrown)?;
        let files = Vec::from_iter(summary.files.iter().map(|layout| &*layout.file));
        let collector = self.request.setup(&files).and_then(Collector::new);
        let records = VecDeque::from(Rows::all(std::mem::take(&mut self.waiting).records));
        let (criteria, mut languages) = (self.request.criteria(), Languages::default());
        for (Record { text, .. }, usual) in &records {
            let language = criteria
                .language
                .unwrap_or_else(|| identify(&markup::blank(text), *usual));
            languages.add(language, language == Language::ENGLISH);
        }
        Ok(Job {
            collector: Some(collector.map_err(thrown)?),
            records,
            criteria,
            summary,
            languages,
        })
    }
}

/// Hands out batches, and takes them back in any order.
#[wasm_bindgen]
pub struct Job {
    records: VecDeque<Row>,
    criteria: Criteria,
    summary: Summary,
    languages: Languages,
    collector: Option<Collector>,
}

#[wasm_bindgen]
impl Job {
    /// A `Reading`.
    pub fn reading(&self) -> Result<String, JsError> {
        let notes = self.summary.notes.iter();
        let warnings = notes.filter(|note| note.kind != NoteKind::Choice);
        let others = self
            .languages
            .ranked()
            .into_iter()
            .filter(|count| !count.read);
        json(&json!({
            "reviews": self.summary.reviews,
            "otherLanguages": Vec::from_iter(others.map(|count| json!({"language": count.name, "tag": count.language, "reviews": count.reviews}))),
            "warnings": Vec::from_iter(warnings.map(|note| &note.message)),
        }))
    }

    /// The next batch for `Model.work`, while there is one.
    #[wasm_bindgen(js_name = nextBatch)]
    pub fn next_batch(&mut self) -> Result<Option<Vec<u8>>, JsError> {
        let (mut records, mut bytes) = (Vec::new(), 0);
        while bytes < BATCH_BYTES
            && records.len() < BATCH_REVIEWS
            && let Some(record) = self.records.pop_front()
        {
            bytes += record.0.text.len();
            records.push(record);
        }
        let batch: Option<Batch> = (!records.is_empty()).then_some((records, self.criteria));
        let batch = batch.as_ref().map(serde_json::to_vec).transpose();
        batch.map_err(thrown)
    }

    /// Takes what `Model.work` gave, and says how many reviews that was.
    pub fn collect(&mut self, worked: &[u8]) -> Result<usize, JsError> {
        let reviews: Vec<Analysed> = serde_json::from_slice(worked).map_err(thrown)?;
        let (collector, count) = (self.collector.as_mut().ok_or_else(finished)?, reviews.len());
        let outcome = reviews
            .into_iter()
            .try_for_each(|review| collector.add(review));
        outcome.map(|()| count).map_err(thrown)
    }

    /// The report, once every batch is back.
    pub fn finish(&mut self) -> Result<Report, JsError> {
        let collector = self.collector.take().ok_or_else(finished)?;
        collector.finish(&self.summary).map(Report).map_err(thrown)
    }
}

fn finished() -> JsError {
    JsError::new("the job is finished")
}

/// A finished report.
#[wasm_bindgen]
pub struct Report(tagtone_report::Report);

#[wasm_bindgen]
impl Report {
    /// The page.
    pub fn html(&self) -> Result<String, JsError> {
        self.written(Format::Html)
    }

    /// All its figures.
    pub fn json(&self) -> Result<String, JsError> {
        self.written(Format::Json)
    }

    /// A row for each finding.
    #[wasm_bindgen(js_name = findingsCsv)]
    pub fn findings_csv(&self) -> Result<String, JsError> {
        self.written(Format::FindingsCsv)
    }

    /// A row for each aspect.
    #[wasm_bindgen(js_name = aspectsCsv)]
    pub fn aspects_csv(&self) -> Result<String, JsError> {
        self.written(Format::Csv)
    }

    /// The user's rules that matched nothing.
    pub fn warnings(&self) -> Vec<String> {
        self.0.warnings().to_vec()
    }

    fn written(&self, format: Format) -> Result<String, JsError> {
        String::from_utf8(format.write(&self.0).map_err(thrown)?).map_err(thrown)
    }
}
