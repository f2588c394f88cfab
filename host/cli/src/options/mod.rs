//! The options that several commands share.

mod input;
mod model;

use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};

pub use input::{Input, STANDARD_INPUT, lower_case_extension, name_of};
pub use model::{Confidence, Engine, Threads, load};

/// A parser for one of a library's enums, from each value's name and help. Aliases follow a `|`.
pub fn one_of<T: Copy + Send + Sync + 'static>(
    choices: &'static [(&'static str, T, &'static str)],
) -> impl TypedValueParser<Value = T> {
    let possible = choices.iter().map(|&(names, _, help)| {
        let mut names = names.split('|');
        let value = PossibleValue::new(names.next().unwrap_or_default()).aliases(names);
        if help.is_empty() {
            value
        } else {
            value.help(help)
        }
    });
    PossibleValuesParser::new(possible).map(move |given| {
        let chosen = choices
            .iter()
            .find(|(names, ..)| names.split('|').any(|name| name == given));
        chosen.expect("only these names are let through").1
    })
}
