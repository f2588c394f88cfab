//! The application that every board runs: a line of text in, a line of JSON out.
//!
//! `docs/firmware.md` describes the protocol. A new board implements [`Board`] and calls [`serve`].

#![no_std]
#![forbid(unsafe_code)]

mod answer;
mod found;
mod lines;
mod port;

pub use lines::{Lines, MAX_LINE};

use tagtone_core::{Blob, Kernel, Network};

use answer::{Fault, answer, refuse};

/// What a serial port gave.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Received {
    /// The next byte.
    Byte(u8),
    /// Bytes were lost or garbled here.
    Lost,
    /// No more will come.
    Closed,
}

/// What the application needs of a board.
pub trait Board {
    /// The board's name.
    const NAME: &'static str;
    /// What [`Board::clock`] counts, such as `microseconds`.
    const CLOCK_UNIT: &'static str;

    /// Waits for the serial port.
    fn read(&mut self) -> Received;

    /// Sends all of `bytes`.
    fn write(&mut self, bytes: &[u8]);

    /// A count that runs on during an analysis, and may wrap.
    fn clock(&mut self) -> u32;

    /// The most bytes of stack that have been in use.
    fn stack_used(&self) -> usize;
}

/// Answers each line until the port closes. A model that cannot run answers each with the reason.
/// Padding may follow the model, as in a flash partition.
pub fn serve(board: &mut impl Board, model: &[u8], scratch: &mut [u8], lines: &mut Lines) {
    let network = Blob::parse_prefix(model).map(|blob| Network::in_place(blob, Kernel::best()));
    while let Some(line) = lines.next(board) {
        let outcome = match (&network, line) {
            (Ok(network), Ok(line)) => answer(board, network, scratch, line).map_err(Fault::Model),
            (Err(error), _) => Err(Fault::Model(*error)),
            (_, Err(fault)) => Err(fault),
        };
        if let Err(fault) = outcome {
            refuse(board, fault);
        }
        board.write(b"\n");
    }
}
