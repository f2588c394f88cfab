//! What a text says, written as it is found so that no buffer can overflow.

use core::fmt::Write;
use core::mem;
use core::ops::Range;

use tagtone_core::{Analyzer, Blob, Event, Input, Opinion, Polarity};

use crate::Board;
use crate::port::{Port, send};

/// This many opinions can wait while the aspects are sent. A text with more is analysed again.
const WAITING_OPINIONS: usize = 16;

pub(crate) fn write(board: &mut impl Board, blob: &Blob, analyzer: &mut Analyzer, text: &str) {
    let mut out = Lists {
        board,
        text,
        separator: b"",
    };
    let (mut waiting, mut all_wait) = (heapless::Vec::<_, WAITING_OPINIONS>::new(), true);
    out.open(b"{\"aspects\":[");
    analyzer.read([Input::Text(text)], |_, event| match event {
        Event::Aspect(aspect) => {
            out.verdict(aspect.range(), aspect.polarity, aspect.confidence);
            out.board.write(b"}");
        }
        Event::Opinion(opinion) => all_wait &= waiting.push(opinion).is_ok(),
        _ => {}
    });
    if blob.has_opinions() {
        out.open(b"],\"opinions\":[");
        if all_wait {
            waiting.iter().for_each(|found| out.opinion(found, blob));
        } else {
            analyzer.opinions(text, |found| out.opinion(&found, blob));
        }
    }
    out.board.write(b"]}");
}

struct Lists<'a, B> {
    board: &'a mut B,
    text: &'a str,
    separator: &'static [u8],
}

impl<B: Board> Lists<'_, B> {
    fn open(&mut self, start: &[u8]) {
        self.board.write(start);
        self.separator = b"";
    }

    /// Starts an object, and leaves it open.
    fn term(&mut self, bytes: Range<usize>) {
        let Range { start, end } = bytes;
        self.board.write(b"{\"term\":");
        send(self.board, &&self.text[bytes]);
        let _ = write!(Port(self.board), r#","start":{start},"end":{end}"#);
    }

    /// Starts the list's next item, and leaves it open.
    fn verdict(&mut self, bytes: Range<usize>, polarity: Polarity, confidence: f32) {
        self.board.write(mem::replace(&mut self.separator, b","));
        self.term(bytes);
        // Printing a float would take 14 kB of flash.
        let thousandths = (confidence * 1000.0 + 0.5) as usize;
        let _ = write!(
            Port(self.board),
            r#","polarity":"{polarity}","confidence":{}.{:03}"#,
            thousandths / 1000,
            thousandths % 1000,
        );
    }

    fn opinion(&mut self, opinion: &Opinion, blob: &Blob) {
        self.verdict(opinion.range(), opinion.polarity, opinion.confidence);
        self.board.write(b",\"topic\":");
        send(self.board, &blob.topics().get(opinion.topic));
        self.board.write(b",\"aspect\":");
        match opinion.aspect {
            Some(aspect) => {
                self.term(aspect.range());
                self.board.write(b"}}");
            }
            None => self.board.write(b"null}"),
        }
    }
}
