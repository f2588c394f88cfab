//! A program written against the public names of version 0.1.0.

use std::ops::Range;
use std::path::Path;

use tagtone::{
    Aspect, AttendedWord, Blob, Error, ExplainedAspect, Input, Inspection, Kernel, Model, Polarity,
    Precision, Settings, TaggedWord, markup,
};
use tagtone_core::blob::{self, Dimensions, Half, Layout, Metadata, Shape, Tensor};
use tagtone_core::ccg::{self, Category, CategoryBuf, Chart, Grammar, Item, Notation, Slash};
use tagtone_core::decode::{Calibration, Decoder, LABELS, Probabilities, label_index};
use tagtone_core::strings::Strings;
use tagtone_core::text::{self, Case, EncodedWord, Vocabulary};
use tagtone_core::{Analyzer, Attention, Event, Explanation, Network, Options, Word};
use tagtone_corpus::{Labelled, Measures, Score, Span};

/// The names that are only named.
#[allow(unused_imports)]
use {
    tagtone_core::blob::{ALIGNMENT, FORMAT_VERSION},
    tagtone_core::ccg::{
        Atom, Binding, Cause, ChartError, Crossing, Derivation, Functor, MAX_CELL, MAX_DEPTH,
        MAX_SIZE, MAX_WORDS, ParseError, Rule,
    },
    tagtone_core::text::{MAX_WORD_PIECES, Sentences, Words},
    tagtone_corpus::{Fault, MAX_FILE_BYTES, Supertag, join_tokens, read, read_text},
    tagtone_lexicon::{
        Derived, Entries, FALLBACK, Lexicon, Notes, Profile, derivation, evaluate, profile, source,
        supertag_treebank, tagged, treebank,
    },
};

const REVIEW: &str = "Great pizza, rude staff.";
const TOY: &[u8] = include_bytes!("../../fixtures/format-1/toy.tagtone");

fn verdicts(aspects: &[Aspect]) -> Vec<(&'static str, Polarity)> {
    let verdict = |aspect: &Aspect| (&REVIEW[aspect.start..aspect.end], aspect.polarity);
    aspects.iter().map(verdict).collect()
}

#[test]
fn a_model_loads_and_answers() -> Result<(), Box<dyn std::error::Error + Send + Sync>> {
    let mut settings = Settings::default();
    (settings.kernel, settings.precision) = (Kernel::PORTABLE, Precision::F16);
    let model: Model = Model::load("small", settings)?;
    let aspects: Vec<Aspect> = std::thread::scope(|scope| {
        let shared = scope.spawn(|| Model::analyze(&model, REVIEW));
        shared.join().unwrap()
    });
    let expected = [("pizza", Polarity::Positive), ("staff", Polarity::Negative)];
    assert_eq!(verdicts(&aspects), expected);
    assert_eq!(Model::analyze_batch(&model, [REVIEW]), [aspects]);
    assert_eq!(Model::settings(&model).precision.as_str(), "f16");
    assert_eq!(Model::blob(&model).metadata().name, "small");
    assert_eq!(Model::own_bytes(&model), None);
    assert!(format!("{model:?}").starts_with("Model"));

    let found: Vec<Inspection<'_>> =
        Model::inspect(&model, [Input::Text(REVIEW), Input::Words("a b")]);
    let word: &TaggedWord<'_> = &found[0].words[1];
    let (range, label, supertag): (Range<usize>, &str, Option<&str>) =
        (word.range.clone(), word.label, word.supertag);
    assert_eq!((range, label, supertag.is_some()), (6..11, "B-POS", true));
    let explained: &ExplainedAspect<'_> = &found[0].aspects[0];
    let attended: &AttendedWord<'_> = &explained.attends[0];
    let shares: [f32; 3] = [explained.gate, attended.weight, explained.aspect.confidence];
    assert!(shares.iter().all(|share| (0.0..=1.0).contains(share)));
    assert!(attended.range.end <= REVIEW.len() && attended.supertag.is_some());

    assert_eq!(
        Model::from_bytes(TOY.to_vec(), settings)?.own_bytes(),
        Some(TOY)
    );
    Model::from_bytes(tagtone_models::NANO, settings)?;
    assert_eq!(tagtone_models::ALL[0], ("small", tagtone_models::SMALL));
    assert!(matches!(
        Model::load("none", settings),
        Err(Error::NotFound)
    ));
    assert!(matches!(
        Model::open(Path::new("none"), settings),
        Err(Error::Io(_))
    ));
    assert!(matches!(
        Model::from_bytes(Vec::new(), settings),
        Err(Error::Blob(tagtone_core::Error::NotABlob))
    ));
    assert_eq!(markup::clean("a &amp; b"), "a & b");
    assert_eq!(markup::blank("a<i>b"), "a   b");
    Ok(())
}

