//! The directory of format 2: which sections a blob has, and where they lie.

use super::layout::ALIGNMENT;
use super::preamble::PREAMBLE_BYTES;
use crate::Error;

/// Four letters that name a kind of section.
pub(super) type Tag = [u8; 4];

/// A tag, flags, an offset and a length.
type Entry = [[u8; 4]; 4];

const MOST_SECTIONS: usize = 64;

/// The flag of a section without which the model must not run.
const REQUIRED: u32 = 1;

const ENTRIES_START: usize = PREAMBLE_BYTES + size_of::<u32>();

#[derive(Clone, Copy)]
pub(super) struct Section<'a> {
    pub(super) tag: Tag,
    pub(super) is_required: bool,
    pub(super) bytes: &'a [u8],
}

#[derive(Clone, Copy)]
pub(super) struct Directory<'a> {
    blob: &'a [u8],
    entries: &'a [Entry],
}

impl<'a> Directory<'a> {
    /// Where the directory of so many sections ends.
    pub(super) const fn end(sections: usize) -> usize {
        ENTRIES_START + sections * size_of::<Entry>()
    }

    /// Reads a directory whose sections differ, follow one another and fill the blob.
    pub(super) fn read(blob: &'a [u8]) -> Result<Self, Error> {
        Self::checked(blob).ok_or(Error::Malformed(
            "its sections are not where its directory says",
        ))
    }

    fn checked(blob: &'a [u8]) -> Option<Self> {
        let count = number(*blob.get(PREAMBLE_BYTES..)?.first_chunk()?);
        let mut end = (count <= MOST_SECTIONS).then(|| Self::end(count))?;
        let entries: &[Entry] = bytemuck::cast_slice(blob.get(ENTRIES_START..end)?);
        for (index, &[tag, _, offset, length]) in entries.iter().enumerate() {
            let is_repeated = entries[..index].iter().any(|earlier| earlier[0] == tag);
            if is_repeated || number(offset) != end.checked_next_multiple_of(ALIGNMENT)? {
                return None;
            }
            end = number(offset).checked_add(number(length))?;
        }
        (end.checked_next_multiple_of(ALIGNMENT)? == blob.len()).then_some(Self { blob, entries })
    }

    pub(super) fn sections(self) -> impl ExactSizeIterator<Item = Section<'a>> {
        self.entries
            .iter()
            .map(move |&[tag, flags, offset, length]| Section {
                tag,
                is_required: u32::from_le_bytes(flags) & REQUIRED != 0,
                bytes: &self.blob[number(offset)..][..number(length)],
            })
    }

    pub(super) fn find(self, tag: Tag) -> Option<&'a [u8]> {
        Some(self.sections().find(|section| section.tag == tag)?.bytes)
    }
}

fn number(field: [u8; 4]) -> usize {
    u32::from_le_bytes(field) as usize
}

/// Adds sections to a zeroed blob, one after another.
pub(super) struct DirectoryWriter<'a> {
    blob: &'a mut [u8],
    written: usize,
    end: usize,
}

impl<'a> DirectoryWriter<'a> {
    pub(super) fn new(blob: &'a mut [u8], sections: usize) -> Self {
        blob[PREAMBLE_BYTES..ENTRIES_START].copy_from_slice(&(sections as u32).to_le_bytes());
        Self {
            blob,
            written: 0,
            end: Directory::end(sections),
        }
    }

    /// Lists the next section, and gives its bytes to be filled.
    pub(super) fn add(&mut self, tag: Tag, is_required: bool, length: usize) -> &mut [u8] {
        let offset = self.end.next_multiple_of(ALIGNMENT);
        let flags = if is_required { REQUIRED } else { 0 };
        let [flags, start, size] = [flags, offset as u32, length as u32].map(u32::to_le_bytes);
        self.blob[Directory::end(self.written)..][..size_of::<Entry>()]
            .copy_from_slice([tag, flags, start, size].as_flattened());
        (self.written, self.end) = (self.written + 1, offset + length);
        &mut self.blob[offset..self.end]
    }
}
