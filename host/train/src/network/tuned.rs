//! A pretrained encoder under the paper's head: the teacher, or the supertagger.

use super::batch::{Batch, Pieces};
use super::head;
use super::layer::{LINEAR_LAYERS, Layer};
use super::model::Model;
use super::parameters::Parameters;
use super::pretrained::{Config, Pretrained};
use super::systems::Head;
use super::theme_head::Lesson;
use super::{mpnet, opinion_head, xlnet};
use crate::data::sentence::Sentence;
use crate::hardware::Hardware;
use crate::recipe::Tuning;
use anyhow::{Context, Result};
use tch::Tensor;
use tokenizers::Tokenizer;

pub struct Tuned {
    config: Config,
    tokenizer: Tokenizer,
    mask_piece: i32,
    head: Head,
    topics: Vec<String>,
    pub has_themes: bool,
    pub parameters: Parameters,
}

impl Tuned {
    pub fn new(head: Head, tuning: &Tuning, supertags: usize, hardware: Hardware) -> Result<Self> {
        let Pretrained {
            config,
            tokenizer,
            tensors,
        } = Pretrained::load(&tuning.encoder)?;
        let mask = ["[MASK]", "<mask>"]
            .into_iter()
            .find_map(|piece| tokenizer.token_to_id(piece));
        let mask_piece =
            mask.with_context(|| format!("{} has no mask token", tuning.encoder))? as i32;

        let mut parameters = Parameters::new(hardware);
        let tuned_layers =
            (tuning.frozen_layers..config.num_hidden_layers).map(|layer| format!("layer.{layer}."));
        for (name, tensor) in tensors {
            let is_tuned = tuned_layers.clone().any(|layer| name.starts_with(&layer))
                || tuning.trains_embeddings && name.starts_with("embed.");
            match is_tuned && tuning.adapter_rank.is_none() {
                true => parameters.add(name, &tensor),
                false => parameters.add_frozen(name, &tensor),
            }
        }
        if let Some(rank) = tuning.adapter_rank {
            for layer in tuned_layers {
                LINEAR_LAYERS
                    .iter()
                    .for_each(|linear| parameters.add_adapter(&format!("{layer}{linear}"), rank));
            }
        }
        head::add(
            &mut parameters,
            head,
            config.hidden_size as i64,
            tuning.head_width as i64,
            supertags as i64,
        );
        Ok(Self {
            config,
            tokenizer,
            mask_piece,
            head,
            topics: Vec::new(),
            has_themes: false,
            parameters,
        })
    }

    pub fn add_opinion_head(&mut self, tuning: &Tuning, topics: &[String]) {
        opinion_head::add(
            &mut self.parameters,
            self.config.hidden_size,
            tuning.head_width,
            topics.len(),
        );
        self.topics = topics.into();
    }
}

impl Model for Tuned {
    fn parameters(&self) -> &Parameters {
        &self.parameters
    }

    fn head(&self) -> Head {
        self.head
    }

    fn topics(&self) -> &[String] {
        &self.topics
    }

    fn theme_lesson(&self) -> Option<Lesson> {
        self.has_themes.then_some(Lesson::PickNames)
    }

    fn window(&self) -> usize {
        match self.config.is_xlnet() {
            true => xlnet::WINDOW,
            false => self.parameters.stored("embed.positions").size()[0] as usize,
        }
    }

    fn mask_piece(&self) -> i32 {
        self.mask_piece
    }

    fn tokenize(&self, sentence: &Sentence, manner: Option<&str>) -> Pieces {
        let prefix = manner
            .filter(|manner| !manner.is_empty())
            .map_or(String::new(), |manner| format!("{manner}: "));
        let encoding = self
            .tokenizer
            .encode(format!("{prefix}{}", sentence.text), true)
            .expect("these tokenizers spell any text");
        // The closing special tokens have no place in the text.
        let closing = encoding
            .get_special_tokens_mask()
            .iter()
            .rev()
            .take_while(|&&is_special| is_special == 1)
            .count();
        let offsets = &encoding.get_offsets()[..encoding.len() - closing];
        let piece_holding = |byte| offsets.partition_point(|&(_, end)| end <= prefix.len() + byte);
        Pieces {
            ids: encoding.get_ids().iter().map(|&id| id as i32).collect(),
            cases: Vec::new(),
            firsts: sentence
                .words
                .iter()
                .map(|word| piece_holding(word.start))
                .collect(),
        }
    }

    fn encode(&self, batch: &Batch, dropout: f64) -> Tensor {
        let (parameters, epsilon) = (&self.parameters, self.config.layer_norm_eps);
        let layer = Layer::gelu(&self.config, dropout);
        let mut x = parameters.rows("embed.pieces", &batch.ids);
        if !self.config.is_xlnet() {
            let positions = parameters.rows("embed.positions", &batch.positions);
            x = parameters.norm("embed.norm", &(x + positions), epsilon);
        }
        let bias = (mpnet::bias(parameters, batch.ids.size()[1]).into_iter())
            .chain(batch.attention_bias.as_ref().map(Tensor::shallow_clone))
            .reduce(|sum, bias| sum + bias);
        (0..self.config.num_hidden_layers).fold(x, |x, index| {
            layer.forward(parameters, &format!("layer.{index}"), &x, bias.as_ref())
        })
    }
}