#[test]
fn the_core_runs_in_the_callers_memory() -> Result<(), tagtone_core::Error> {
    let blob: Blob<'_> = Blob::parse(tagtone_models::SMALL)?;
    let mut index = vec![0; blob.vocabulary().index_len()];
    let mut packed = vec![0; Network::int8_size(&blob)];
    let network = Network::int8(blob.indexed(&mut index), Kernel::best(), &mut packed)?;
    let options = Options::default().explain(true).low_memory(false);
    let mut scratch = vec![0; Analyzer::scratch_size(&network, options)];
    let mut analyzer = Analyzer::new(&network, options, &mut scratch)?;
    let mut aspects = Vec::new();
    analyzer.analyze(REVIEW, |aspect| aspects.push(aspect));
    assert_eq!(verdicts(&aspects)[0], ("pizza", Polarity::Positive));

    let mut decoder = Decoder::new(network.blob().metadata().calibration);
    let mut decoded = Vec::new();
    analyzer.read([Input::Text(REVIEW)], |_: usize, event: Event<'_>| {
        if let Event::Word(word) = event {
            let (word, probabilities): (Word<'_>, &Probabilities) = (word, word.probabilities());
            decoded.extend(decoder.push(word.range(), probabilities));
            assert_eq!(decoder.open_start().is_some(), word.in_aspect());
            assert_eq!(word.logits().len(), LABELS.len());
            let why: Explanation<'_> = word.explanation().unwrap();
            assert!(why.supertag() < why.supertag_logits().len() && why.gate() <= 1.0);
            assert!(why.attention().all(|paid: Attention| paid.weight <= 1.0));
        }
    });
    decoded.extend(decoder.finish());
    assert_eq!(verdicts(&decoded), verdicts(&aspects));

    assert_eq!(LABELS[label_index(Polarity::ALL[1], true)], "B-NEG");
    assert_eq!(Polarity::Neutral.as_str(), Polarity::Neutral.to_string());
    assert_eq!(Kernel::named(network.kernel().name()), Some(Kernel::best()));
    assert!(Kernel::available().all(|kernel| Kernel::NAMES.contains(&kernel.name())));
    Ok(())
}

