//! Format 2: a directory of tagged sections. Each is a postcard header, and then any tensors.

use serde::Serialize;

use super::contents::{
    Contents, Labels, Metadata, OpinionHead, Parts, ThemeHead, check_labels, split_header,
};
use super::dimensions::Dimensions;
use super::directory::{Directory, Tag};
use super::layout::Layout;
use super::tensor::Stage;
use crate::Error;
use crate::decode::{Calibration, LABELS};
use crate::text::Rules;

const NAME: Tag = *b"NAME";
const TEXT: Tag = *b"TEXT";
const ENCODER: Tag = *b"ENCO";
const ASPECTS: Tag = *b"ASPE";
const OPINIONS: Tag = *b"OPIN";
const THEMES: Tag = *b"THEM";
const LANGUAGES: Tag = *b"LANG";

/// A reader that skips these still gives the right answers from the others.
pub(super) const OPTIONAL: [Tag; 3] = [OPINIONS, THEMES, LANGUAGES];

// Each header that has tensors after it starts with their layout.
type NameHeader<'a> = [&'a str; 2];
type TextHeader<'a> = (u8, &'a [u8]);
type EncoderHeader = (u8, [usize; 7]);
type AspectHeader<'a> = (u8, [usize; 2], Labels<'a>, Calibration, &'a [u8]);
type OpinionHeader<'a> = (u8, Calibration, &'a [u8]);
type ThemeHeader = (u8, usize, f32);

/// Any section's header.
#[derive(Serialize)]
#[serde(untagged)]
pub(super) enum Header<'a> {
    Name(NameHeader<'a>),
    Text(TextHeader<'a>),
    Encoder(EncoderHeader),
    Aspects(AspectHeader<'a>),
    Opinions(OpinionHeader<'a>),
    Themes(ThemeHeader),
    Languages(&'a str),
}

/// The stage whose tensors a section holds.
pub(super) fn stage_of(tag: Tag) -> Option<Stage> {
    let index = [ENCODER, ASPECTS, OPINIONS, THEMES]
        .iter()
        .position(|&own| own == tag)?;
    Some(Stage::ALL[index])
}

pub(super) fn read(blob: &[u8]) -> Result<Parts<'_>, Error> {
    let directory = Directory::read(blob)?;
    let required = |tag| {
        directory
            .find(tag)
            .ok_or(Error::Malformed("it lacks a section that every model has"))
    };
    let layout = Layout::of_header(required(ENCODER)?)?;
    for section in directory.sections() {
        if let Some(stage) = stage_of(section.tag) {
            if Layout::of_header(section.bytes)? != layout && stage != Stage::Themes {
                return Err(Error::Malformed("its sections differ in layout"));
            }
        } else if section.is_required && ![NAME, TEXT, LANGUAGES].contains(&section.tag) {
            return Err(Error::Section(section.tag));
        }
    }
    let ([name, provenance], _) = split_header::<NameHeader>(required(NAME)?, 0)?;
    let ((rules, pieces), _) = split_header::<TextHeader>(required(TEXT)?, 0)?;
    let ((_, sizes), encoder) = split_header::<EncoderHeader>(required(ENCODER)?, 0)?;
    let [vocabulary, rank, width, layers, heads, feed_forward, window] = sizes;
    let (header, aspects) = split_header::<AspectHeader>(required(ASPECTS)?, 0)?;
    let (_, [head_width, supertags], labels, calibration, categories) = header;
    check_labels(labels)?;

    let mut contents = Contents::new(Metadata {
        name,
        provenance,
        dimensions: Dimensions {
            vocabulary,
            rank,
            width,
            layers,
            heads,
            feed_forward,
            head_width,
            window,
            supertags,
        },
        calibration,
        vocabulary: pieces,
        supertags: categories,
    });
    let mut tensors = [encoder, aspects, &[], &[]];
    contents.rules = Rules::numbered(rules).ok_or(Error::Rules(rules))?;
    if let Some(section) = directory.find(OPINIONS) {
        let ((_, calibration, topics), own) = split_header::<OpinionHeader>(section, 0)?;
        contents.opinions = Some(OpinionHead {
            topics,
            calibration,
        });
        tensors[Stage::Opinions as usize] = own;
    }
    // A packer that does not know this section copies it in fp16. It is then of no use.
    if let Some(section) = directory.find(THEMES)
        && Layout::of_header(section)? == layout
    {
        let ((_, width, cut), own) = split_header::<ThemeHeader>(section, 0)?;
        contents.themes = Some(ThemeHead { width, cut });
        tensors[Stage::Themes as usize] = own;
    }
    if let Some(section) = directory.find(LANGUAGES) {
        contents.languages = split_header(section, 0)?.0;
    }
    Ok(Parts {
        contents,
        layout,
        tensors,
    })
}

/// The sections of a blob with these contents, in order.
pub(super) fn headers<'a>(
    contents: &Contents<'a>,
    layout: Layout,
) -> impl Iterator<Item = (Tag, Header<'a>)> + use<'a> {
    let Contents {
        metadata: m,
        rules,
        opinions,
        themes,
        languages,
    } = *contents;
    let (d, layout) = (m.dimensions, layout as u8);
    let sizes = [
        d.vocabulary,
        d.rank,
        d.width,
        d.layers,
        d.heads,
        d.feed_forward,
        d.window,
    ];
    let aspects = (
        layout,
        [d.head_width, d.supertags],
        LABELS,
        m.calibration,
        m.supertags,
    );
    let opinions = opinions.map(|head| (layout, head.calibration, head.topics));
    [
        Some((NAME, Header::Name([m.name, m.provenance]))),
        Some((TEXT, Header::Text((rules as u8, m.vocabulary)))),
        Some((ENCODER, Header::Encoder((layout, sizes)))),
        Some((ASPECTS, Header::Aspects(aspects))),
        opinions.map(|header| (OPINIONS, Header::Opinions(header))),
        themes.map(|head| (THEMES, Header::Themes((layout, head.width, head.cut)))),
        (!languages.is_empty()).then_some((LANGUAGES, Header::Languages(languages))),
    ]
    .into_iter()
    .flatten()
}
