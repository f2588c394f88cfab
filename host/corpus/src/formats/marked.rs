//! Reviews with their opinions marked in place, under a codebook: `[Tea]1 was {cold}1`.
//! `models/data/README.md` has the format.

use crate::{Fault, Labelled, LabelledOpinion};
use std::collections::HashMap;
use std::ops::Range;
use tagtone_core::Polarity::{self, Negative, Neutral, Positive};
use tagtone_core::text::Rules;

pub(super) const HEADING: &str = "## ";

/// Stands on a line of its own between a codebook and its reviews.
pub(super) const DIVIDER: &str = ">";

#[derive(Clone, Copy)]
struct Theme<'a> {
    polarity: Polarity,
    topic: &'a str,
    name: &'a str,
}

/// Verdicts on the whole, which every codebook has.
const VERDICTS: [(&str, Polarity, &str); 4] = [
    ("P", Positive, "good overall"),
    ("N", Negative, "bad overall"),
    ("M", Neutral, "okay overall"),
    ("L", Negative, "leaving"),
];

type Codebook<'a> = HashMap<&'a str, Theme<'a>>;

/// One tag of a mark.
struct Mark<'a> {
    bytes: Range<usize>,
    is_aspect: bool,
    tag: &'a str,
}

pub(super) fn parse(text: &str) -> Result<Vec<Labelled>, Fault> {
    let (mut records, mut codebook, mut is_in_reviews) = (Vec::new(), Codebook::new(), false);
    for (line, content) in (1..).zip(text.lines().map(str::trim)) {
        let fault = |cause| Fault { line, cause };
        match content {
            "" => {}
            DIVIDER => is_in_reviews = true,
            _ if content.starts_with(HEADING) => (codebook, is_in_reviews) = (verdicts(), false),
            _ if is_in_reviews => records.push(review(line, content, &codebook).map_err(fault)?),
            _ => codebook.extend([theme(content).map_err(fault)?]),
        }
    }
    Ok(records)
}

fn verdicts() -> Codebook<'static> {
    let topic = "overall";
    Codebook::from(VERDICTS.map(|(tag, polarity, name)| {
        let theme = Theme {
            polarity,
            topic,
            name,
        };
        (tag, theme)
    }))
}

fn theme(content: &str) -> Result<(&str, Theme<'_>), String> {
    let expected = || "expected a theme such as `1 - waiting flight delayed`, or `>`".to_owned();
    let [tag, sign, topic, name] = Vec::from_iter(content.splitn(4, ' '))[..] else {
        return Err(expected());
    };
    let polarity = match sign {
        "+" => Positive,
        "-" => Negative,
        "0" => Neutral,
        _ => return Err(expected()),
    };
    let theme = Theme {
        polarity,
        topic,
        name,
    };
    Ok((tag, theme))
}

fn review(line: usize, content: &str, codebook: &Codebook<'_>) -> Result<Labelled, String> {
    let (text, marks) = unmark(content)?;
    let ends = Vec::from_iter(Rules::V3.sentences(&text).map(|sentence| sentence.end));
    let sentence = |mark: &Mark| ends.partition_point(|&end| end <= mark.bytes.start);
    let mut opinions = Vec::new();
    for mark in &marks {
        let theme = (codebook.get(mark.tag))
            .ok_or_else(|| format!("the codebook has no theme {}", mark.tag))?;
        if mark.is_aspect {
            continue;
        }
        let alike = marks
            .iter()
            .filter(|other| other.tag == mark.tag && sentence(other) == sentence(mark));
        let (aspects, rivals): (Vec<_>, Vec<_>) = alike.partition(|other| other.is_aspect);
        let mut about = Vec::from_iter(aspects_of(mark, &rivals, &aspects).map(Some));
        about.resize(about.len().max(1), None);
        opinions.extend(about.into_iter().map(|aspect| {
            let words = Some(mark.bytes.clone());
            LabelledOpinion::new(words, aspect, theme.polarity, Some(theme.topic))
                .with_theme(Some(theme.name))
        }));
    }
    Ok(Labelled::of_opinions(line, text, opinions))
}

