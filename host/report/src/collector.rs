//! Takes the reviews as they go by, and then makes the report. Their texts wait elsewhere.

use std::collections::{HashMap, HashSet};
use std::io;
use std::sync::Arc;

use indexmap::IndexSet;
use tagtone_exports::Summary;
use tagtone_exports::dates::Reading;
use tagtone_exports::ratings::Rating;

use crate::aspects::AspectRegister;
use crate::findings::{self, Lookup, PhraseRegister};
use crate::input::{Input, own_name};
use crate::own_topics::OwnTopics;
use crate::review::{Mention, NEGATIVE, Opinion, POSITIVE, Review, Span};
use crate::slices::{GroupRegister, Slices};
use crate::spelling::Merges;
use crate::statistics::{ratings, trends};
use crate::subjects::Subjects;
use crate::texts::TextWriter;
use crate::{Analysed, Error, Languages, Report, Request, Rules, copies};

/// Takes analysed reviews in any order, and makes the report.
pub struct Collector {
    merges: Merges,
    own_topics: OwnTopics,
    has_groups: bool,
    reviews: Vec<Review>,
    /// For each review, the cells that only their whole column can explain.
    cells: Vec<(Option<Reading>, Option<Rating>)>,
    texts: TextWriter,
    files: IndexSet<Arc<str>>,
    groups: GroupRegister,
    aspects: AspectRegister,
    phrases: PhraseRegister,
    pub languages: Languages,
    left_out: u64,
}

impl Collector {
    pub fn new(request: &Request) -> Result<Self, Error> {
        Ok(Self {
            merges: Rules::read(&request.merge, "merge", Merges::read)?,
            own_topics: Rules::read(&request.topics, "topics", OwnTopics::read)?,
            has_groups: request.by.is_some(),
            reviews: Vec::new(),
            cells: Vec::new(),
            texts: TextWriter::new()?,
            files: IndexSet::new(),
            groups: GroupRegister::default(),
            aspects: AspectRegister::default(),
            phrases: PhraseRegister::default(),
            languages: Languages::default(),
            left_out: 0,
        })
    }

    pub fn add(&mut self, reviews: Vec<Analysed>) -> io::Result<()> {
        reviews
            .into_iter()
            .try_for_each(|review| self.add_one(review))
    }

    fn add_one(&mut self, found: Analysed) -> io::Result<()> {
        let (record, language) = (found.record, found.language);
        self.languages.add(language, found.is_read);
        if found.is_left_out {
            self.left_out += 1;
            return Ok(());
        }
        // With `by`, a record has no group only if its groups are the languages.
        let group = (record.group).or_else(|| self.has_groups.then(|| language.name().into()));
        let (text, merges) = (&record.text, &mut self.merges);
        let mention = |(span, polarity): (Span, u8)| Mention {
            span,
            of: self.aspects.index(&text[span.range()], merges),
            polarity,
        };
        let mentions = found.aspects.into_iter().map(mention).collect();
        let (least, lookup) = (
            findings::least_confidences(&found.opinions),
            Lookup::of(language),
        );
        let opinions = found.opinions.into_iter().map(|opinion| {
            let is_sure = opinion.confidence >= least[usize::from(opinion.polarity)];
            Opinion {
                words: opinion.words,
                aspect: opinion.aspect,
                sentence: opinion.sentence,
                confidence: opinion.confidence,
                phrase: self.phrases.index(text, lookup, is_sure, opinion, merges),
            }
        });
        self.reviews.push(Review {
            opinions: opinions.collect(),
            mentions,
            text: self.texts.push(text.trim_end())?,
            fingerprint: found.fingerprint,
            file: self.files.insert_full(record.file).0 as u32,
            row: record.row,
            group: group.map(|cell| self.groups.index(&cell)),
            ..Review::default()
        });
        self.cells.push((record.date, record.rating));
        Ok(())
    }

    /// The report, given what reading the records found.
    pub fn finish(self, request: Request, mut summary: Summary) -> Result<Report, Error> {
        let mut reviews = self.reviews;
        if reviews.is_empty() {
            return Err(self
                .languages
                .listed(false)
                .map_or(Error::NoReviews, Error::Unread));
        }
        for (review, (date, rating)) in reviews.iter_mut().zip(self.cells) {
            review.day = date.and_then(|date| summary.calendar.day(date));
            review.stars = rating.map(|rating| summary.scale.stars(rating));
        }
        let mut slices = Slices::new(
            self.groups,
            request.period,
            summary.calendar.grain,
            &mut reviews,
        );
        let files = short_names(&self.files, &mut slices);
        let repeats = copies::count_once(&mut reviews);
        slices.count(&reviews);
        let aspects = self.aspects.count(&mut reviews, &mut slices);

        let texts = self.texts.finish()?;
        let mut phrases = self.phrases.finish(&mut reviews);
        let mut findings = findings::find(&reviews, &mut phrases, &texts, &self.merges)?;
        let idle_topics = self.own_topics.mark(&mut reviews, &phrases, &texts)?;
        (self.merges.warnings().chain(idle_topics)).for_each(|warning| summary.warn(warning));
        let own_topics = self.own_topics.names;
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
            request,
            summary,
            &reviews,
            repeats,
            self.languages,
            self.left_out,
        );
        Ok(Report {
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
fn short_names(paths: &IndexSet<Arc<str>>, slices: &mut Slices) -> Vec<String> {
    let names = Vec::from_iter(paths.iter().map(|path| own_name(path).to_string()));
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
