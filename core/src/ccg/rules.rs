//! The combinatory rules, and the grammar that chooses among them.

use core::fmt;

use super::category::{Category, CategoryBuf, Slash};
use super::features::Binding;
use crate::category;

/// One step of a derivation. It prints as the literature labels it: `>`, `<B×`, `>T`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Rule {
    /// `X/Y Y ⇒ X`, or `Y X\Y ⇒ X`.
    Application(Slash),
    /// `X/Y Y/Z ⇒ X/Z` and its relatives.
    Composition {
        /// The slash of `X/Y`.
        slash: Slash,
        /// Whether the slash next to `Y` in the other category leans the other way.
        crossed: bool,
        /// How many arguments are handed on. More than one is generalised composition.
        degree: u8,
    },
    /// `conj X ⇒ X\X`. A comma, semicolon or colon may stand for `conj`.
    Coordination,
    /// Coordination that ignores the features of `S`, as in *tired and going home*.
    UnlikeCoordination,
    /// `, X ⇒ X`
    LeftPunctuation,
    /// `X . ⇒ X`
    RightPunctuation,
    /// `X ⇒ T/(T\X)`, or `X ⇒ T\(T/X)`.
    TypeRaising(Slash),
    /// One of CCGbank's unary rules, such as `N ⇒ NP`.
    TypeChange,
}

impl Rule {
    /// For application and composition, the slash of the functor: forward if it stands on the left.
    pub fn functor_slash(self) -> Option<Slash> {
        match self {
            Self::Application(slash) | Self::Composition { slash, .. } => Some(slash),
            _ => None,
        }
    }

    /// Whether it joins a conjunction to the conjunct after it.
    pub fn is_coordination(self) -> bool {
        matches!(self, Self::Coordination | Self::UnlikeCoordination)
    }

    /// How far the rule is from plain application. Of two derivations the cheaper is the one that
    /// a linguist would draw, since composition and raising mostly repeat what application can do.
    pub fn cost(self) -> u32 {
        match self {
            Self::Application(_) | Self::LeftPunctuation | Self::RightPunctuation => 0,
            Self::Coordination | Self::TypeChange => 1,
            Self::UnlikeCoordination | Self::TypeRaising(_) => 3,
            Self::Composition {
                crossed, degree, ..
            } => 1 + u32::from(crossed) + u32::from(degree),
        }
    }
}

impl fmt::Display for Rule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let arrow = |slash| if slash == Slash::Forward { '>' } else { '<' };
        match *self {
            Self::Application(slash) => write!(f, "{}", arrow(slash)),
            Self::Composition {
                slash,
                crossed,
                degree,
            } => {
                write!(f, "{}B", arrow(slash))?;
                if degree > 1 {
                    write!(f, "{degree}")?;
                }
                f.write_str(if crossed { "×" } else { "" })
            }
            Self::Coordination | Self::UnlikeCoordination => f.write_str("Φ"),
            Self::LeftPunctuation => f.write_str("lp"),
            Self::RightPunctuation => f.write_str("rp"),
            Self::TypeRaising(slash) => write!(f, "{}T", arrow(slash)),
            Self::TypeChange => f.write_str("un"),
        }
    }
}

/// Where composition may be crossed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Crossing {
    /// Nowhere.
    Never,
    /// As in CCGbank: wherever the `Y` that cancels is not `N` or `NP`.
    ExceptOverNouns,
    /// Everywhere, as in Brewster's thesis.
    Always,
}

/// Which rules may be used. Application, coordination and punctuation always may.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Grammar {
    /// The highest degree of composition. Zero forbids composition.
    pub composition_degree: u8,
    /// Where composition may be crossed.
    pub crossing: Crossing,
    /// Whether arguments may be raised.
    pub type_raising: bool,
    /// Whether CCGbank's unary rules apply.
    pub type_changing: bool,
    /// Whether a whole `S[dcl]` may become a modifier, as an aside or a run-on clause does. With it,
    /// a clause combines with nearly anything.
    pub clauses_modify: bool,
}

impl Default for Grammar {
    /// Every rule but clauses as modifiers, with composition up to the third degree.
    fn default() -> Self {
        Self {
            composition_degree: 3,
            crossing: Crossing::ExceptOverNouns,
            type_raising: true,
            type_changing: true,
            clauses_modify: false,
        }
    }
}

