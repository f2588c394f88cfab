//! A board's serial port, as a place to write text and JSON.

use core::convert::Infallible;
use core::fmt::{self, Write};

use ser_write_json::SerWrite;
use serde::Serialize;

use crate::Board;

pub(crate) struct Port<'a, B>(pub(crate) &'a mut B);

impl<B: Board> SerWrite for Port<'_, B> {
    type Error = Infallible;

    fn write(&mut self, bytes: &[u8]) -> Result<(), Infallible> {
        self.0.write(bytes);
        Ok(())
    }
}

impl<B: Board> Write for Port<'_, B> {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        self.0.write(text.as_bytes());
        Ok(())
    }
}

pub(crate) fn send(board: &mut impl Board, value: &impl Serialize) {
    // Neither the port nor anything that is serialised here can fail.
    let _ = ser_write_json::to_writer(Port(board), value);
}
