//! How a category is stored, and how it is taken apart and put together.
//!
//! A category is a short string of bytes in postfix order. An atom is its name, followed by `[`
//! and its feature if it has one. A functor is its result, its argument, the argument's length and
//! a slash byte. So every part of a category is a slice of it, found in constant time, and two
//! categories are equal when their bytes are. A conjunct is its category and one more byte.

use core::hash::{Hash, Hasher};

/// The size limit of a category. Names and features count their bytes, each feature one more, and
/// each slash two: `(S[dcl]\NP)/NP` takes 13.
pub const MAX_SIZE: usize = 255;

/// Parts an atom's name from its feature. No name can hold it.
pub(super) const FEATURE_MARK: u8 = b'[';

/// Ends `X[conj]`. Like a slash, it is a control byte.
pub(super) const CONJUNCT_MARK: u8 = 3;

/// The side on which a functor looks for its argument.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[repr(u8)]
pub enum Slash {
    // Control bytes, so that no atom ends in one.
    /// `/`: to the right.
    Forward = 1,
    /// `\`: to the left.
    Backward = 2,
}

/// A category without a slash, such as `NP` or `S[dcl]`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Atom<'a> {
    /// `S` in `S[dcl]`.
    pub name: &'a str,
    /// `dcl` in `S[dcl]`.
    pub feature: Option<&'a str>,
}

/// A category that takes an argument, such as `S\NP`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Functor<'a> {
    /// What it becomes once it has the argument.
    pub result: Category<'a>,
    /// Where the argument stands.
    pub slash: Slash,
    /// What it takes.
    pub argument: Category<'a>,
}

/// A borrowed category, or part of one. [`CategoryBuf`] is the form that owns its bytes.
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Category<'a>(pub(super) &'a [u8]);

impl<'a> Category<'a> {
    /// `X` in CCGbank's `X[conj]`, which is a conjunction and the conjunct after it.
    pub fn conjunct(self) -> Option<Self> {
        self.0.strip_suffix(&[CONJUNCT_MARK]).map(Category)
    }

    /// The outermost slash and its two sides, or `None` for an atom. `X[conj]` has those of `X\X`.
    pub fn functor(self) -> Option<Functor<'a>> {
        if let Some(conjunct) = self.conjunct() {
            return Some(Functor {
                result: conjunct,
                slash: Slash::Backward,
                argument: conjunct,
            });
        }
        let [sides @ .., argument_size, slash] = self.0 else {
            return None;
        };
        let slash = match *slash {
            byte if byte == Slash::Forward as u8 => Slash::Forward,
            byte if byte == Slash::Backward as u8 => Slash::Backward,
            _ => return None,
        };
        let result_size = sides.len().checked_sub(usize::from(*argument_size))?;
        let (result, argument) = sides.split_at_checked(result_size)?;
        Some(Functor {
            result: Category(result),
            slash,
            argument: Category(argument),
        })
    }

    /// The name and feature, or `None` for a functor.
    pub fn atom(self) -> Option<Atom<'a>> {
        if self.functor().is_some() {
            return None;
        }
        let (name, feature) = self.name_and_feature();
        let text = |bytes| core::str::from_utf8(bytes).ok();
        Some(Atom {
            name: text(name)?,
            feature: feature.and_then(text),
        })
    }

    /// The two parts of an atom, without the cost of checking them as UTF-8.
    pub(super) fn name_and_feature(self) -> (&'a [u8], Option<&'a [u8]>) {
        let mut parts = self.0.splitn(2, |&byte| byte == FEATURE_MARK);
        (parts.next().unwrap_or_default(), parts.next())
    }

    /// `X` in `X/Y`.
    pub fn result(self) -> Option<Self> {
        self.functor().map(|functor| functor.result)
    }

    /// `Y` in `X/Y`.
    pub fn argument(self) -> Option<Self> {
        self.functor().map(|functor| functor.argument)
    }

    /// This category, its result, that one's result, and so on down to an atom.
    pub fn spine(self) -> impl Iterator<Item = Self> {
        core::iter::successors(Some(self), |category| category.result())
    }

    /// The atom that is left when every argument has been found.
    pub fn target(self) -> Self {
        self.spine().last().unwrap_or(self)
    }

    /// How many arguments it takes.
    pub fn arity(self) -> usize {
        self.spine().skip(1).count()
    }

    /// How many categories it holds, itself included (Brewster §4.1.3).
    pub fn complexity(self) -> usize {
        self.functor()
            .map_or(1, |f| 1 + f.result.complexity() + f.argument.complexity())
    }

    /// What it counts against [`MAX_SIZE`].
    pub fn size(self) -> usize {
        self.0.len()
    }

    /// Whether it has the form `X/X` or `X\X`.
    pub fn is_modifier(self) -> bool {
        self.functor()
            .is_some_and(|functor| functor.result == functor.argument)
    }

    /// Whether it is an atom of this name, whatever its feature.
    pub fn is_named(self, name: &str) -> bool {
        self.functor().is_none() && self.name_and_feature().0 == name.as_bytes()
    }

    /// Whether it is a punctuation atom of CCGbank, the Penn Treebank or Universal Dependencies.
    pub fn is_punctuation(self) -> bool {
        matches!(
            self.0,
            b"," | b"."
                | b":"
                | b";"
                | b"LRB"
                | b"RRB"
                | b"LQU"
                | b"RQU"
                | b"-LRB-"
                | b"-RRB-"
                | b"``"
                | b"''"
                | b"HYPH"
                | b"NFP"
                | b"PUNCT"
        )
    }

    /// `self/argument` or `self\argument`, or `None` if that would pass [`MAX_SIZE`].
    pub fn taking(self, slash: Slash, argument: Category<'_>) -> Option<CategoryBuf> {
        let mut functor = self.to_buf();
        functor.push_argument(slash, argument)?;
        Some(functor)
    }

    /// `self/self` or `self\self`, or `None` if that would pass [`MAX_SIZE`].
    pub fn modifier(self, slash: Slash) -> Option<CategoryBuf> {
        self.taking(slash, self)
    }

    /// `T/(T\self)` or `T\(T/self)`, or `None` if that would pass [`MAX_SIZE`].
    pub fn raised(self, slash: Slash, t: Category<'_>) -> Option<CategoryBuf> {
        let opposite = match slash {
            Slash::Forward => Slash::Backward,
            Slash::Backward => Slash::Forward,
        };
        t.taking(slash, t.taking(opposite, self)?.as_category())
    }

    /// A copy that owns its bytes.
    pub fn to_buf(self) -> CategoryBuf {
        let mut copy = CategoryBuf::EMPTY;
        // Every `Category` is part of some `CategoryBuf`, so it fits.
        let _ = copy.extend(self.0);
        copy
    }
}

