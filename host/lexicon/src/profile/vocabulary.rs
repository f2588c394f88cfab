//! The terms in which a profile describes a treebank. Each is spelled in `snake_case` in the file.

use serde::Deserialize;

/// What a dependent is to its head, in the thesis's terms.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Role {
    Argument,
    Adjunct,
    Punctuation,
}

/// The finer distinctions that preprocessing and CCGbank's categories need.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Function {
    Subject,
    Expletive,
    /// Any other argument. The default for arguments.
    Complement,
    /// The default for adjuncts.
    Modifier,
    /// An adjunct of the clause, even where it hangs on a predicate noun.
    Adverbial,
    /// A prepositional phrase that may be an argument.
    Oblique,
    Determiner,
    RelativeClause,
    Apposition,
    Parataxis,
    Coordinator,
    Conjunct,
    Auxiliary,
    PassiveAuxiliary,
    Copula,
    /// A preposition or possessive ending that hangs on its noun.
    Case,
    /// A subordinator or infinitive marker that hangs on its verb.
    Marker,
    /// A later word of an expression such as *because of*.
    Fixed,
    /// A later word of a name.
    Flat,
    /// An earlier part of a hyphenated word, or its hyphen.
    HyphenPart,
    /// The noun of *which book*, once *which* heads it.
    #[serde(skip)]
    Restriction,
    /// The preposition of *in which*, once *which* heads it.
    #[serde(skip)]
    PiedPiped,
}

impl Function {
    pub fn is_subject(self) -> bool {
        matches!(self, Self::Subject | Self::Expletive)
    }

    pub fn is_verbal(self) -> bool {
        matches!(
            self,
            Self::Auxiliary | Self::PassiveAuxiliary | Self::Copula
        )
    }
}

/// A part of speech, whatever the tag set.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Class {
    Noun,
    Number,
    Pronoun,
    Determiner,
    Adjective,
    Adverb,
    Verb,
    Adposition,
    Subordinator,
    InfinitiveMarker,
    Possessive,
    Conjunction,
    Interjection,
    Punctuation,
}

impl Class {
    pub fn is_nominal(self) -> bool {
        matches!(
            self,
            Self::Noun | Self::Number | Self::Pronoun | Self::Determiner
        )
    }
}

/// The form of a verb, which becomes the feature of its `S`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum VerbForm {
    Finite,
    Bare,
    PresentParticiple,
    PastParticiple,
    /// A past participle under *have*.
    #[serde(skip)]
    Perfect,
}

/// A property of some words that one rule asks about.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Mark {
    Wh,
    Negation,
    Currency,
    ExistentialThere,
    ExpletiveIt,
    PerfectAuxiliary,
    DeclarativeComplementizer,
    QuestionComplementizer,
    ComplementPreposition,
}

/// A rewriting of the tree before categories are assigned.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Step {
    Hyphens,
    Money,
    Coordination,
    ChainConjuncts,
    Contractions,
    Articles,
    PrenominalAdjectives,
    Names,
    Expletives,
    Juxtaposition,
    FunctionWords,
    Extraction,
}
