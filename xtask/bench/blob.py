"""Reads a blob's weights, as docs/blob-format.md describes them."""

import io
from dataclasses import dataclass
from math import prod
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

PREAMBLE_AND_LAYOUT_BYTES = 21
ALIGNMENT = 64
LABELS = 7


@dataclass(frozen=True)
class Dimensions:
    vocabulary: int
    rank: int
    width: int
    layers: int
    heads: int
    feed_forward: int
    head_width: int
    window: int
    supertags: int

    def shapes(self) -> dict[str, tuple[int, ...]]:
        """Every tensor, in the order that a blob stores them."""
        width, head = self.width, self.head_width
        shapes: dict[str, tuple[int, ...]] = {
            "embed.pieces": (self.vocabulary, self.rank),
            "embed.lift.weight": (width, self.rank),
            "embed.positions": (self.window, width),
            "embed.cases": (3, width),
        }

        def add(name: str, *shape: int) -> None:
            shapes.update({f"{name}.weight": shape, f"{name}.bias": shape[:1]})

        add("embed.norm", width)
        for layer in (f"layer.{index}" for index in range(self.layers)):
            shapes[f"{layer}.mix.previous"] = shapes[f"{layer}.mix.next"] = (width,)
            add(f"{layer}.qkv", 3 * width, width)
            shapes[f"{layer}.slopes"] = (self.heads,)
            add(f"{layer}.out", width, width)
            add(f"{layer}.attention_norm", width)
            add(f"{layer}.up", self.feed_forward, width)
            add(f"{layer}.down", width, self.feed_forward)
            add(f"{layer}.output_norm", width)
        add("head.split", 2 * head, width)
        shapes["head.key_value.weight"] = (2 * head, head)
        add("head.gate", head, 2 * head)
        add("head.label", LABELS, 2 * head)
        add("head.supertag", self.supertags, head)
        return shapes

    def multiply_adds(self, pieces: int, words: int) -> int:
        """Those of the int8 matrix products. Attention is in floats, and is not counted."""
        layer = self.width * (4 * self.width + 2 * self.feed_forward)
        head = 2 * self.head_width * (self.width + 2 * self.head_width + LABELS)
        return pieces * (self.rank * self.width + self.layers * layer) + words * head


def read_varint(stream: io.BytesIO) -> int:
    [byte] = stream.read(1)
    return byte if byte < 0x80 else byte & 0x7F | read_varint(stream) << 7


def read(path: Path) -> tuple[Dimensions, dict[str, NDArray[np.float32]]]:
    """The dimensions and tensors of a blob that Tagtone has already checked."""
    data = path.read_bytes()
    header = io.BytesIO(data[PREAMBLE_AND_LAYOUT_BYTES:])
    dimensions = Dimensions(*(read_varint(header) for _ in range(9)))
    tensors, start = {}, len(data)
    for name, shape in reversed(dimensions.shapes().items()):
        start -= -(-2 * prod(shape) // ALIGNMENT) * ALIGNMENT
        halves = np.frombuffer(data, "<f2", prod(shape), start)
        tensors[name] = halves.astype(np.float32).reshape(shape)
    return dimensions, tensors
