"""A blob's network as an ONNX graph, quantised for each peer by the peer's own tools."""

from pathlib import Path

import nncf
import onnx
import openvino
import torch
from onnxruntime.quantization import quantize_dynamic
from onnxruntime.transformers.optimizer import optimize_model
from torch import Tensor
from torch.nn import functional

from . import blob
from .sentences import Sentence, feed

CALIBRATION_SENTENCES = 150


class Network(torch.nn.Module):
    """Tagtone's forward pass, for a batch of sentences of one length."""

    def __init__(self, model: Path) -> None:
        super().__init__()
        self.dimensions, arrays = blob.read(model)
        self.tensors = {name: torch.from_numpy(array) for name, array in arrays.items()}
        places = torch.arange(self.dimensions.window)
        self.distances = (places[:, None] - places).abs().float()

    def linear(self, name: str, x: Tensor, part: int = 0, parts: int = 1) -> Tensor:
        weight, bias = self.tensors[f"{name}.weight"], self.tensors.get(f"{name}.bias")
        return functional.linear(x, weight.chunk(parts)[part], None if bias is None else bias.chunk(parts)[part])

    def norm(self, name: str, x: Tensor) -> Tensor:
        weight, bias = self.tensors[f"{name}.weight"], self.tensors[f"{name}.bias"]
        return functional.layer_norm(x, [self.dimensions.width], weight, bias)

    def encode(self, layer: str, x: Tensor) -> Tensor:
        heads, length = self.dimensions.heads, x.shape[1]
        size = self.dimensions.width // heads
        padded = functional.pad(x, (0, 0, 1, 1))
        x = (
            x
            + self.tensors[f"{layer}.mix.previous"] * padded[:, :-2]
            + self.tensors[f"{layer}.mix.next"] * padded[:, 2:]
        )
        query, key, value = (
            self.linear(f"{layer}.qkv", x, part, 3).reshape(-1, length, heads, size) for part in range(3)
        )
        scores = query.transpose(1, 2) @ key.permute(0, 2, 3, 1) * size**-0.5
        penalties = -self.tensors[f"{layer}.slopes"][None, :, None, None] * self.distances
        scores = scores + penalties[..., :length, :length]
        attended = (scores.softmax(-1) @ value.transpose(1, 2)).transpose(1, 2).reshape(-1, length, heads * size)
        x = self.norm(f"{layer}.attention_norm", x + self.linear(f"{layer}.out", attended))
        hidden = self.linear(f"{layer}.up", x).relu()
        return self.norm(f"{layer}.output_norm", x + self.linear(f"{layer}.down", hidden))

    def forward(self, ids: Tensor, cases: Tensor, word_mask: Tensor) -> tuple[Tensor, ...]:
        """The aspects' logits, then the opinion head's. The few links that decoding asks for are left out."""
        x = self.linear("embed.lift", functional.embedding(ids, self.tensors["embed.pieces"]))
        x = x + functional.embedding(cases, self.tensors["embed.cases"])
        x = self.norm("embed.norm", x + self.tensors["embed.positions"][: ids.shape[1]])
        for layer in range(self.dimensions.layers):
            x = self.encode(f"layer.{layer}", x)
        e, s = (self.linear("head.split", x, part, 2).relu() for part in range(2))
        key, value = (self.linear("head.key_value", s, part, 2) for part in range(2))
        a = (e @ key.transpose(1, 2) + word_mask[:, None]).softmax(-1) @ value
        g = self.linear("head.gate", torch.cat([e, a], -1)).sigmoid()
        o = self.linear("head.opinion.hidden", x).relu()
        return (
            self.linear("head.label", torch.cat([g * e, (1 - g) * a], -1)),
            self.linear("head.opinion.label", o),
            self.linear("head.opinion.topic", o),
            self.linear("head.opinion.link", x),
        )


def export(model: Path, calibration: list[Sentence], folder: Path) -> None:
    """Writes float.onnx, int8.onnx and int8.xml."""
    feeds = [feed([sentence]) for sentence in calibration[:: max(1, len(calibration) // CALIBRATION_SENTENCES)]]
    network, floats = Network(model).eval(), folder / "float.onnx"
    torch.onnx.export(
        network,
        tuple(map(torch.from_numpy, feeds[0].values())),
        floats,
        input_names=list(feeds[0]),
        dynamic_axes={name: {0: "batch", 1: "length"} for name in feeds[0]},
        opset_version=17,
        dynamo=False,
    )
    fused = optimize_model(str(floats), "bert", network.dimensions.heads, network.dimensions.width, opt_level=1)
    quantize_dynamic(
        fused.model,
        folder / "int8.onnx",
        op_types_to_quantize=["MatMul"],
        per_channel=True,
        extra_options={"DefaultTensorType": onnx.TensorProto.FLOAT},
    )
    quantized = nncf.quantize(
        openvino.convert_model(floats), nncf.Dataset(feeds), model_type=nncf.ModelType.TRANSFORMER
    )
    openvino.save_model(quantized, folder / "int8.xml", compress_to_fp16=False)
