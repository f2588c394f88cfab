//! Format 2: a directory of tagged sections. Each is a postcard header, and then any tensors.

use serde::{Deserialize, Serialize};

use super::directory::{Directory, DirectoryWriter, Tag};
use super::preamble::Preamble;
use super::tensor::{Offsets, Stage};
use super::write::{self, encode, encoded_len};
use super::{
    ALIGNMENT, Blob, Contents, Dimensions, Layout, Metadata, OpinionHead, Parts, Tensor, ThemeHead,
};
use super::{UNREADABLE_HEADER, check_labels};
use crate::Error;
use crate::decode::{Calibration, LABELS};
use crate::text::Rules;

const VERSION: u32 = 2;

const NAME: Tag = *b"NAME";
const TEXT: Tag = *b"TEXT";
const LANGUAGES: Tag = *b"LANG";
/// The section of each [`Stage`].
const STAGES: [Tag; 4] = [*b"ENCO", *b"ASPE", *b"OPIN", *b"THEM"];

// In each header, the order of the fields is the format.

#[derive(Serialize, Deserialize)]
struct NameHeader<'a> {
    name: &'a str,
    provenance: &'a str,
}

#[derive(Serialize, Deserialize)]
struct TextHeader<'a> {
    rules: u8,
    vocabulary: &'a [u8],
}

#[derive(Serialize, Deserialize)]
struct EncoderHeader {
    layout: u8,
    vocabulary: usize,
    rank: usize,
    width: usize,
    layers: usize,
    heads: usize,
    feed_forward: usize,
    window: usize,
}

#[derive(Serialize, Deserialize)]
struct AspectHeader<'a> {
    layout: u8,
    head_width: usize,
    supertag_count: usize,
    #[serde(borrow)]
    labels: [&'a str; LABELS.len()],
    calibration: Calibration,
    supertags: &'a [u8],
}

#[derive(Serialize, Deserialize)]
struct OpinionHeader<'a> {
    layout: u8,
    calibration: Calibration,
    topics: &'a [u8],
}

#[derive(Serialize, Deserialize)]
struct ThemeHeader {
    layout: u8,
    width: usize,
    cut: f32,
}

/// A section's header, and the tensors that follow it.
fn split<'a, H: Deserialize<'a>>(section: &'a [u8]) -> Result<(H, &'a [u8]), Error> {
    let (header, rest) = postcard::take_from_bytes(section).map_err(|_| UNREADABLE_HEADER)?;
    let header_end = (section.len() - rest.len()).next_multiple_of(ALIGNMENT);
    Ok((header, section.get(header_end..).unwrap_or_default()))
}

fn stage_of(tag: Tag) -> Option<Stage> {
    Stage::ALL
        .into_iter()
        .find(|&stage| STAGES[stage as usize] == tag)
}

pub(super) fn read(blob: &[u8]) -> Result<Parts<'_>, Error> {
    let directory = Directory::read(blob)?;
    let required = |tag| {
        directory
            .find(tag)
            .ok_or(Error::Malformed("it lacks a section that every model has"))
    };
    let layout = Layout::of_header(required(STAGES[0])?)?;
    for section in directory.sections() {
        if let Some(stage) = stage_of(section.tag) {
            if Layout::of_header(section.bytes)? != layout && stage != Stage::Themes {
                return Err(Error::Malformed("its sections differ in layout"));
            }
        } else if section.is_required && ![NAME, TEXT, LANGUAGES].contains(&section.tag) {
            return Err(Error::Section(section.tag));
        }
    }
    let (NameHeader { name, provenance }, _) = split(required(NAME)?)?;
    let (TextHeader { rules, vocabulary }, _) = split(required(TEXT)?)?;
    let (encoder, encoder_tensors) = split::<EncoderHeader>(required(STAGES[0])?)?;
    let (aspects, aspect_tensors) = split::<AspectHeader>(required(STAGES[1])?)?;
    let opinions = directory
        .find(STAGES[2])
        .map(split::<OpinionHeader>)
        .transpose()?;
    // A packer that does not know this section copies it in fp16. It is then of no use.
    let themes = (directory.find(STAGES[3]))
        .filter(|section| Layout::of_header(section) == Ok(layout))
        .map(split::<ThemeHeader>)
        .transpose()?;
    check_labels(aspects.labels)?;

    let metadata = Metadata {
        name,
        provenance,
        dimensions: Dimensions {
            vocabulary: encoder.vocabulary,
            rank: encoder.rank,
            width: encoder.width,
            layers: encoder.layers,
            heads: encoder.heads,
            feed_forward: encoder.feed_forward,
            head_width: aspects.head_width,
            window: encoder.window,
            supertags: aspects.supertag_count,
        },
        calibration: aspects.calibration,
        vocabulary,
        supertags: aspects.supertags,
    };
    let rules = Rules::numbered(rules).ok_or(Error::Rules(rules))?;
    let head = opinions.as_ref().map(|(header, _)| OpinionHead {
        topics: header.topics,
        calibration: header.calibration,
    });
    let languages = directory.find(LANGUAGES).map(split).transpose()?;
    Ok(Parts {
        contents: Contents::new(metadata)
            .with_languages(languages.map_or("", |(tags, _)| tags))
            .with_rules(rules)
            .with_opinions(head)
            .with_themes(
                themes
                    .as_ref()
                    .map(|&(ThemeHeader { width, cut, .. }, _)| ThemeHead { width, cut }),
            ),
        layout,
        tensors: [
            encoder_tensors,
            aspect_tensors,
            opinions.map_or(&[], |(_, tensors)| tensors),
            themes.map_or(&[], |(_, tensors)| tensors),
        ],
    })
}

