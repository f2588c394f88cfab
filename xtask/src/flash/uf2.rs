//! UF2, the file that a Pico's boot ROM takes: blocks of 512 bytes, each with one page of flash.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::{fs, io};

use crate::firmware::image::{Image, Segment};

const BLOCK: usize = 512;
const PAGE: usize = 256;
const MAGIC: [u32; 3] = [0x0A32_4655, 0x9E5D_5157, 0x0AB1_6F30];
const HAS_FAMILY: u32 = 0x2000;
/// An RP2350 image for Arm, in the secure state.
const FAMILY: u32 = 0xE48B_FF59;

/// Writes an image's UF2 file beside its ELF file.
pub fn save(image: &Image) -> io::Result<PathBuf> {
    let path = image.elf.with_extension("uf2");
    fs::write(&path, encode(&image.segments)).map(|()| path)
}

pub fn encode(segments: &[Segment]) -> Vec<u8> {
    let mut pages = BTreeMap::new();
    for (address, &byte) in segments
        .iter()
        .flat_map(|(start, bytes)| (*start..).zip(bytes))
    {
        let offset = address % PAGE as u32;
        pages.entry(address - offset).or_insert([0; PAGE])[offset as usize] = byte;
    }
    let mut file = Vec::with_capacity(pages.len() * BLOCK);
    for (number, (&address, page)) in (0..).zip(&pages) {
        let end = file.len() + BLOCK;
        let header = [
            MAGIC[0],
            MAGIC[1],
            HAS_FAMILY,
            address,
            PAGE as u32,
            number,
            pages.len() as u32,
            FAMILY,
        ];
        file.extend(header.map(u32::to_le_bytes).as_flattened());
        file.extend(page);
        file.resize(end - size_of::<u32>(), 0);
        file.extend(MAGIC[2].to_le_bytes());
    }
    file
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_file_reads_back_as_its_segments() {
        let code: Vec<u8> = (0..300_u32).map(|index| (index % 251) as u8 + 1).collect();
        let file = super::encode(&[(0x1000_0000, code.clone()), (0x1000_01FE, vec![7, 8, 9])]);
        assert_eq!(file.len(), 3 * 512);
        let mut flash = Vec::new();
        for (number, block) in (0..).zip(file.chunks(512)) {
            let words: Vec<u32> = block
                .as_chunks()
                .0
                .iter()
                .copied()
                .map(u32::from_le_bytes)
                .collect();
            assert_eq!(block[..4], *b"UF2\n");
            assert_eq!(
                words[1..8],
                [
                    0x9E5D_5157,
                    0x2000,
                    0x1000_0000 + 256 * number,
                    256,
                    number,
                    3,
                    0xE48B_FF59
                ]
            );
            assert_eq!(words[127], 0x0AB1_6F30);
            flash.extend_from_slice(&block[32..][..256]);
        }
        assert_eq!(
            flash,
            [code, vec![0; 210], vec![7, 8, 9], vec![0; 255]].concat()
        );
    }
}
