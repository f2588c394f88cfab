//! Finds the review in a line of JSON.

use anyhow::{Context, bail};
use serde_json::Value;

/// The value of `column`, or else of the one key that differs from it only in case or spaces.
pub fn review(line: &str, column: &str) -> anyhow::Result<String> {
    let mut object = match serde_json::from_str(line) {
        Ok(Value::Object(object)) => object,
        Ok(_) => bail!("not a JSON object; each line must be one, such as {{\"text\": \"…\"}}"),
        // The parser saw one line, so its own line number would mislead.
        Err(error) => bail!(
            "not one JSON object: {}",
            error.to_string().replace(" line 1 column ", " byte ")
        ),
    };
    let value = match object.remove(column) {
        Some(value) => value,
        None => {
            let fold = |name: &str| name.trim().to_lowercase();
            let mut alike = object.iter().filter(|(key, _)| fold(key) == fold(column));
            let only = alike.next().filter(|_| alike.next().is_none());
            let (_, value) = only.with_context(|| {
                let keys: Vec<_> = object.keys().take(30).collect();
                format!("no key {column:?}; name the review's key with --column, one of {keys:?}")
            })?;
            value.clone()
        }
    };
    match value {
        Value::String(text) => Ok(text),
        Value::Null => Ok(String::new()),
        Value::Number(number) => Ok(number.to_string()),
        _ => bail!("{column:?} is not a string"),
    }
}
