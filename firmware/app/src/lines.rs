//! From bytes to lines. Whatever is wrong with one line, the next starts afresh.

use crate::answer::Fault;
use crate::{Board, Received};

/// The most bytes in a line, without its end.
pub const MAX_LINE: usize = 2048;

/// The line that is being received.
#[derive(Default)]
pub struct Lines {
    bytes: heapless::Vec<u8, MAX_LINE>,
    follows_return: bool,
}

impl Lines {
    /// Nothing received yet.
    pub const fn new() -> Self {
        Self {
            bytes: heapless::Vec::new(),
            follows_return: false,
        }
    }

    /// Waits for a line that ends in LF, CR or both. `None` once the port has closed.
    pub(crate) fn next(&mut self, board: &mut impl Board) -> Option<Result<&str, Fault>> {
        self.bytes.clear();
        let mut fault = None;
        loop {
            let received = board.read();
            let follows_return =
                core::mem::replace(&mut self.follows_return, received == Received::Byte(b'\r'));
            match received {
                Received::Closed => return None,
                Received::Lost => fault = Some(Fault::BytesLost),
                Received::Byte(b'\n') if follows_return => {}
                Received::Byte(b'\n' | b'\r') => break,
                Received::Byte(byte) => {
                    fault = fault.or(self.bytes.push(byte).err().map(|_| Fault::TooLong))
                }
            }
        }
        Some(match fault {
            Some(fault) => Err(fault),
            None => {
                str::from_utf8(&self.bytes).map_err(|error| Fault::NotUtf8(error.valid_up_to()))
            }
        })
    }
}
