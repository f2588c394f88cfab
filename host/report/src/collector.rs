//! Takes the reviews as they go by, and then makes the report. Their texts wait elsewhere.

use std::collections::{HashMap, HashSet};
use std::path::Path;
use std::sync::Arc;

use anyhow::{bail, ensure};
use tagtone_exports::Summary;
use tagtone_exports::dates::Reading;
use tagtone_exports::ratings::Rating;

use crate::analysis::Analysed;
use crate::aspects::AspectRegister;
use crate::copies;
use crate::findings::{self, PhraseRegister, Tongue};
use crate::input::Input;
use crate::languages::Languages;
use crate::register::Register;
use crate::report::Report;
use crate::review::{Mention, NEGATIVE, Opinion, POSITIVE, Review, Span};
use crate::setup::Setup;
use crate::slices::{GroupRegister, Slices};
use crate::statistics::{ratings, trends};
use crate::subjects::Subjects;
use crate::texts::TextWriter;

/// Takes analysed reviews in any order, and makes the report.
pub struct Collector {
    setup: Setup,
    reviews: Vec<Review>,
    /// For each review, the cells that only their whole column can explain.
    cells: Vec<(Option<Reading>, Option<Rating>)>,
    texts: TextWriter,
    files: Register<Arc<str>, ()>,
    groups: GroupRegister,
    aspects: AspectRegister,
    phrases: PhraseRegister,
    languages: Languages,
    left_out: u64,
}

impl Collector {
    /// One that has seen no review yet.
    pub fn new(setup: Setup) -> anyhow::Result<Self> {
        Ok(Self {
            setup,
            reviews: Vec::new(),
            cells: Vec::new(),
            texts: TextWriter::new()?,
            files: Register::default(),
            groups: GroupRegister::default(),
            aspects: AspectRegister::default(),
            phrases: PhraseRegister::default(),
            languages: Languages::default(),
            left_out: 0,
        })
    }

    /// Takes one more review.
    pub fn add(&mut self, analysed: Analysed) -> anyhow::Result<()> {
        let Analysed {
            record,
            fingerprint,
            language,
            is_read,
            is_left_out,
            aspects,
            opinions,
        } = analysed;
        self.languages.add(language, is_read);
        if is_left_out {
            self.left_out += 1;
            return Ok(());
        }
        // With `by`, a record has no group only if its groups are the languages.
        let by_language = || self.setup.by.as_ref().map(|_| language.name().into());
        let group = record.group.or_else(by_language);
        let (text, merges) = (&record.text, &mut self.setup.merges);
        let mention = |(span, polarity): (Span, u8)| Mention {
            span,
            of: self.aspects.index(&text[span.range()], merges),
            polarity,
        };
        let mentions = aspects.into_iter().map(mention).collect();
        let least = findings::least_confidences(&opinions);
        let opinions = opinions.into_iter().map(|said| Opinion {
            words: said.words,
            aspect: said.aspect,
            sentence: said.sentence,
            confidence: said.confidence,
            phrase: self.phrases.index(
                text,
                Tongue::of(language),
                said.confidence >= least[usize::from(said.polarity)],
                said,
                merges,
            ),
        });
        self.reviews.push(Review {
            opinions: opinions.collect(),
            mentions,
            text: self.texts.push(text.trim_end())?,
            fingerprint,
            file: self.files.entry(record.file, || ()).0,
            row: record.row,
            group: group.map(|cell| self.groups.index(&cell)),
            ..Review::default()
        });
        self.cells.push((record.date, record.rating));
        Ok(())
    }

    /// The report, given what reading the records found.
    pub fn finish(self, summary: &Summary) -> anyhow::Result<Report> {
        let Self {
            setup, mut reviews, ..
        } = self;
        if let Some(listed) = self.languages.listed(false).filter(|_| reviews.is_empty()) {
            bail!(
                "no model reads the language of these reviews ({listed}); if that is misjudged, name their language"
            );
        }
        ensure!(!reviews.is_empty(), "there are no reviews to report on");
        for (review, (date, rating)) in reviews.iter_mut().zip(self.cells) {
            review.day = date.and_then(|date| summary.calendar.day(date));
            review.stars = rating.map(|rating| summary.scale.stars(rating));
        }
        let mut slices = Slices::new(
            self.groups,
            setup.period,
            summary.calendar.grain,
            &mut reviews,
        );
        let files = short_names(&self.files.into_keys(), &mut slices);
        let aspects = self.aspects.count(&mut reviews, &mut slices);
        let repeats = copies::count_once(&mut reviews);
        slices.count(&reviews);

        let texts = self.texts.finish()?;
        let mut phrases = self.phrases.finish(&mut reviews);
        let mut findings = findings::find(&reviews, &mut phrases, &texts, &setup.merges)?;
        let mut warnings = Vec::from_iter(setup.merges.warnings());
        warnings.extend(setup.topics.mark(&mut reviews, &phrases, &texts)?);
        let own_topics = setup.topics.names();
        let mut subjects = Subjects::count(
            &reviews,
            &phrases,
            &findings,
            own_topics.len(),
            aspects.len(),
        );

        let members = findings.iter().enumerate().map(|(index, finding)| {
            &*subjects.tallies[subjects.finding(index)][finding.polarity].members
        });
        let gains = ratings::gains(&reviews, &Vec::from_iter(members));
        for (finding, gain) in findings.iter_mut().zip(gains.into_iter().flatten()) {
            finding.gain = Some(gain);
        }
        test_trends(&reviews, &mut subjects);

        let input = Input::new(
            summary,
            &setup,
            &reviews,
            repeats,
            (self.languages, self.left_out),
            warnings,
        );
        Ok(Report {
            title: setup.title,
            input,
            files,
            reviews,
            texts,
            slices,
            phrases,
            findings,
            own_topics,
            aspects,
            subjects,
        })
    }
}

fn test_trends(reviews: &[Review], subjects: &mut Subjects) {
    let tested = subjects.first_aspect();
    let tallies = subjects.tallies[..tested].iter_mut();
    let tallies = Vec::from_iter(tallies.flat_map(|tallies| &mut tallies[POSITIVE..=NEGATIVE]));
    let found = trends::test(
        reviews,
        &Vec::from_iter(tallies.iter().map(|tally| &*tally.members)),
    );
    for (tally, trend) in tallies.into_iter().zip(found) {
        tally.trend = trend;
    }
}

/// Files go by their own names if those differ, as groups too, so that a page shows no folders.
fn short_names(paths: &[Arc<str>], slices: &mut Slices) -> Vec<String> {
    let own_name = |path: &str| {
        Path::new(path)
            .file_name()
            .map_or(path.into(), |name| name.display().to_string())
    };
    let names = Vec::from_iter(paths.iter().map(|path| own_name(path)));
    if HashSet::<&String>::from_iter(&names).len() < names.len() {
        return paths.iter().map(|path| path.to_string()).collect();
    }
    let renamed = HashMap::<_, _>::from_iter(paths.iter().map(|path| &**path).zip(&names));
    for group in &mut slices.groups {
        if let Some(name) = renamed.get(&*group.name) {
            group.name.clone_from(name);
        }
    }
    names
}
