//! One transformer layer, with the norm after each sublayer, as in BERT and XLNet.

use super::parameters::Parameters;
use super::pretrained::Config;
use super::xlnet;
use tch::Tensor;

pub const LINEAR_LAYERS: [&str; 4] = ["qkv", "out", "up", "down"];

pub struct Layer {
    pub heads: i64,
    pub epsilon: f64,
    pub activation: fn(Tensor) -> Tensor,
    pub dropout: f64,
}

impl Layer {
    /// A pretrained encoder's.
    pub fn gelu(config: &Config, dropout: f64) -> Self {
        Self {
            heads: config.num_attention_heads as i64,
            epsilon: config.layer_norm_eps,
            activation: |x| x.gelu("none"),
            dropout,
        }
    }

    /// `bias` is added to the attention scores, `[sentences, heads, queries, keys]`.
    pub fn forward(
        &self,
        parameters: &Parameters,
        layer: &str,
        x: &Tensor,
        bias: Option<&Tensor>,
    ) -> Tensor {
        self.forward_with_units(parameters, layer, x, bias).0
    }

    /// Also gives the hidden units.
    pub fn forward_with_units(
        &self,
        parameters: &Parameters,
        layer: &str,
        x: &Tensor,
        bias: Option<&Tensor>,
    ) -> (Tensor, Tensor) {
        let linear = |name: &str, x: &Tensor| parameters.linear(&format!("{layer}.{name}"), x);
        let join = |name: &str, x: &Tensor, y: Tensor| {
            parameters.norm(
                &format!("{layer}.{name}"),
                &(y.dropout(self.dropout, self.dropout > 0.0) + x),
                self.epsilon,
            )
        };
        let attended = self.attend(parameters, layer, &linear("qkv", x), bias);
        let x = join("attention_norm", x, linear("out", &attended));
        let units = (self.activation)(linear("up", &x));
        (join("output_norm", &x, linear("down", &units)), units)
    }

    // libtorch's fused attention is nine times slower than this on short sentences in bf16 on a CPU.
    pub fn attend(
        &self,
        parameters: &Parameters,
        layer: &str,
        qkv: &Tensor,
        bias: Option<&Tensor>,
    ) -> Tensor {
        let size = qkv.size();
        let head_size = size[2] / 3 / self.heads;
        let parts = qkv
            .view([size[0], size[1], 3, self.heads, head_size])
            .permute([2, 0, 3, 1, 4])
            .contiguous()
            .unbind(0);
        let products = xlnet::scores(parameters, layer, &parts[0], &parts[1])
            .unwrap_or_else(|| parts[0].matmul(&parts[1].transpose(2, 3)));
        let mut scores = products * (head_size as f64).sqrt().recip();
        if let Some(bias) = bias {
            scores += bias;
        }
        scores
            .softmax(-1, None)
            .matmul(&parts[2])
            .transpose(1, 2)
            .flatten(2, 3)
    }
}
