//! From a category to text.

use core::fmt::{self, Display, Formatter, Write};

use super::category::{Category, CategoryBuf, Slash};

/// A way to spell categories. Part-of-speech atoms look the same in both.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Notation {
    /// `(S[dcl]\NP)/NP`
    #[default]
    Ccgbank,
    /// `(s:dcl\np)/np`, as in the Parallel Meaning Bank.
    Pmb,
}

impl Notation {
    /// The notation that a category's text is written in.
    pub fn of(text: &str) -> Self {
        let is_pmb = |atom: &str| {
            matches!(atom, "s" | "np" | "n" | "pp")
                || atom.rfind(':').is_some_and(|colon| colon > 0)
        };
        if text.split(['(', ')', '/', '\\', ' ']).any(is_pmb) {
            Self::Pmb
        } else {
            Self::Ccgbank
        }
    }
}

impl<'a> Category<'a> {
    /// Prints with parentheses round every inner functor and none round the whole.
    pub fn display(self, notation: Notation) -> impl Display + 'a {
        fmt::from_fn(move |f| self.write(f, notation))
    }

    fn write(self, f: &mut Formatter<'_>, notation: Notation) -> fmt::Result {
        if let Some(conjunct) = self.conjunct() {
            conjunct.write(f, notation)?;
            return f.write_str(if notation == Notation::Pmb {
                ":conj"
            } else {
                "[conj]"
            });
        }
        let Some(functor) = self.functor() else {
            return self.write_atom(f, notation);
        };
        functor.result.write_operand(f, notation)?;
        f.write_char(match functor.slash {
            Slash::Forward => '/',
            Slash::Backward => '\\',
        })?;
        functor.argument.write_operand(f, notation)
    }

    fn write_operand(self, f: &mut Formatter<'_>, notation: Notation) -> fmt::Result {
        if self.functor().is_none() {
            return self.write_atom(f, notation);
        }
        f.write_char('(')?;
        self.write(f, notation)?;
        f.write_char(')')
    }

    fn write_atom(self, f: &mut Formatter<'_>, notation: Notation) -> fmt::Result {
        let atom = self.atom().ok_or(fmt::Error)?;
        f.write_str(match (notation, atom.name) {
            (Notation::Pmb, "S") => "s",
            (Notation::Pmb, "NP") => "np",
            (Notation::Pmb, "N") => "n",
            (Notation::Pmb, "PP") => "pp",
            (_, name) => name,
        })?;
        match (notation, atom.feature) {
            (_, None) => Ok(()),
            (Notation::Ccgbank, Some(feature)) => write!(f, "[{feature}]"),
            (Notation::Pmb, Some(feature)) => write!(f, ":{feature}"),
        }
    }
}

impl Display for Category<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        self.write(f, Notation::Ccgbank)
    }
}

impl fmt::Debug for Category<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        Display::fmt(self, f)
    }
}

impl Display for CategoryBuf {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        Display::fmt(&self.as_category(), f)
    }
}

impl fmt::Debug for CategoryBuf {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        Display::fmt(self, f)
    }
}
