//! What a column's name says that it holds.

/// Names that mean the review's text, in lower case and without spaces or punctuation.
#[rustfmt::skip]
const REVIEW_NAMES: &[&str] = &[
    "review", "reviews", "reviewtext", "reviewstext", "reviewbody", "reviewcontent", "reviewdescription",
    "verifiedreview", "verifiedreviews", "customerreview", "fullreview", "text", "fulltext", "content", "body",
];

/// Names that mean it when no column has one of the above.
#[rustfmt::skip]
const LIKELY_NAMES: &[&str] = &[
    "comment", "comments", "commenttext", "feedback", "message", "opinion", "remark", "remarks", "sentence", "tweet",
];

/// A longer name that holds one of these is a review's, if its column holds prose.
const REVIEW_WORDS: &[&str] = &["review", "feedback", "comment", "verbatim", "opinion"];

/// The two halves of a review. Their columns' names differ only by these words.
#[rustfmt::skip]
const HALVES: &[(&str, &str)] = &[
    ("pros", "cons"), ("pro", "con"), ("positive", "negative"), ("pos", "neg"), ("like", "dislike"), ("good", "bad"),
    ("best", "worst"), ("most", "least"), ("advantage", "disadvantage"), ("strengths", "weaknesses"), ("plus", "minus"),
];

const TITLE_WORDS: &[&str] = &["headline", "subject", "summary", "title"];

/// Words in the names of columns that hold other prose.
#[rustfmt::skip]
const OTHER_PROSE: &[&str] = &[
    "address", "author", "date", "developer", "name", "owner", "product", "replies", "reply", "response", "url",
];

/// The same for a survey's questions, which may well ask about a product.
const PERSONAL_DETAILS: &[&str] = &["address", "email", "name"];

const DATE_WORDS: &[&str] = &["created", "date", "day", "posted", "published", "time"];

/// Words in the names of dates that are not the review's.
#[rustfmt::skip]
const OTHER_DATES: &[&str] = &["birth", "crawl", "joined", "replied", "reply", "scrape", "since"];

/// Names that mean the review's own rating.
#[rustfmt::skip]
const RATING_NAMES: &[&str] = &[
    "overall", "overallrating", "overallscore", "rating", "reviewerscore", "reviewrating", "reviewscore", "reviewsrating",
    "score", "starrating", "stars",
];

/// Words in the names of numbers that only look like it.
#[rustfmt::skip]
const OTHER_RATINGS: &[&str] = &["average", "avg", "count", "helpful", "number", "sentiment", "start", "total"];

/// How a survey's questions start, and reviews hardly ever do.
#[rustfmt::skip]
const QUESTION_STARTS: &[&str] = &[
    "anyother", "anythingelse", "doyouhaveany", "howcanwe", "howcouldwe", "howdidwe", "howdidyoufind", "howlikely",
    "howsatisfied", "howwasyour", "howwouldyou", "isthereanything", "pleasedescribe", "pleaseexplain", "pleaserate",
    "pleaseshare", "pleasetellus", "tellus", "whatcanwe", "whatcouldwe", "whatdidyoulike", "whatdidyouthink",
    "whatdoyoulike", "whatdoyouthink", "whatisthemainreason", "whatwouldyou", "whydidyougive",
];

/// In lower case, with only its letters and digits.
pub fn squeezed(name: &str) -> String {
    let letters = name
        .chars()
        .take(200)
        .filter(|character| character.is_alphanumeric());
    letters.flat_map(char::to_lowercase).collect()
}

fn holds_any(name: &str, words: &[&str]) -> bool {
    let name = squeezed(name);
    words.iter().any(|word| name.contains(word))
}

pub fn is_surely_review(name: &str) -> bool {
    REVIEW_NAMES.contains(&&*squeezed(name))
}

pub fn is_review(name: &str) -> bool {
    is_surely_review(name) || LIKELY_NAMES.contains(&&*squeezed(name))
}

/// Such as `feedback_text`, or the nested `node.body`.
pub fn suggests_review(name: &str) -> bool {
    let is_nested_review = !name.contains(' ') && name.split('.').any(is_review);
    (is_nested_review || holds_any(name, REVIEW_WORDS)) && !is_other_prose(name)
}

/// Such as `pros` and `cons`, or `Positive_Review` and `Negative_Review`, both [`squeezed`].
pub fn faulting_halves(praising: &str) -> impl Iterator<Item = String> {
    let halves = HALVES.iter().filter(|(good, _)| praising.contains(good));
    halves.map(|(good, bad)| praising.replacen(good, bad, 1))
}

fn is_long(name: &str) -> bool {
    name.split_whitespace().nth(3).is_some()
}

pub fn is_title(name: &str) -> bool {
    !is_long(name) && holds_any(name, TITLE_WORDS)
}

/// A title, a reply, a name or the like.
pub fn is_other_prose(name: &str) -> bool {
    match is_long(name) {
        true => holds_any(name, PERSONAL_DETAILS),
        false => is_title(name) || holds_any(name, OTHER_PROSE),
    }
}

pub fn suggests_date(name: &str) -> bool {
    holds_any(name, DATE_WORDS)
}

pub fn is_other_date(name: &str) -> bool {
    holds_any(name, OTHER_DATES)
}

/// The lower, the more surely it is the review's rating.
pub fn rating_rank(name: &str) -> Option<u8> {
    if RATING_NAMES.contains(&&*squeezed(name)) {
        return Some(0);
    }
    let is_rating =
        holds_any(name, &["rating", "star", "score"]) && !holds_any(name, OTHER_RATINGS);
    is_rating.then(|| if holds_any(name, &["overall"]) { 1 } else { 2 })
}

pub fn is_survey_question(cell: &str) -> bool {
    let cell = squeezed(cell);
    let unnumbered = cell.trim_start_matches(|first: char| first == 'q' || first.is_numeric());
    QUESTION_STARTS
        .iter()
        .any(|start| unnumbered.starts_with(start))
}

/// Whether two names differ only in letter case and surrounding spaces.
pub fn same_name(left: &str, right: &str) -> bool {
    fn lowered(name: &str) -> impl Iterator<Item = char> {
        name.trim().chars().flat_map(char::to_lowercase)
    }
    lowered(left).eq(lowered(right))
}

/// The same for two lists of names.
pub fn same_names(left: &[String], right: &[String]) -> bool {
    left.len() == right.len()
        && left
            .iter()
            .zip(right)
            .all(|(left, right)| same_name(left, right))
}