/// As many opinions as aspects pair off in order. Otherwise each goes with its nearest of the other kind.
fn aspects_of<'m>(
    opinion: &'m Mark,
    opinions: &'m [&Mark],
    aspects: &'m [&Mark],
) -> impl Iterator<Item = Range<usize>> + 'm {
    let is_nearest = |one: &Mark, all: &[&Mark], to: &Mark| {
        let gap = |mark: &Mark| {
            (mark.bytes.start.max(to.bytes.start)).saturating_sub(mark.bytes.end.min(to.bytes.end))
        };
        all.iter().all(|other| gap(one) <= gap(other))
    };
    let paired = aspects.iter().enumerate().filter(move |&(index, aspect)| {
        match opinions.len() == aspects.len() {
            true => opinions[index].bytes == opinion.bytes,
            false => is_nearest(aspect, aspects, opinion) || is_nearest(opinion, opinions, aspect),
        }
    });
    paired.map(|(_, aspect)| aspect.bytes.clone())
}

fn unmark(mut rest: &str) -> Result<(String, Vec<Mark<'_>>), String> {
    const BRACKETS: [char; 4] = ['{', '[', '}', ']'];
    let (mut text, mut marks) = (String::new(), Vec::new());
    while let Some(at) = rest.find(BRACKETS) {
        text += &rest[..at];
        let is_aspect = rest[at..].starts_with('[');
        let (words, after) = (rest[at..].strip_prefix(['{', '[']))
            .and_then(|inner| inner.split_once(if is_aspect { ']' } else { '}' }))
            .filter(|(words, _)| !words.trim().is_empty() && !words.contains(BRACKETS))
            .ok_or("a mark is empty, is not closed, or is inside another")?;
        let bytes = text.len()..text.len() + words.len();
        text += words;
        let (mut tag, mut after) = split_tag(after).ok_or(format!("{words:?} has no tag"))?;
        loop {
            marks.push(Mark {
                bytes: bytes.clone(),
                is_aspect,
                tag,
            });
            match after.strip_prefix(',').and_then(split_tag) {
                Some(next) if !next.1.starts_with(char::is_alphabetic) => (tag, after) = next,
                _ => break,
            }
        }
        rest = after;
    }
    Ok((text + rest, marks))
}

fn split_tag(text: &str) -> Option<(&str, &str)> {
    let digits = text.bytes().take_while(u8::is_ascii_digit).count();
    let is_verdict = VERDICTS.iter().any(|(tag, ..)| text.starts_with(tag));
    let length = digits.max(is_verdict.into());
    (length > 0).then(|| text.split_at(length))
}

#[cfg(test)]
mod tests {
    const HEAD: &str = "## cafe\n1 - food drinks cold\n2 + staff staff kind\n>\n";

    fn spelled(review: &str) -> Vec<String> {
        let record = crate::parse(&format!("{HEAD}{review}")).unwrap().remove(0);
        let spell = |opinion: crate::LabelledOpinion| {
            let [aspect, words] =
                [opinion.aspect, opinion.words].map(|at| at.map_or("", |at| &record.text[at]));
            format!("{aspect}|{words}|{}", opinion.theme.unwrap())
        };
        Vec::from_iter(record.opinions.clone().unwrap().into_iter().map(spell))
    }

    #[test]
    fn an_aspect_goes_with_the_opinions_of_its_tag_in_its_sentence() {
        assert_eq!(
            spelled("[Tea]1 and [cocoa]1 {cold}1,Maria {sweet}2. Just {tepid}1. {Never again}L"),
            [
                "Tea|cold|drinks cold",
                "cocoa|cold|drinks cold",
                "|sweet|staff kind",
                "|tepid|drinks cold",
                "|Never again|leaving"
            ]
        );
        assert_eq!(
            spelled("The [tea]1 was {icy}1, [milk]1 was too {cool}1 [here]2,P {nice}2,P"),
            [
                "tea|icy|drinks cold",
                "milk|cool|drinks cold",
                "here|nice|good overall",
                "here|nice|staff kind"
            ]
        );
    }

    #[test]
    fn a_fault_names_its_line() {
        for (review, cause) in [
            ("{cold}3", "no theme 3"),
            ("{cold} tea", "has no tag"),
            ("{cold [tea]1}1", "inside another"),
            ("cold}1", "not closed"),
        ] {
            let fault = crate::parse(&format!("{HEAD}{review}")).unwrap_err();
            assert!(fault.line == 5 && fault.cause.contains(cause), "{fault:?}");
        }
    }
}
