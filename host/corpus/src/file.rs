//! From a path to text.

use crate::{Error, Fault, Labelled, MAX_FILE_BYTES, parse};
use flate2::read::MultiGzDecoder;
use std::fs::File;
use std::io::Read;
use std::path::Path;

/// Reads a labelled file in any format that [`parse`] knows.
pub fn read(path: &Path) -> Result<Vec<Labelled>, Error> {
    let records = parse(&read_text(path)?).map_err(|fault| Error::Line(path.into(), fault))?;
    if records.is_empty() {
        return Err(Error::Empty(path.into()));
    }
    Ok(records)
}

/// Reads UTF-8, or UTF-16 with a byte-order mark, unpacking it if the name ends in `.gz`.
/// Every line of the result ends in a line feed alone.
pub fn read_text(path: &Path) -> Result<String, Error> {
    let io_error = |error| Error::Io(path.into(), error);
    let file = File::open(path).map_err(io_error)?;
    let is_packed = path
        .extension()
        .is_some_and(|extension| extension.eq_ignore_ascii_case("gz"));
    let source: Box<dyn Read> = if is_packed {
        Box::new(MultiGzDecoder::new(file))
    } else {
        Box::new(file)
    };
    let mut bytes = Vec::new();
    if source
        .take(MAX_FILE_BYTES + 1)
        .read_to_end(&mut bytes)
        .map_err(io_error)? as u64
        > MAX_FILE_BYTES
    {
        return Err(Error::TooLarge(path.into()));
    }
    let (text, encoding, is_malformed) = encoding_rs::UTF_8.decode(&bytes);
    let text = text.replace("\r\n", "\n").replace('\r', "\n");
    if is_malformed {
        let line = 1 + text
            .lines()
            .take_while(|line| !line.contains(char::REPLACEMENT_CHARACTER))
            .count();
        let cause = format!("not {} text: save the file as UTF-8", encoding.name());
        return Err(Error::Line(path.into(), Fault { line, cause }));
    }
    Ok(text)
}
