//! Files that we keep in another form than their home does.

use super::mirror::Member;
use anyhow::{Context, Result};
use serde::Deserialize;
use std::io::Write;

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Conversion {
    /// The categories of depccg's grammar, one on each line.
    DepccgTargets,
    /// Pang and Lee's 2,000 files, as JSON lines.
    MovieReviews,
}

#[derive(Deserialize)]
struct Grammar {
    targets: Vec<String>,
}

impl Conversion {
    pub fn apply(self, mut members: Vec<Member>) -> Result<Vec<u8>> {
        let mut out = Vec::new();
        members.sort();
        for (name, bytes) in members {
            match self {
                Self::DepccgTargets => {
                    for category in serde_json::from_slice::<Grammar>(&bytes)?.targets {
                        writeln!(out, "{category}")?;
                    }
                }
                Self::MovieReviews => write_review(&mut out, &name, &bytes)?,
            }
        }
        Ok(out)
    }
}

/// A review is named like `neg/cv123_4567.txt`, whose first digit is its fold.
fn write_review(out: &mut Vec<u8>, name: &str, text: &[u8]) -> Result<()> {
    let Some((folder, number)) = name.split_once("/cv") else {
        return Ok(());
    };
    let label = if folder == "pos" {
        "positive"
    } else {
        "negative"
    };
    let fold = number
        .get(..1)
        .with_context(|| format!("{name} has no fold"))?;
    let text = serde_json::to_string(str::from_utf8(text)?)?;
    Ok(writeln!(
        out,
        r#"{{"id": "{name}", "fold": {fold}, "label": "{label}", "text": {text}}}"#
    )?)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reviews_become_lines_in_order_of_name() {
        let members = [
            ("pos/cv912_1.txt", "\"fine\"\n"),
            ("README", "no review"),
            ("neg/cv000_2.txt", "dull"),
        ];
        let lines = Conversion::MovieReviews.apply(
            members
                .map(|(name, text)| (name.into(), text.into()))
                .into(),
        );
        let expected = r#"{"id": "neg/cv000_2.txt", "fold": 0, "label": "negative", "text": "dull"}
{"id": "pos/cv912_1.txt", "fold": 9, "label": "positive", "text": "\"fine\"\n"}
"#;
        assert_eq!(String::from_utf8(lines.unwrap()).unwrap(), expected);
    }
}
