//! Text in, answers out: fills passes with sentences, runs them and decodes their words.

mod batch;
mod reporter;
mod themes;
mod word;

pub use word::{Attention, Explanation, Word};

use crate::arena::Arena;
use crate::network::{Pass, PassSize};
use crate::text::Form;
use crate::{Aspect, Error, Network, Opinion};
use batch::{Batch, Token};
use reporter::Reporter;
use themes::{Themes, WantedThemes};

/// The strip of rows for [`Options::low_memory`].
const NARROW_STRIP: usize = 4;

/// What an [`Analyzer`] keeps room for. No option changes an answer.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Options {
    explain: bool,
    low_memory: bool,
    themes: Option<WantedThemes>,
}

impl Options {
    /// Whether each [`Word`] has an [`Explanation`]. Only then does the supertag layer run.
    pub const fn explain(self, explain: bool) -> Self {
        Self { explain, ..self }
    }

    /// Whether to give up speed for the least scratch memory: one window, a few rows at a time.
    pub const fn low_memory(self, low_memory: bool) -> Self {
        Self { low_memory, ..self }
    }

    /// Whether each opinion has an [`Event::Theme`], and [`Analyzer::phrase_themes`] works. It does
    /// nothing unless [`Blob::has_themes`](crate::Blob::has_themes).
    pub const fn themes(self, themes: bool) -> Self {
        let themes = if themes {
            Some(WantedThemes::NEW)
        } else {
            None
        };
        Self { themes, ..self }
    }
}

/// Something to analyse.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Input<'t> {
    /// Text as people write it, of any number of sentences.
    Text(&'t str),
    /// One sentence, already split into words by white space. Each is one [`Word`], and is wholly
    /// inside an aspect or wholly outside.
    Words(&'t str),
}

/// What [`Analyzer::read`] reports, in the order of the text.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum Event<'w> {
    /// A word.
    Word(Word<'w>),
    /// An aspect. It follows its last word, before any other.
    Aspect(Aspect),
    /// An opinion, if the model finds them. It follows the words and aspects of its sentence, or of
    /// its window of a long one.
    Opinion(Opinion),
    /// The theme vector of the opinion just before, with [`Options::themes`]. It has
    /// [`Blob::theme_width`](crate::Blob::theme_width) numbers and length 1, so the dot product of two
    /// is their cosine.
    Theme(&'w [f32]),
}

/// Runs a [`Network`] in scratch memory that the caller gives it.
///
/// Text of any length fits: a sentence longer than the model's window runs in overlapping windows.
/// A sentence's answer is the same to the last bit whatever is analysed with it.
pub struct Analyzer<'a> {
    network: &'a Network<'a>,
    batch: Batch<'a>,
    pass: Pass<'a>,
    reporter: Reporter,
    themes: Option<Themes<'a>>,
}

type Listener<'l> = dyn FnMut(usize, Event<'_>) + 'l;

impl<'a> Analyzer<'a> {
    /// The bytes of scratch memory that [`Analyzer::new`] needs.
    pub fn scratch_size(network: &Network<'_>, options: Options) -> usize {
        let mut arena = Arena::new(&mut []);
        Analyzer::lay_out(network, options, &mut arena);
        arena.needed()
    }

    /// An analyzer that works in `scratch`: at least [`Analyzer::scratch_size`] bytes, at any
    /// address and holding anything.
    pub fn new(
        network: &'a Network<'a>,
        options: Options,
        scratch: &'a mut [u8],
    ) -> Result<Self, Error> {
        let mut arena = Arena::new(scratch);
        let analyzer = Self::lay_out(network, options, &mut arena);
        arena.finish().map(|()| analyzer)
    }

