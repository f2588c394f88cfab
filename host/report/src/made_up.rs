//! Made-up reviews with their answers, for tests.

use chrono::{Days, NaiveDate};
use tagtone_exports::ratings::Rating;
use tagtone_exports::{Record, Summary};

use crate::analysis::{Analysed, FoundOpinion};
use crate::collector::Collector;
use crate::review::Span;
use crate::{Report, Request};

/// Each is its polarity, topic, sentence, aspect and words.
const DELAYS: &[&str] = &[
    "-|waiting|Our flight was delayed.|flight|delayed",
    "-|waiting|The flight was delayed again.|flight|delayed",
    "-|waiting|Yet another delayed flight.|flight|delayed",
    "-|waiting|There was a long delay.||long delay",
];
pub const RUDENESS: &[&str] = &[
    "-|staff|The staff were rude.|staff|rude",
    "-|staff|Very rude staff at the gate.|staff|rude",
    "-|staff|I found the staff unfriendly.|staff|unfriendly",
];
const SEATS: &[&str] = &[
    "-|comfort|The seats were cramped.|seats|cramped",
    "-|size|Such cramped seats!|seats|cramped",
];
pub const FARES: &[&str] = &[
    "+|price|The fares are cheap.|fares|cheap",
    "+|price|A cheap fare.|fare|cheap",
];
const VERDICTS: &[&str] = &[
    "-|overall|Never again.||Never again",
    "-|other|It was awful.||awful",
];
pub const LUGGAGE: &str = "-|delivery|They lost my suitcase.|suitcase|lost";

/// A review of these sentences. One with no bars holds no opinion.
pub fn review(sentences: &[&str]) -> Analysed {
    let (mut text, mut opinions, mut aspects) = (String::new(), Vec::new(), Vec::new());
    for line in sentences {
        let [sign, topic, sentence, aspect, words] = Vec::from_iter(line.split('|'))[..] else {
            text += line;
            continue;
        };
        let span = |part: &str| {
            let start = text.len() + sentence.find(part).unwrap();
            Span::new(start..start + part.len())
        };
        let (polarity, aspect) = (
            u8::from(sign == "-"),
            (!aspect.is_empty()).then(|| span(aspect)),
        );
        aspects.extend(aspect.map(|aspect| (aspect, polarity)));
        opinions.push(FoundOpinion {
            words: span(words),
            aspect,
            sentence: span(sentence.trim()),
            polarity,
            confidence: 0.9,
            topic: topic.into(),
        });
        text += &format!("{sentence} ");
    }
    Analysed::new(
        Record {
            text,
            ..Record::default()
        },
        aspects,
        opinions,
    )
}

pub fn day(number: usize, of: usize) -> NaiveDate {
    NaiveDate::from_ymd_opt(2024, 1, 1).unwrap() + Days::new((number * 366 / of) as u64)
}

/// A year of reviews. Delays cost two stars and rudeness one, and the small South is ruder.
pub fn made_up(count: usize, seed: u64) -> Vec<Analysed> {
    let mut random = fastrand::Rng::with_seed(seed);
    let one = |number| {
        let is_south = random.f32() < 0.2;
        let chances = [0.3, if is_south { 0.5 } else { 0.1 }, 0.08, 0.4, 0.5];
        let said = chances.map(|chance| random.f32() < chance);
        let things = [DELAYS, RUDENESS, SEATS, FARES, VERDICTS]
            .into_iter()
            .zip(said);
        let mut sentences = Vec::from_iter(
            things
                .filter(|(_, is_said)| *is_said)
                .map(|(ways, _)| ways[random.usize(..ways.len())]),
        );
        let trip = format!("Trip {number}.");
        sentences.push(&trip);
        let mut analysed = review(&sentences);
        let value = 5.0 - 2.0 * f32::from(said[0]) - f32::from(said[1]);
        analysed.record.rating = Some(Rating {
            value,
            out_of: None,
        });
        analysed.record.group = Some(if is_south { "South" } else { "North" }.into());
        analysed.record.date = Some(day(number, count).into());
        analysed
    };
    (0..count).map(one).collect()
}

pub fn report_of(reviews: Vec<Analysed>, mut request: Request) -> Report {
    request.rating = Some("stars".into());
    let mut collector = Collector::new(&request).unwrap();
    collector.add(reviews).unwrap();
    collector.finish(request, Summary::default()).unwrap()
}
