//! One JSON object for each line, written as it is found so that no buffer can overflow.

use core::convert::Infallible;
use core::fmt::{self, Arguments, Write};

use ser_write_json::SerWrite;
use serde::Serialize;
use tagtone_core::{Analyzer, Error, Kernel, Network, Options};

use crate::{Board, MAX_LINE};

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
        kernel: &'a str,
        max_line: usize,
        stack_bytes: usize,
    },
}

struct Port<'a, B>(&'a mut B);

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

fn send(board: &mut impl Board, value: &impl Serialize) {
    // Neither the port nor anything that is serialised here can fail.
    let _ = ser_write_json::to_writer(Port(board), value);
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
        _ => aspects(board, &mut analyzer(network, scratch)?, line),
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

fn aspects(board: &mut impl Board, analyzer: &mut Analyzer, text: &str) {
    let mut separator: &[u8] = b"";
    board.write(b"{\"aspects\":[");
    analyzer.analyze(text, |aspect| {
        board.write(core::mem::replace(&mut separator, b","));
        board.write(b"{\"term\":");
        send(board, &&text[aspect.range()]);
        // Printing a float would take 14 kB of flash.
        let thousandths = (aspect.confidence * 1000.0 + 0.5) as usize;
        let _ = write!(
            Port(board),
            r#","start":{},"end":{},"polarity":"{}","confidence":{}.{:03}}}"#,
            aspect.start,
            aspect.end,
            aspect.polarity,
            thousandths / 1000,
            thousandths % 1000,
        );
    });
    board.write(b"]}");
}

/// The port stays silent meanwhile, so that only the analysis is timed.
fn time<B: Board>(board: &mut B, analyzer: &mut Analyzer, text: &str) {
    let (start, mut found) = (board.clock(), 0);
    analyzer.analyze(text, |_| found += 1);
    let time = board.clock().wrapping_sub(start);
    send(
        board,
        &Reply::Time {
            time,
            unit: B::CLOCK_UNIT,
            found,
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
