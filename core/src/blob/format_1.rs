//! Reads format 1: one postcard header, then the tensors of the encoder and the aspect head.

use super::contents::{Contents, Labels, Metadata, Parts, check_labels, split_header};
use super::dimensions::Dimensions;
use super::layout::{Layout, Offsets};
use super::preamble::PREAMBLE_BYTES;
use super::tensor::{Outputs, Stage};
use crate::Error;
use crate::decode::Calibration;
use crate::text::Rules;

type Header<'a> = (
    u8,
    Dimensions,
    [&'a str; 2],
    Labels<'a>,
    Calibration,
    [&'a [u8]; 2],
);

pub(super) fn read(blob: &[u8]) -> Result<Parts<'_>, Error> {
    let layout = Layout::of_header(&blob[PREAMBLE_BYTES..])?;
    let (header, tensors) = split_header::<Header>(blob, PREAMBLE_BYTES)?;
    let (_, dimensions, [name, provenance], labels, calibration, [vocabulary, supertags]) = header;
    check_labels(labels)?;
    dimensions.check()?;
    let encoder_bytes = Offsets::new(&dimensions, Outputs::default(), layout).bytes(Stage::Encoder);
    let (encoder, aspects) = tensors.split_at(encoder_bytes.min(tensors.len()));
    let metadata = Metadata {
        name,
        provenance,
        dimensions,
        calibration,
        vocabulary,
        supertags,
    };
    Ok(Parts {
        contents: Contents::new(metadata).with_rules(Rules::V1),
        layout,
        tensors: [encoder, aspects, &[], &[]],
    })
}