impl Grammar {
    /// No composition and no unary rules.
    pub const APPLICATION: Self = Self {
        composition_degree: 0,
        crossing: Crossing::Never,
        type_raising: false,
        type_changing: false,
        clauses_modify: false,
    };

    /// Calls `found` with every way in which two neighbours combine. A result larger than
    /// [`MAX_SIZE`](super::MAX_SIZE) is left out.
    pub fn combine(
        self,
        left: Category<'_>,
        right: Category<'_>,
        mut found: impl FnMut(Rule, Category<'_>),
    ) {
        self.apply_or_compose(Slash::Forward, left, right, &mut found);
        self.apply_or_compose(Slash::Backward, right, left, &mut found);
        if matches!(left.0, b"conj" | b"," | b";" | b":") && !right.is_punctuation() {
            coordinate(right, &mut found);
        }
        if right.is_punctuation() {
            found(Rule::RightPunctuation, left);
        }
        if left.is_punctuation() {
            found(Rule::LeftPunctuation, right);
        }
    }

    /// Calls `found` with everything that one unary rule makes of `category`.
    pub fn change(self, category: Category<'_>, mut found: impl FnMut(Rule, Category<'_>)) {
        if self.type_changing && (self.clauses_modify || category != category!("S[dcl]")) {
            category
                .type_changes()
                .for_each(|changed| found(Rule::TypeChange, changed));
        }
        if self.type_raising {
            for (slash, raised) in category.type_raisings() {
                found(Rule::TypeRaising(slash), raised.as_category());
            }
        }
    }

    /// Application is composition of degree zero, so one walk down `secondary` finds both.
    fn apply_or_compose(
        self,
        slash: Slash,
        primary: Category<'_>,
        secondary: Category<'_>,
        found: &mut impl FnMut(Rule, Category<'_>),
    ) {
        let Some(functor) = primary.functor().filter(|functor| functor.slash == slash) else {
            return;
        };
        let may_cross = || match self.crossing {
            Crossing::Never => false,
            Crossing::ExceptOverNouns => {
                !functor.argument.is_named("N") && !functor.argument.is_named("NP")
            }
            Crossing::Always => true,
        };
        let mut crossed = false;
        for (degree, inner) in (0..=self.composition_degree).zip(secondary.spine()) {
            if let Some([ours, theirs]) = functor.argument.unify(inner)
                && (!crossed || may_cross())
            {
                let rule = match degree {
                    0 => Rule::Application(slash),
                    _ => Rule::Composition {
                        slash,
                        crossed,
                        degree,
                    },
                };
                let mut result = CategoryBuf::EMPTY;
                // A modifier hands on exactly what it was given.
                let head = if primary.is_modifier() {
                    theirs.write(inner, &mut result)
                } else {
                    ours.write(without_nb(functor.result), &mut result)
                };
                if head
                    .and_then(|()| hand_on(secondary, degree, theirs, &mut result))
                    .is_some()
                {
                    found(rule, result.as_category());
                }
            }
            crossed = inner.functor().is_some_and(|inner| inner.slash != slash);
        }
    }
}

/// `[nb]` marks determiners in the lexicon, and CCGbank drops it from the phrases they make.
fn without_nb(category: Category<'_>) -> Category<'_> {
    if category == category!("NP[nb]") {
        category!("NP")
    } else {
        category
    }
}

/// Appends the outermost `count` arguments of `category` to `output`.
fn hand_on(
    category: Category<'_>,
    count: u8,
    binding: Binding<'_>,
    output: &mut CategoryBuf,
) -> Option<()> {
    let Some(fewer) = count.checked_sub(1) else {
        return Some(());
    };
    let functor = category.functor()?;
    hand_on(functor.result, fewer, binding, output)?;
    let start = output.size;
    binding.write(functor.argument, output)?;
    output.close(functor.slash, start)
}

fn coordinate(conjunct: Category<'_>, found: &mut impl FnMut(Rule, Category<'_>)) {
    if let Some(like) = conjunct.modifier(Slash::Backward) {
        found(Rule::Coordination, like.as_category());
    }
    let bare = conjunct.without_features();
    if conjunct.target().is_named("S")
        && bare.as_category() != conjunct
        && let Some(unlike) = bare.as_category().modifier(Slash::Backward)
    {
        found(Rule::UnlikeCoordination, unlike.as_category());
    }
}