/// Lays out `blob` in int8, and gives its length. With no `out`, it only measures. A section that
/// this build does not know is copied.
pub(super) fn pack(blob: &Blob<'_>, offsets: &Offsets, out: Option<&mut [u8]>) -> usize {
    let Ok(directory) = Directory::read(blob.bytes) else {
        return 0;
    };
    let count = directory.sections().len();
    let mut writer = out.map(|out| DirectoryWriter::new(out, count));
    let mut size = Directory::end(count).next_multiple_of(ALIGNMENT);
    for section in directory.sections() {
        let stage = stage_of(section.tag).filter(|&stage| blob.outputs().has(stage));
        let [old, new] = stage.map_or([0; 2], |stage| {
            [blob.offsets.bytes(stage), offsets.bytes(stage)]
        });
        let head = &section.bytes[..section.bytes.len() - old];
        size += (head.len() + new).next_multiple_of(ALIGNMENT);
        let Some(writer) = &mut writer else { continue };
        let out = writer.add(section.tag, section.is_required, head.len() + new);
        let (new_head, tensors) = out.split_at_mut(head.len());
        new_head.copy_from_slice(head);
        if let Some(stage) = stage {
            new_head[0] = Layout::Int8 as u8;
            blob.pack_stage(stage, offsets, tensors);
        }
    }
    size
}

/// Any section's header.
#[derive(Serialize)]
#[serde(untagged)]
enum Header<'a> {
    Name(NameHeader<'a>),
    Text(TextHeader<'a>),
    Encoder(EncoderHeader),
    Aspects(AspectHeader<'a>),
    Opinions(OpinionHeader<'a>),
    Themes(ThemeHeader),
    Languages(&'a str),
}

impl<'a> Contents<'a> {
    fn headers(&self) -> impl Iterator<Item = (Tag, Header<'a>)> + use<'a> {
        let Metadata {
            name,
            provenance,
            dimensions: d,
            calibration,
            vocabulary,
            supertags,
        } = self.metadata;
        let (layout, rules) = (Layout::F16 as u8, self.rules as u8);
        let encoder = EncoderHeader {
            layout,
            vocabulary: d.vocabulary,
            rank: d.rank,
            width: d.width,
            layers: d.layers,
            heads: d.heads,
            feed_forward: d.feed_forward,
            window: d.window,
        };
        let aspects = AspectHeader {
            layout,
            head_width: d.head_width,
            supertag_count: d.supertags,
            labels: LABELS,
            calibration,
            supertags,
        };
        let opinions = self.opinions.map(
            |OpinionHead {
                 topics,
                 calibration,
             }| {
                (
                    STAGES[2],
                    Header::Opinions(OpinionHeader {
                        layout,
                        calibration,
                        topics,
                    }),
                )
            },
        );
        let themes = self.themes.map(|ThemeHead { width, cut }| {
            (
                STAGES[3],
                Header::Themes(ThemeHeader { layout, width, cut }),
            )
        });
        let always = [
            (NAME, Header::Name(NameHeader { name, provenance })),
            (TEXT, Header::Text(TextHeader { rules, vocabulary })),
            (STAGES[0], Header::Encoder(encoder)),
            (STAGES[1], Header::Aspects(aspects)),
        ];
        let languages =
            (!self.languages.is_empty()).then_some((LANGUAGES, Header::Languages(self.languages)));
        always
            .into_iter()
            .chain(opinions)
            .chain(themes)
            .chain(languages)
    }

    fn section_len(&self, tag: Tag, header: &Header<'_>) -> Result<usize, Error> {
        let offsets = Offsets::new(
            &self.metadata.dimensions,
            self.checked_heads()?.1,
            Layout::F16,
        );
        write::total([
            encoded_len(header)?,
            stage_of(tag).map_or(0, |stage| offsets.bytes(stage)),
        ])
    }

    /// The length of a blob with these contents. Refuses whatever [`Blob::parse`] would refuse.
    pub fn blob_size(&self) -> Result<usize, Error> {
        self.metadata.checked_tables()?;
        self.headers().try_fold(
            Directory::end(self.headers().count()),
            |size, (tag, header)| write::total([size, self.section_len(tag, &header)?]),
        )
    }

    /// Writes a blob of the latest format at the start of `out` and gives its length, which is
    /// [`Contents::blob_size`].
    ///
    /// `values` is called for each of [`Blob::tensors`] in turn, and gives exactly
    /// that tensor's numbers, row by row. They are rounded to fp16.
    pub fn write<V: IntoIterator<Item = f32>>(
        &self,
        out: &mut [u8],
        mut values: impl FnMut(Tensor) -> V,
    ) -> Result<usize, Error> {
        let blob = write::blank(out, self.blob_size()?)?;
        let (dimensions, outputs) = (&self.metadata.dimensions, self.checked_heads()?.1);
        let mut writer = DirectoryWriter::new(blob, self.headers().count());
        for (tag, header) in self.headers() {
            // A reader that skips an optional head still gives the right answers from the others.
            let is_required = ![STAGES[2], STAGES[3], LANGUAGES].contains(&tag);
            let section = writer.add(tag, is_required, self.section_len(tag, &header)?);
            let header_end = encode(&header, section)?.next_multiple_of(ALIGNMENT);
            if let Some(stage) = stage_of(tag) {
                write::tensors(
                    stage,
                    dimensions,
                    outputs,
                    &mut section[header_end..],
                    &mut values,
                )?;
            }
        }
        Preamble::seal(blob, VERSION);
        Ok(blob.len())
    }
}
