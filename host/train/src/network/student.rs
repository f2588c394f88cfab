//! The network that `core` runs, and its passage to and from a blob.

use super::batch::{Batch, Pieces};
use super::layer::Layer;
use super::model::Model;
use super::opinion_head;
use super::parameters::{Parameters, places, random_matrix};
use super::theme_head::{self, Lesson};
use super::vocabulary::{OwnedVocabulary, string_table};
use crate::data::sentence::{RULES, Sentence};
use crate::hardware::Hardware;
use anyhow::{Context, Result, ensure};
use std::path::Path;
use tagtone_core::Blob;
use tagtone_core::blob::{Contents, Dimensions, Layout, Metadata, OpinionHead, Shape, ThemeHead};
use tagtone_core::decode::Calibration;
use tagtone_core::text::Vocabulary;
use tch::{Kind, Tensor};

const EPSILON: f64 = 1e-5;

/// The largest finite fp16 number.
const F16_MAX: f64 = 65504.0;

pub struct Student {
    pub dimensions: Dimensions,
    pub vocabulary: OwnedVocabulary,
    pub supertags: Vec<String>,
    /// None if it has no opinion head.
    pub topics: Vec<String>,
    /// Their tags, with spaces between.
    pub languages: String,
    pub parameters: Parameters,
}

/// What is fitted to a model once it is trained.
#[derive(Clone, Copy)]
pub struct Calibrations {
    pub aspects: Calibration,
    pub opinions: Calibration,
    /// The cosine from which two opinions are one theme.
    pub theme_cut: f32,
}

impl Calibrations {
    pub const IDENTITY: Self = Self {
        aspects: Calibration::IDENTITY,
        opinions: Calibration::IDENTITY,
        theme_cut: 0.6,
    };
}

pub fn size(shape: Shape) -> Vec<i64> {
    match shape {
        Shape::Vector(length) => vec![length as i64],
        Shape::Matrix(rows, columns) => vec![rows as i64, columns as i64],
    }
}

impl Student {
    /// The student in a file, and the file's bytes.
    pub fn open(path: &Path, hardware: Hardware) -> Result<(Self, Vec<u8>)> {
        let open = || {
            let bytes = std::fs::read(path)?;
            anyhow::Ok((Self::from_blob(&bytes, hardware)?, bytes))
        };
        open().with_context(|| format!("cannot load {}", path.display()))
    }

    pub fn from_blob(bytes: &[u8], hardware: Hardware) -> Result<Self> {
        let blob = Blob::parse(bytes)?;
        ensure!(
            blob.layout() == Layout::F16,
            "it is packed as int8, which has lost precision: start from the fp16 model, and pack the result"
        );
        let dimensions = *blob.dimensions();
        let mut parameters = Parameters::new(hardware);
        for tensor in blob.tensors() {
            let values: Vec<_> = blob
                .tensor(tensor)
                .iter()
                .map(|half| half.to_f32())
                .collect();
            parameters.add(
                tensor.to_string(),
                &Tensor::from_slice(&values).reshape(size(tensor.shape(&dimensions))),
            );
        }
        Ok(Self {
            dimensions,
            vocabulary: OwnedVocabulary::new(blob.vocabulary().pieces().iter().collect())
                .expect("it was a vocabulary in the blob"),
            supertags: blob.supertags().iter().map(String::from).collect(),
            topics: blob.topics().iter().map(String::from).collect(),
            languages: blob.contents().languages.into(),
            parameters,
        })
    }

    pub fn to_blob(
        &self,
        name: &str,
        provenance: &str,
        calibrations: Calibrations,
    ) -> Result<Vec<u8>> {
        let metadata = Metadata {
            name,
            provenance,
            dimensions: self.dimensions,
            calibration: calibrations.aspects,
            vocabulary: self.vocabulary.table,
            supertags: &string_table(&self.supertags),
        };
        let topics = &string_table(&self.topics);
        let head = OpinionHead {
            topics,
            calibration: calibrations.opinions,
        };
        let contents = Contents::new(metadata)
            .with_rules(RULES)
            .with_languages(&self.languages)
            .with_opinions((!self.topics.is_empty()).then_some(head))
            .with_themes(self.theme_width().map(|width| ThemeHead {
                width,
                cut: calibrations.theme_cut,
            }));
        let mut bytes = vec![0; contents.blob_size()?];
        contents.write(&mut bytes, |tensor| {
            let values = self
                .parameters
                .stored(&tensor.to_string())
                .detach()
                .clamp(-F16_MAX, F16_MAX);
            Vec::<f32>::try_from(values.view(-1)).expect("trained tensors are f32")
        })?;
        Ok(bytes)
    }

    /// Changes the inventory, keeping what was learned of the categories that stay.
    pub fn set_supertags(&mut self, supertags: Vec<String>) {
        self.parameters
            .choose_outputs("head.supertag", &places(&supertags, &self.supertags));
        self.dimensions.supertags = supertags.len();
        self.supertags = supertags;
    }

