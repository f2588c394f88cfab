//! A row of inputs that are mostly zero, as a list of those that are not.

use bytemuck::{Pod, Zeroable, cast_slice_mut, must_cast_slice};

use crate::kernels::int8::product::QuantizedLine;
use crate::kernels::simd::{LANES, Line};

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(4))]
pub(crate) struct Entry {
    pub(super) column: u16,
    pub(super) value: i16,
}

/// At least one entry, each with a column below [`Entries::columns`]. The assembly loops rely on both.
pub(crate) struct Entries<'a> {
    all: &'a [Entry],
    columns: usize,
}

impl<'a> Entries<'a> {
    /// Blank entries pad them to a multiple of `round`, which divides sixteen. `spare` has a line for
    /// each of the row's.
    #[inline(always)]
    pub(super) fn of(row: &[QuantizedLine], round: usize, spare: &'a mut [Line]) -> Self {
        let (all, mut count) = (cast_slice_mut::<_, Entry>(spare), 0);
        for (first, quad) in (0..).step_by(4).zip(must_cast_slice::<_, [i8; 4]>(row)) {
            if *quad != [0; 4] {
                for (column, &value) in (first..).zip(quad) {
                    all[count] = Entry {
                        column,
                        value: value.into(),
                    };
                    count += usize::from(value != 0);
                }
            }
        }
        let padded = count.max(1).next_multiple_of(round);
        all[count..padded]
            .iter_mut()
            .for_each(|entry| *entry = Entry::zeroed());
        Self {
            all: &all[..padded],
            columns: row.len() * LANES,
        }
    }

    #[inline(always)]
    pub(crate) fn all(&self) -> &[Entry] {
        self.all
    }

    /// Those of the padded row.
    #[inline(always)]
    pub(crate) fn columns(&self) -> usize {
        self.columns
    }
}
