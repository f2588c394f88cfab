//! One JSON object for each line.

use core::fmt::Arguments;

use serde::Serialize;
use tagtone_core::{Analyzer, Error, Event, Input, Kernel, Network, Options};

use crate::port::send;
use crate::{Board, MAX_LINE, found};

const PROTOCOL: u32 = 1;

/// Why a line got no answer.
#[derive(Clone, Copy)]
pub(crate) enum Fault {
    TooLong,
    /// The offset of the first bad byte.
    NotUtf8(usize),
    BytesLost,
    Model(Error),
}

#[derive(Serialize)]
#[serde(untagged)]
enum Reply<'a> {
    Refusal {
        error: &'a str,
        message: Arguments<'a>,
    },
    Time {
        time: u32,
        unit: &'a str,
        found: usize,
        opinions: usize,
    },
    Test {
        passed: &'a [&'a str],
        failed: &'a [&'a str],
    },
    Info {
        protocol: u32,
        board: &'a str,
        model: &'a str,
        checksum: Arguments<'a>,
        model_bytes: usize,
        has_opinions: bool,
        kernel: &'a str,
        max_line: usize,
        stack_bytes: usize,
    },
}

/// Sends the answer without a line end, or nothing if it fails.
pub(crate) fn answer(
    board: &mut impl Board,
    network: &Network,
    scratch: &mut [u8],
    line: &str,
) -> Result<(), Error> {
    match line.split_once(' ').unwrap_or((line, "")) {
        ("/info", "") => info(board, network),
        ("/test", "") => test(board, scratch)?,
        ("/time", text) => time(board, &mut analyzer(network, scratch)?, text),
        _ => found::write(
            board,
            network.blob(),
            &mut analyzer(network, scratch)?,
            line,
        ),
    }
    Ok(())
}

pub(crate) fn refuse(board: &mut impl Board, fault: Fault) {
    let mut say = |error: &str, message: Arguments| send(board, &Reply::Refusal { error, message });
    match fault {
        Fault::TooLong => say(
            "too_long",
            format_args!("the line has more than {MAX_LINE} bytes"),
        ),
        Fault::NotUtf8(at) => say(
            "not_utf8",
            format_args!("byte {at} of the line is not UTF-8"),
        ),
        Fault::BytesLost => say(
            "bytes_lost",
            format_args!("wait for each answer, and check the baud rate"),
        ),
        Fault::Model(error) => say("model", format_args!("{error}")),
    }
}

fn analyzer<'a>(network: &'a Network, scratch: &'a mut [u8]) -> Result<Analyzer<'a>, Error> {
    Analyzer::new(network, Options::default().low_memory(true), scratch)
}

/// The port stays silent meanwhile, so that only the analysis is timed.
fn time<B: Board>(board: &mut B, analyzer: &mut Analyzer, text: &str) {
    let (start, mut found, mut opinions) = (board.clock(), 0, 0);
    analyzer.read([Input::Text(text)], |_, event| match event {
        Event::Aspect(_) => found += 1,
        Event::Opinion(_) => opinions += 1,
        _ => {}
    });
    let time = board.clock().wrapping_sub(start);
    send(
        board,
        &Reply::Time {
            time,
            unit: B::CLOCK_UNIT,
            found,
            opinions,
        },
    );
}

fn info<B: Board>(board: &mut B, network: &Network) {
    let (blob, stack_bytes) = (network.blob(), board.stack_used());
    let info = Reply::Info {
        protocol: PROTOCOL,
        board: B::NAME,
        model: blob.metadata().name,
        checksum: format_args!("{:08x}", blob.checksum()),
        model_bytes: blob.size(),
        has_opinions: blob.has_opinions(),
        kernel: network.kernel().name(),
        max_line: MAX_LINE,
        stack_bytes,
    };
    send(board, &info);
}

fn test(board: &mut impl Board, scratch: &mut [u8]) -> Result<(), Error> {
    let [mut passed, mut failed] =
        [const { heapless::Vec::<_, { Kernel::NAMES.len() }>::new() }; 2];
    for kernel in Kernel::available() {
        let list = if kernel.self_test(scratch)? {
            &mut passed
        } else {
            &mut failed
        };
        list.extend([kernel.name()]);
    }
    send(
        board,
        &Reply::Test {
            passed: &passed,
            failed: &failed,
        },
    );
    Ok(())
}
