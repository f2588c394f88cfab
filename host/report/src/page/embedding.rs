//! Data inside a page.

use serde::Serialize;

/// JSON that cannot end the script element that holds it, or open a comment there.
pub fn embedded(value: &impl Serialize) -> String {
    let json = serde_json::to_string(value).expect("the page's data has only plain keys");
    json.replace('<', "\\u003c")
}
