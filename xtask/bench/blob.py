"""Reads a blob's weights, as docs/blob-format.md describes them."""

import io
import struct
from dataclasses import dataclass
from math import prod
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

PREAMBLE_BYTES = 20
ALIGNMENT = 64
LABELS = 7
LINK_REACH = 16

Shapes = dict[str, tuple[int, ...]]


def layer_shapes(name: str, *shape: int) -> Shapes:
    return {f"{name}.weight": shape, f"{name}.bias": shape[:1]}


@dataclass(frozen=True)
class Dimensions:
    vocabulary: int
    rank: int
    width: int
    layers: int
    heads: int
    feed_forward: int
    window: int
    head_width: int
    supertags: int
    topics: int

    @property
    def link_width(self) -> int:
        return (min(self.head_width, self.width) + 1) // 2

    def sections(self) -> dict[bytes, Shapes]:
        """Every tensor, in the order that its section stores them."""
        width, head = self.width, self.head_width
        encoder: Shapes = {
            "embed.pieces": (self.vocabulary, self.rank),
            "embed.lift.weight": (width, self.rank),
            "embed.positions": (self.window, width),
            "embed.cases": (3, width),
            **layer_shapes("embed.norm", width),
        }
        for layer in (f"layer.{index}" for index in range(self.layers)):
            encoder |= {
                f"{layer}.mix.previous": (width,),
                f"{layer}.mix.next": (width,),
                **layer_shapes(f"{layer}.qkv", 3 * width, width),
                f"{layer}.slopes": (self.heads,),
                **layer_shapes(f"{layer}.out", width, width),
                **layer_shapes(f"{layer}.attention_norm", width),
                **layer_shapes(f"{layer}.up", self.feed_forward, width),
                **layer_shapes(f"{layer}.down", width, self.feed_forward),
                **layer_shapes(f"{layer}.output_norm", width),
            }
        aspects: Shapes = {
            **layer_shapes("head.split", 2 * head, width),
            "head.key_value.weight": (2 * head, head),
            **layer_shapes("head.gate", head, 2 * head),
            **layer_shapes("head.label", LABELS, 2 * head),
            **layer_shapes("head.supertag", self.supertags, head),
        }
        opinions: Shapes = {
            **layer_shapes("head.opinion.hidden", head, width),
            **layer_shapes("head.opinion.label", 2 * LABELS, head),
            **layer_shapes("head.opinion.topic", self.topics, head),
            **layer_shapes("head.opinion.link", 2 * self.link_width, width),
            "head.opinion.distances": (2 * LINK_REACH + 1,),
        }
        return {b"ENCO": encoder, b"ASPE": aspects, b"OPIN": opinions}

    def multiply_adds(self, pieces: int, words: int) -> int:
        """Those of the int8 matrix products, with none skipped. Attention is in floats, and is not counted."""
        layer = self.width * (4 * self.width + 2 * self.feed_forward)
        aspects = 2 * self.head_width * (self.width + 2 * self.head_width + LABELS)
        opinions = self.head_width * (self.width + 2 * LABELS + self.topics) + 2 * self.link_width * self.width
        return pieces * (self.rank * self.width + self.layers * layer) + words * (aspects + opinions)


def read_varint(stream: io.BytesIO) -> int:
    [byte] = stream.read(1)
    return byte if byte < 0x80 else byte & 0x7F | read_varint(stream) << 7


def read_sections(data: bytes) -> dict[bytes, bytes]:
    version, count = struct.unpack_from("<I8xI", data, 8)
    entries = struct.iter_unpack("<4sIII", data[PREAMBLE_BYTES + 4 :][: 16 * count]) if version == 2 else iter(())
    return {tag: data[offset : offset + length] for tag, _, offset, length in entries}


def read(path: Path) -> tuple[Dimensions, dict[str, NDArray[np.float32]]]:
    """The dimensions and tensors of a blob that Tagtone has already checked."""
    sections = read_sections(path.read_bytes())
    if b"OPIN" not in sections or sections[b"ENCO"][0] != 0:
        raise SystemExit(f"{path}: the race needs an fp16 model with opinions")
    # Each header starts with a byte for the layout, and the last goes on with two floats.
    encoder, aspects, opinions = (
        io.BytesIO(sections[tag][skipped:]) for tag, skipped in [(b"ENCO", 1), (b"ASPE", 1), (b"OPIN", 9)]
    )
    numbers = [read_varint(header) for header in [encoder] * 7 + [aspects] * 2]
    read_varint(opinions)
    dimensions = Dimensions(*numbers, *struct.unpack("<I", opinions.read(4)))
    tensors = {}
    for tag, shapes in dimensions.sections().items():
        start = len(sections[tag])
        for name, shape in reversed(shapes.items()):
            start -= -(-2 * prod(shape) // ALIGNMENT) * ALIGNMENT
            halves = np.frombuffer(sections[tag], "<f2", prod(shape), start)
            tensors[name] = halves.astype(np.float32).reshape(shape)
    return dimensions, tensors