#[test]
fn a_blob_is_written_read_and_packed() -> Result<(), tagtone_core::Error> {
    let toy = Blob::parse(TOY)?;
    let Dimensions {
        vocabulary,
        rank,
        width,
        layers,
        heads,
        feed_forward,
        head_width,
        window,
        supertags,
    } = *toy.dimensions();
    let dimensions = Dimensions {
        vocabulary,
        rank,
        width,
        layers,
        heads,
        feed_forward,
        head_width,
        window,
        supertags,
    };
    dimensions.check()?;
    let tags: Vec<&str> = toy.supertags().iter().collect();
    let mut table = vec![0; Strings::encoded_len(&tags)];
    Strings::write(&tags, &mut table).unwrap();
    let metadata = Metadata {
        name: "copy",
        provenance: "",
        dimensions,
        calibration: Calibration {
            scale: 1.0,
            shift: 0.0,
        },
        vocabulary: toy.metadata().vocabulary,
        supertags: &table,
    };
    let mut bytes = vec![0; metadata.blob_size()?];
    metadata.write(&mut bytes, |tensor: Tensor| {
        Vec::from_iter(toy.tensor(tensor).iter().map(|half: &Half| half.to_f32()))
    })?;
    let copy = Blob::parse(&bytes)?;
    assert_eq!((copy.size(), copy.layout()), (bytes.len(), Layout::F16));
    assert_ne!(copy.checksum(), toy.checksum());
    let count = |tensor: Tensor| match tensor.shape(&dimensions) {
        Shape::Vector(length) => length,
        Shape::Matrix(rows, columns) => rows * columns,
    };
    assert_eq!(
        dimensions.tensors().map(count).sum::<usize>(),
        dimensions.parameters()
    );

    let mut packed = vec![0; copy.packed_size()];
    copy.pack(&mut packed)?;
    let network = Network::in_place(Blob::parse(&packed)?, Kernel::PORTABLE);
    assert_eq!(network.blob().layout(), blob::Layout::Int8);

    let EncodedWord { pieces, case } = toy.vocabulary().encode("Pizza");
    assert_eq!(
        toy.vocabulary().pieces().get(pieces[0].into()),
        Some("pizza")
    );
    assert_eq!(
        (case, Case::of("A B"), Vocabulary::UNKNOWN),
        (Case::Capitalised, Case::Upper, "[UNK]")
    );
    assert_eq!(Vec::from_iter(text::words("a, b")), [0..1, 1..2, 3..4]);
    assert_eq!(text::sentences("It is hot. It is cold.").count(), 2);
    Ok(())
}

#[test]
fn categories_parse_and_combine() -> Result<(), ccg::ParseError> {
    let (noun, verb) = (CategoryBuf::parse("NP")?, CategoryBuf::parse(r"S[dcl]\NP")?);
    let words: [Category<'_>; 2] = [noun.as_category(), verb.as_category()];
    let Functor {
        result,
        slash,
        argument,
    } = words[1].functor().unwrap();
    assert_eq!(
        result.atom(),
        Some(Atom {
            name: "S",
            feature: Some("dcl")
        })
    );
    assert_eq!(
        (slash, argument, words[1].arity()),
        (Slash::Backward, words[0], 1)
    );
    assert_eq!(words[1].display(Notation::Pmb).to_string(), r"s:dcl\np");
    let grammar = Grammar {
        composition_degree: 0,
        crossing: Grammar::default().crossing,
        type_raising: false,
        type_changing: false,
        clauses_modify: false,
    };
    let mut memory = vec![Item::EMPTY; 64];
    let chart = Chart::parse(grammar, &words, &mut memory).unwrap();
    assert_eq!(chart.best().unwrap().category(), result);
    let ParseError { position, cause: _ } = CategoryBuf::parse("S/").unwrap_err();
    assert_eq!(position, 2);
    Ok(())
}

#[test]
fn labelled_text_and_treebanks_are_read() -> tagtone_lexicon::Result<()> {
    let line = r#"{"text": "Hot tea", "aspects": [{"term": "tea", "start": 4, "end": 7, "polarity": "positive"}]}"#;
    let labelled: Labelled = tagtone_corpus::parse(line).unwrap().remove(0);
    let span = Span {
        start: 4,
        end: 7,
        polarity: Polarity::Positive,
    };
    assert_eq!((labelled.line, labelled.term(&span)), (1, "tea"));
    let mut score = Score::default();
    score.add(&labelled.spans, &[span]);
    let Measures {
        precision,
        recall,
        f1,
    } = score.exact();
    assert_eq!([precision, recall, f1, score.spans().f1], [1.0; 4]);

    use tagtone_lexicon::{Atoms, Reader, Source};
    let trees = Source::new("trees.conllu", include_str!("../command/trees.conllu"));
    assert_eq!(Reader::new(Atoms::Pos).tagged(&trees)?[0][0].category, "NN");
    Ok(())
}
