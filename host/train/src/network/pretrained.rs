//! Reads BERT, RoBERTa, XLM-RoBERTa, MiniLM, MPNet and XLNet as Hugging Face stores them.

use super::hub::find;
use anyhow::{Context, Result, anyhow, ensure};
use serde::Deserialize;
use std::collections::BTreeMap;
use tch::{Kind, Tensor};
use tokenizers::Tokenizer;

#[derive(Deserialize)]
pub struct Config {
    model_type: String,
    #[serde(alias = "ff_activation")]
    hidden_act: String,
    #[serde(default)]
    pad_token_id: i64,
    #[serde(alias = "d_model")]
    pub hidden_size: usize,
    #[serde(alias = "d_inner")]
    pub intermediate_size: usize,
    #[serde(alias = "n_head")]
    pub num_attention_heads: usize,
    #[serde(alias = "n_layer")]
    pub num_hidden_layers: usize,
    pub layer_norm_eps: f64,
}

impl Config {
    pub fn is_xlnet(&self) -> bool {
        self.family() == "xlnet"
    }

    /// XLM-RoBERTa differs from RoBERTa only in its tokenizer.
    fn family(&self) -> &str {
        self.model_type.trim_start_matches("xlm-")
    }
}

pub struct Pretrained {
    pub config: Config,
    pub tokenizer: Tokenizer,
    /// In f32, under the names that a blob gives the same tensors.
    pub tensors: BTreeMap<String, Tensor>,
}

impl Pretrained {
    /// `name` is a folder, or else a model on the Hugging Face hub.
    pub fn load(name: &str) -> Result<Self> {
        Self::read(name).with_context(|| format!("encoder {name}"))
    }

    /// Makes sure that its files are at hand, so that a long job does not fail on them late.
    pub fn fetch(name: &str) -> Result<()> {
        for file in ["config.json", "tokenizer.json", "model.safetensors"] {
            let path = find(name, file).with_context(|| format!("encoder {name}"))?;
            ensure!(path.exists(), "encoder {name}: there is no {file}");
        }
        Ok(())
    }

    fn read(name: &str) -> Result<Self> {
        let config: Config =
            serde_json::from_str(&tagtone_corpus::read_text(&find(name, "config.json")?)?)
                .context("config.json")?;
        ensure!(
            ["bert", "mpnet", "roberta", "xlnet"].contains(&config.family())
                && config.hidden_act == "gelu",
            "it is {} with {}: only bert, mpnet, roberta, xlm-roberta and xlnet with gelu are read",
            config.model_type,
            config.hidden_act
        );
        let mut tokenizer = Tokenizer::from_file(find(name, "tokenizer.json")?)
            .map_err(|error| anyhow!("tokenizer.json: {error}"))?;
        tokenizer
            .with_padding(None)
            .with_truncation(None)
            .map_err(|error| anyhow!(error))?;
        let stored = Tensor::read_safetensors(find(name, "model.safetensors")?)?;
        let tensors = rename(stored, &config)?;
        Ok(Self {
            config,
            tokenizer,
            tensors,
        })
    }
}

fn rename(stored: Vec<(String, Tensor)>, config: &Config) -> Result<BTreeMap<String, Tensor>> {
    let prefix = format!(
        "{}.",
        if config.is_xlnet() {
            "transformer"
        } else {
            config.family()
        }
    );
    // The first BERT files call a norm's weight and bias gamma and beta.
    let modern = |name: &str| {
        name.trim_start_matches(&prefix)
            .replace(".gamma", ".weight")
            .replace(".beta", ".bias")
    };
    let mut stored: BTreeMap<_, _> = stored
        .into_iter()
        .map(|(name, tensor)| (modern(&name), tensor))
        .collect();
    let mut take = |name: String| {
        anyhow::Ok(
            stored
                .remove(&name)
                .with_context(|| format!("it has no tensor {name}"))?
                .to_kind(Kind::Float),
        )
    };
    if config.is_xlnet() {
        return super::xlnet::rename(config.num_hidden_layers, take);
    }
    let mut table = |name: &str| take(format!("embeddings.{name}_embeddings.weight"));

    // RoBERTa and MPNet count positions from after their padding id.
    let first_position = match config.family() {
        "bert" => 0,
        _ => config.pad_token_id + 1,
    };
    let mut positions = table("position")?.slice(0, first_position, None, 1);
    let mut tensors = BTreeMap::from([("embed.pieces".into(), table("word")?)]);
    let (qkv, out, attention_norm) = if config.family() == "mpnet" {
        let distances = take("encoder.relative_attention_bias.weight".into())?;
        tensors.insert(super::mpnet::DISTANCES.into(), distances);
        (
            ["attention.attn.q", "attention.attn.k", "attention.attn.v"],
            "attention.attn.o",
            "attention.LayerNorm",
        )
    } else {
        // Every input is one segment, so that segment's vector can join the positions'.
        positions += table("token_type")?.get(0);
        (
            [
                "attention.self.query",
                "attention.self.key",
                "attention.self.value",
            ],
            "attention.output.dense",
            "attention.output.LayerNorm",
        )
    };
    tensors.insert("embed.positions".into(), positions);
    for part in ["weight", "bias"] {
        tensors.insert(
            format!("embed.norm.{part}"),
            take(format!("embeddings.LayerNorm.{part}"))?,
        );
        for layer in 0..config.num_hidden_layers {
            for (ours, theirs) in [
                ("qkv", &qkv[..]),
                ("out", &[out]),
                ("attention_norm", &[attention_norm]),
                ("up", &["intermediate.dense"]),
                ("down", &["output.dense"]),
                ("output_norm", &["output.LayerNorm"]),
            ] {
                let parts = theirs
                    .iter()
                    .map(|name| take(format!("encoder.layer.{layer}.{name}.{part}")));
                tensors.insert(
                    format!("layer.{layer}.{ours}.{part}"),
                    Tensor::cat(&parts.collect::<Result<Vec<_>>>()?, 0),
                );
            }
        }
    }
    Ok(tensors)
}
