//! The tests by which a profile picks out words.

use serde::Deserialize;

use crate::treebank::Word;

/// Terms parted by spaces, all of which must hold. A term is a tag or feature, `word=` and a form
/// or lemma in any letter case, or `rel=` and a relation. `|` parts alternatives:
/// `VERB|AUX VerbForm=Fin`.
#[derive(Clone, Debug, Deserialize)]
#[serde(try_from = "String")]
pub(crate) struct Pattern(Vec<Term>);

#[derive(Clone, Debug)]
enum Term {
    Label(Vec<String>),
    Spelling(Vec<String>),
    Relation(Vec<String>),
}

impl TryFrom<String> for Pattern {
    type Error = &'static str;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        let alternatives = |term: &str| term.split('|').map(str::to_owned).collect();
        let term = |term: &str| match term.split_once('=') {
            Some(("word", words)) => Term::Spelling(alternatives(&words.to_lowercase())),
            Some(("rel", relations)) => Term::Relation(alternatives(relations)),
            _ => Term::Label(alternatives(term)),
        };
        let terms: Vec<Term> = text.split_whitespace().map(term).collect();
        if terms.is_empty() {
            Err("a pattern needs a tag, a feature, `word=` or `rel=`")
        } else {
            Ok(Self(terms))
        }
    }
}

/// A word, laid out for matching against many patterns.
pub(crate) struct Traits<'a> {
    labels: Vec<&'a str>,
    spellings: [String; 2],
    relation: &'a str,
}

impl<'a> Traits<'a> {
    pub fn of(word: &Word<'a>) -> Self {
        let labels = [word.coarse_tag, word.fine_tag]
            .into_iter()
            .chain(word.features.split(['|', ' ']));
        Self {
            labels: labels.collect(),
            spellings: [word.form.to_lowercase(), word.lemma.to_lowercase()],
            relation: word.relation,
        }
    }
}

impl Pattern {
    pub fn matches(&self, word: &Traits) -> bool {
        self.0.iter().all(|term| match term {
            Term::Label(any) => any
                .iter()
                .any(|label| word.labels.contains(&label.as_str())),
            Term::Relation(any) => any
                .iter()
                .any(|name| name.eq_ignore_ascii_case(word.relation)),
            Term::Spelling(any) => any.iter().any(|spelling| word.spellings.contains(spelling)),
        })
    }
}