/// A category that owns its bytes: 256 of them, inline.
#[derive(Clone, Copy)]
pub struct CategoryBuf {
    pub(super) bytes: [u8; MAX_SIZE],
    pub(super) size: u8,
}

impl CategoryBuf {
    /// Not a category, only where the building of one starts.
    pub(super) const EMPTY: Self = Self {
        bytes: [0; MAX_SIZE],
        size: 0,
    };

    /// The borrowed form, which has the methods.
    pub const fn as_category(&self) -> Category<'_> {
        Category(self.bytes.split_at(self.size as usize).0)
    }

    pub(super) fn extend(&mut self, bytes: &[u8]) -> Option<()> {
        let start = usize::from(self.size);
        let end = start.checked_add(bytes.len())?;
        self.bytes.get_mut(start..end)?.copy_from_slice(bytes);
        self.size = u8::try_from(end).ok()?;
        Some(())
    }

    /// Ends a functor whose argument was written from `argument_start` on.
    pub(super) fn close(&mut self, slash: Slash, argument_start: u8) -> Option<()> {
        self.extend(&[self.size.checked_sub(argument_start)?, slash as u8])
    }

    pub(super) fn push_argument(&mut self, slash: Slash, argument: Category<'_>) -> Option<()> {
        let start = self.size;
        self.extend(argument.0)?;
        self.close(slash, start)
    }
}

impl PartialEq for CategoryBuf {
    fn eq(&self, other: &Self) -> bool {
        self.as_category() == other.as_category()
    }
}

impl Eq for CategoryBuf {}

impl Hash for CategoryBuf {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.as_category().hash(state);
    }
}

impl From<Category<'_>> for CategoryBuf {
    fn from(category: Category<'_>) -> Self {
        category.to_buf()
    }
}

/// A [`Category<'static>`](crate::ccg::Category), parsed and checked at compile time.
///
/// ```
/// let verb = tagtone_core::category!(r"(S[dcl]\NP)/NP");
/// assert_eq!(verb.arity(), 2);
/// ```
#[macro_export]
macro_rules! category {
    ($text:expr) => {{
        const PARSED: &$crate::ccg::CategoryBuf = &match $crate::ccg::CategoryBuf::parse($text) {
            Ok(category) => category,
            Err(_) => panic!("malformed category"),
        };
        PARSED.as_category()
    }};
}
