//! Unification of features.
//!
//! An atom without a feature matches any feature. As in CCGbank, the bare `S`s of one category
//! also share the feature that the first of them meets, which is how `(S\NP)/(S\NP)` hands on
//! `[dcl]`. The feature `X` says the same of any atom, and must meet one feature only.

use super::category::{CONJUNCT_MARK, Category, CategoryBuf, FEATURE_MARK};

const VARIABLE: &[u8] = b"X";

/// The feature that one category's variable took in a unification.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Binding<'a>(Option<&'a [u8]>);

impl<'a> Binding<'a> {
    /// `category` with the bound feature on each of its variables, or `None` if that is too large.
    pub fn apply(self, category: Category<'_>) -> Option<CategoryBuf> {
        let mut output = CategoryBuf::EMPTY;
        self.write(category, &mut output)?;
        Some(output)
    }

    pub(super) fn write(self, category: Category<'_>, output: &mut CategoryBuf) -> Option<()> {
        let Some(bound) = self.0 else {
            return output.extend(category.0);
        };
        rewrite_features(category, output, &|name, feature| {
            if is_variable(name, feature) {
                Some(bound)
            } else {
                feature
            }
        })
    }

    /// Lets an atom of this side meet the feature `other`.
    fn meet(&mut self, name: &[u8], own: Option<&[u8]>, other: Option<&'a [u8]>) -> Option<()> {
        match other {
            Some(other) if other != VARIABLE && is_variable(name, own) => {
                let bound = *self.0.get_or_insert(other);
                (bound == other || own.is_none()).then_some(())
            }
            _ => Some(()),
        }
    }
}

fn is_variable(name: &[u8], feature: Option<&[u8]>) -> bool {
    feature.map_or(name == b"S", |feature| feature == VARIABLE)
}

fn rewrite_features<'a>(
    category: Category<'a>,
    output: &mut CategoryBuf,
    choose: &impl Fn(&'a [u8], Option<&'a [u8]>) -> Option<&'a [u8]>,
) -> Option<()> {
    if let Some(conjunct) = category.conjunct() {
        rewrite_features(conjunct, output, choose)?;
        return output.extend(&[CONJUNCT_MARK]);
    }
    if let Some(functor) = category.functor() {
        rewrite_features(functor.result, output, choose)?;
        let start = output.size;
        rewrite_features(functor.argument, output, choose)?;
        return output.close(functor.slash, start);
    }
    let (name, feature) = category.name_and_feature();
    output.extend(name)?;
    if let Some(feature) = choose(name, feature) {
        output.extend(&[FEATURE_MARK])?;
        output.extend(feature)?;
    }
    Some(())
}

fn unify_into<'a>(a: Category<'a>, b: Category<'a>, bindings: &mut [Binding<'a>; 2]) -> Option<()> {
    match (a.functor(), b.functor()) {
        (Some(a), Some(b)) if a.slash == b.slash => {
            unify_into(a.argument, b.argument, bindings)?;
            unify_into(a.result, b.result, bindings)
        }
        (None, None) => {
            let (name, ours) = a.name_and_feature();
            let (other_name, theirs) = b.name_and_feature();
            let is_open = |feature: Option<&[u8]>| feature.is_none_or(|f| f == VARIABLE);
            if name != other_name || !(ours == theirs || is_open(ours) || is_open(theirs)) {
                return None;
            }
            bindings[0].meet(name, ours, theirs)?;
            bindings[1].meet(name, theirs, ours)
        }
        _ => None,
    }
}

impl<'a> Category<'a> {
    /// If the two categories match, what the variables of `self` and of `other` were bound to.
    pub fn unify(self, other: Category<'a>) -> Option<[Binding<'a>; 2]> {
        let mut bindings = [Binding::default(); 2];
        if self != other {
            unify_into(self, other, &mut bindings)?;
        }
        Some(bindings)
    }

    /// Whether the two categories unify.
    pub fn matches(self, other: Category<'_>) -> bool {
        self.unify(other).is_some()
    }

    /// The same category with every feature removed.
    pub fn without_features(self) -> CategoryBuf {
        let mut output = CategoryBuf::EMPTY;
        // It can only shrink, so it fits.
        let _ = rewrite_features(self, &mut output, &|_, _| None);
        output
    }
}
