//! Merged cells, whose text a workbook keeps only in their first row.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use calamine::Dimensions;

use super::Row;

pub struct Merges {
    /// The last to start comes first.
    waiting: Vec<Dimensions>,
    /// By column, the last row of a merged cell that has started, and its text.
    open: BTreeMap<usize, (usize, String)>,
}

impl Merges {
    pub fn new(mut regions: Vec<Dimensions>) -> Self {
        regions.retain(|region| region.end.0 > region.start.0);
        regions.sort_by_key(|region| Reverse(region.start));
        Self {
            waiting: regions,
            open: BTreeMap::new(),
        }
    }

    /// Gives the next row the text of those that reach down into it.
    pub fn fill(&mut self, mut row: Row) -> Row {
        let number = row.line - 1;
        self.open.retain(|_, (last, _)| *last >= number);
        let open = self.open.iter();
        row.merged = Vec::from_iter(open.map(|(&column, (_, text))| (column, text.clone())));
        while let Some(region) = self
            .waiting
            .pop_if(|region| region.start.0 as usize <= number)
        {
            let column = region.start.1 as usize;
            if region.start.0 as usize == number && !row.cell(column).is_empty() {
                let merged = (region.end.0 as usize, row.cell(column).into());
                self.open.insert(column, merged);
            }
        }
        row
    }
}
