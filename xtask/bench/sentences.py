"""The sentences of the race, as text for Tagtone and as tensors for its peers."""

import subprocess
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

POLARITIES = ("positive", "negative", "neutral")

Aspects = list[tuple[int, int, str]]
Feed = dict[str, NDArray[Any]]


@dataclass
class Sentence:
    text: str
    # Each word's bytes.
    spans: list[tuple[int, int]]
    # These three have an entry for each piece.
    ids: list[int]
    cases: list[int]
    starts_word: list[bool]

    def decode(self, logits: NDArray[np.float32]) -> Aspects:
        """Tagtone's decoding, from a row of logits for each piece."""
        rows = logits[self.starts_word]
        chances = np.exp(rows - rows.max(-1, keepdims=True))
        chances /= chances.sum(-1, keepdims=True)
        spans: list[list[int]] = []
        for word, chance in enumerate(chances):
            if chance[0] >= 0.5:
                continue
            if spans and spans[-1][-1] == word - 1 and chance[2::2].sum() > chance[1::2].sum():
                spans[-1].append(word)
            else:
                spans.append([word])
        votes = chances[:, 1::2] + chances[:, 2::2]
        return [
            (self.spans[words[0]][0], self.spans[words[-1]][1], POLARITIES[votes[words].sum(0).argmax()])
            for words in spans
        ]


def load(files: list[Path], tokenizer: Path, model: Path, window: int) -> list[Sentence]:
    """The sentences of some tagged-line files that fit the model's window."""
    lines = (line.split("####")[0] for file in files for line in file.read_text().splitlines())
    printed = subprocess.check_output([tokenizer, model], input="\n".join(lines), text=True).splitlines()
    sentences = []
    for text, words in zip(printed[::2], printed[1::2], strict=True):
        sentence = Sentence(text, [], [], [], [])
        for start, end, case, ids in (word.split(":") for word in words.split()):
            sentence.spans.append((int(start), int(end)))
            for place, piece in enumerate(ids.split(",")):
                sentence.ids.append(int(piece))
                sentence.cases.append(int(case))
                sentence.starts_word.append(place == 0)
        sentences.append(sentence)
    return [sentence for sentence in sentences if len(sentence.ids) <= window]


def batches(lengths: list[int], most_pieces: int) -> Iterator[list[int]]:
    """Indices of sentences of exactly one length, so that a peer pays for no padding or mask."""
    order = sorted(range(len(lengths)), key=lengths.__getitem__)
    for length, group in groupby(order, key=lengths.__getitem__):
        indices, size = list(group), max(1, most_pieces // length)
        yield from (indices[start : start + size] for start in range(0, len(indices), size))


def feed(batch: list[Sentence]) -> Feed:
    return {
        "ids": np.array([sentence.ids for sentence in batch], np.int32),
        "cases": np.array([sentence.cases for sentence in batch], np.int32),
        "word_mask": np.where([sentence.starts_word for sentence in batch], 0, -1e4).astype(np.float32),
    }
