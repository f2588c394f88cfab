//! How exports spell "no value".

/// Whether a cell, in lower case, says that it has no value.
pub fn is_missing(cell: &str) -> bool {
    #[rustfmt::skip]
    const MISSING: [&str; 16] = [
        "", "-", "--", "–", "—", "#n/a", "<na>", "\\n", "na", "n/a", "nan", "nat", "none", "null", "undefined", "unknown",
    ];
    MISSING.contains(&cell)
}