    fn lay_out(network: &'a Network<'a>, options: Options, arena: &mut Arena<'a>) -> Self {
        let blob = network.blob();
        let window = blob.dimensions().window;
        let best = network.kernel().batch_rows();
        let (rows, group) = (window + best.pass, window.max(best.group));
        let (rows, group, strip) = match options.low_memory {
            true => (window, window, NARROW_STRIP),
            false => (rows, group.min(rows), group.min(rows)),
        };
        let themes = options.themes.filter(|_| blob.has_themes());
        Self {
            network,
            batch: Batch::new(blob, rows, arena),
            pass: Pass::new(
                network,
                PassSize {
                    rows,
                    group,
                    strip,
                    explain: options.explain,
                    keeps_h: themes.is_some(),
                },
                arena,
            ),
            reporter: Reporter::new(blob),
            themes: themes.map(|wanted| Themes::new(wanted, network, arena)),
        }
    }

    /// Gives each aspect of `text` to `found`, in order.
    pub fn analyze(&mut self, text: &str, mut found: impl FnMut(Aspect)) {
        self.read([Input::Text(text)], |_, event| {
            if let Event::Aspect(aspect) = event {
                found(aspect);
            }
        });
    }

    /// Gives each opinion of `text` to `found`, in order. There are none unless
    /// [`Blob::has_opinions`](crate::Blob::has_opinions).
    pub fn opinions(&mut self, text: &str, mut found: impl FnMut(Opinion)) {
        self.read([Input::Text(text)], |_, event| {
            if let Event::Opinion(opinion) = event {
                found(opinion);
            }
        });
    }

    /// Gives every word, aspect and opinion of `inputs` to `listener`, with its input's index.
    /// Short inputs share passes, so several in one call run faster than a call for each.
    pub fn read<'t>(
        &mut self,
        inputs: impl IntoIterator<Item = Input<'t>>,
        mut listener: impl FnMut(usize, Event<'_>),
    ) {
        // A listener that panicked may have left a sentence unfinished.
        self.batch.clear();
        self.reporter = Reporter::new(self.network.blob());
        for (index, input) in inputs.into_iter().enumerate() {
            self.add_input(index, input, &mut listener);
        }
        self.flush(&mut listener);
    }

    fn add_input(&mut self, index: usize, input: Input<'_>, listener: &mut Listener<'_>) {
        let rules = self.network.blob().text_rules();
        match input {
            Input::Text(text) => {
                for sentence in rules.sentences(text) {
                    let tokens = rules.words(&text[sentence.clone()]).map(|word| {
                        let span = [word.start, word.end].map(|at| sentence.start + at);
                        Token {
                            text: &text[span[0]..span[1]],
                            span,
                            form: Form::of(rules, text, span[0]..span[1]),
                        }
                    });
                    self.add_sentence(index, tokens, listener);
                }
            }
            Input::Words(text) => {
                // The model reads "wi-fi" as the three words that it was trained on. They share the
                // given word's span, and the first answers for it.
                let tokens = text.split_whitespace().flat_map(|given| {
                    let start = given.as_ptr().addr() - text.as_ptr().addr();
                    let span = [start, start + given.len()];
                    let mut parts = rules.words(given).map(|part| &given[part]);
                    let first = parts.next().unwrap_or(given);
                    [first].into_iter().chain(parts).map(move |text| Token {
                        text,
                        span,
                        form: Form::Plain,
                    })
                });
                self.add_sentence(index, tokens, listener);
            }
        }
    }

    fn add_sentence<'t>(
        &mut self,
        index: usize,
        mut tokens: impl Iterator<Item = Token<'t>> + Clone,
        listener: &mut Listener<'_>,
    ) {
        let mut answered = 0;
        loop {
            let next = self.batch.add_window(index, tokens.clone(), answered);
            if self.batch.is_full() {
                self.flush(listener);
            }
            let Some(next) = next else { return };
            tokens.by_ref().take(next.skipped).for_each(drop);
            answered = next.answered;
        }
    }

    /// Runs the batch, and reports it.
    fn flush(&mut self, listener: &mut Listener<'_>) {
        self.pass.run(self.batch.pieces(), self.batch.sequences());
        self.reporter.report(
            self.network,
            &self.pass,
            &mut self.batch,
            self.themes.as_mut(),
            listener,
        );
        self.batch.clear();
    }
}

impl core::fmt::Debug for Analyzer<'_> {
    fn fmt(&self, f: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
        f.debug_struct("Analyzer")
            .field("network", self.network)
            .finish_non_exhaustive()
    }
}
