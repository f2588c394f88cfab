//! The categories of punctuation marks, which are read from their forms.

use tagtone_core::ccg::CategoryBuf;

use crate::preprocess::punctuation_name;
use crate::tree::Tree;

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
