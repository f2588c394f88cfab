//! The categories of punctuation marks, which are read from their forms.

use tagtone_core::ccg::CategoryBuf;

use crate::tree::Tree;

/// The atom of a mark, or `"` for a quote that may open or close.
pub(crate) fn punctuation_name(form: &str) -> &'static str {
    match form {
        "-LRB-" | "-LCB-" | "-LSB-" => return "LRB",
        "-RRB-" | "-RCB-" | "-RSB-" => return "RRB",
        "''" => return "RQU",
        _ if form.starts_with("..") => return ":",
        _ => {}
    }
    match form.chars().next() {
        Some(',' | '，' | '、' | '،') => ",",
        Some('.' | '!' | '?' | '。' | '！' | '？' | '؟' | '।') => ".",
        Some(';' | '；') => ";",
        Some('(' | '[' | '{' | '<' | '（') => "LRB",
        Some(')' | ']' | '}' | '>' | '）') => "RRB",
        Some('`' | '“' | '‘' | '«' | '„' | '「') => "LQU",
        Some('”' | '’' | '»' | '」') => "RQU",
        Some('"' | '\'') => "\"",
        _ => ":",
    }
}

pub(super) fn punctuation_category(tree: &Tree, mark: usize) -> Option<CategoryBuf> {
    let name = match (punctuation_name(&tree[mark].form), tree[mark].pos) {
        ("\"", "``") => "LQU",
        ("\"", "''") => "RQU",
        ("\"", _) => {
            let earlier = (0..mark)
                .filter(|&other| tree[other].form == tree[mark].form)
                .count();
            if earlier % 2 == 0 { "LQU" } else { "RQU" }
        }
        (name, _) => name,
    };
    CategoryBuf::parse(name).ok()
}