    /// Changes the topics, likewise. The first topics bring an opinion head, and it goes with the last.
    pub fn set_topics(&mut self, topics: Vec<String>) {
        let Dimensions {
            width, head_width, ..
        } = self.dimensions;
        match (self.topics.len(), topics.len()) {
            (_, 0) => self.parameters.remove_all(opinion_head::PREFIX),
            (0, count) => opinion_head::add(&mut self.parameters, width, head_width, count),
            _ => self
                .parameters
                .choose_outputs(opinion_head::TOPIC_LAYER, &places(&topics, &self.topics)),
        }
        self.topics = topics;
    }

    fn theme_width(&self) -> Option<usize> {
        let has_head = self.parameters.has(theme_head::WEIGHT) && !self.topics.is_empty();
        has_head.then(|| self.parameters.stored(theme_head::WEIGHT).size()[0] as usize)
    }

    /// Gives it a theme head that has learned nothing, unless it has one of this width.
    pub fn ensure_themes(&mut self, width: usize) {
        if self.theme_width() != Some(width) {
            let weight = random_matrix(width as i64, self.dimensions.width as i64);
            self.parameters.add(theme_head::WEIGHT, &weight);
        }
    }

    /// The encoder's input: `[sentences, pieces, width]`.
    pub fn embed(&self, batch: &Batch) -> Tensor {
        let parameters = &self.parameters;
        let x = parameters.linear("embed.lift", &parameters.rows("embed.pieces", &batch.ids))
            + parameters
                .get("embed.positions")
                .narrow(0, 0, batch.ids.size()[1])
            + parameters.rows("embed.cases", &batch.cases);
        parameters.norm("embed.norm", &x, EPSILON)
    }

    pub(super) fn layer(&self, dropout: f64) -> Layer {
        Layer {
            heads: self.dimensions.heads as i64,
            epsilon: EPSILON,
            activation: |mut x| x.relu_(),
            dropout,
        }
    }

    /// Adds to each piece its two neighbours, each scaled by channel.
    fn mix(&self, index: usize, x: &Tensor, present: Option<&Tensor>) -> Tensor {
        let pieces = x.size()[1];
        let padded = present
            .map_or(x.shallow_clone(), |present| x * present.unsqueeze(2))
            .constant_pad_nd([0, 0, 1, 1]);
        let scale = |side| self.parameters.get(&format!("layer.{index}.mix.{side}"));
        x.addcmul(&padded.narrow(1, 0, pieces), &scale("previous"))
            .addcmul(&padded.narrow(1, 2, pieces), &scale("next"))
    }
}

impl Model for Student {
    fn parameters(&self) -> &Parameters {
        &self.parameters
    }

    fn topics(&self) -> &[String] {
        &self.topics
    }

    fn theme_lesson(&self) -> Option<Lesson> {
        self.theme_width().map(|_| Lesson::CopyVectors)
    }

    fn window(&self) -> usize {
        self.dimensions.window
    }

    fn mask_piece(&self) -> i32 {
        self.vocabulary
            .pieces
            .pieces()
            .iter()
            .take_while(|&piece| piece != Vocabulary::UNKNOWN)
            .count() as i32
    }

    fn tokenize(&self, sentence: &Sentence, _manner: Option<&str>) -> Pieces {
        let mut pieces = Pieces::default();
        for word in &sentence.words {
            let encoded = self.vocabulary.pieces.encode(&sentence.text[word.clone()]);
            pieces.firsts.push(pieces.ids.len());
            pieces
                .ids
                .extend(encoded.pieces.iter().map(|&id| i32::from(id)));
            pieces.cases.resize(pieces.ids.len(), encoded.case as u8);
        }
        pieces
    }

    fn encode(&self, batch: &Batch, dropout: f64) -> Tensor {
        self.encode_with_units(batch, dropout).0
    }

    fn encode_with_units(&self, batch: &Batch, dropout: f64) -> (Tensor, Vec<Tensor>) {
        let parameters = &self.parameters;
        let pieces = batch.ids.size()[1];
        let mut x = self.embed(batch);

        let places = Tensor::arange(pieces, (Kind::Float, parameters.hardware.device));
        let distances = (places.unsqueeze(1) - &places).abs();
        let padding = &batch.attention_bias;
        let layer = self.layer(dropout);
        let mut all_units = Vec::new();
        for index in 0..self.dimensions.layers {
            let slopes = parameters
                .stored(&format!("layer.{index}.slopes"))
                .view([-1, 1, 1]);
            let bias = padding
                .iter()
                .fold((-slopes * &distances).to_kind(x.kind()), |bias, padding| {
                    bias + padding
                });
            let units;
            (x, units) = layer.forward_with_units(
                parameters,
                &format!("layer.{index}"),
                &self.mix(index, &x, batch.present.as_ref()),
                Some(&bias),
            );
            all_units.push(units);
        }
        (x, all_units)
    }
}
