"""Reads reviews and says what each praises or faults.

>>> import tagtone
>>> [(aspect.term, aspect.polarity) for aspect in tagtone.analyze("Great pizza, rude staff.")]
[('pizza', 'positive'), ('staff', 'negative')]
"""

import os
from collections.abc import Iterable
from functools import cache
from itertools import islice
from numbers import Number
from typing import Literal, NamedTuple

from ._native import Engine, __version__, clean

__all__ = ["Aspect", "Model", "Polarity", "Precision", "__version__", "analyze", "analyze_batch", "clean"]

Polarity = Literal["positive", "negative", "neutral"]
Precision = Literal["int8", "f16"]

_POLARITIES: tuple[Polarity, ...] = ("positive", "negative", "neutral")

# Texts are copied to the engine this many at a time.
_CHUNK = 8192

_State = tuple[str | bytes, Precision]


class Aspect(NamedTuple):
    """A term that a review speaks of, and its verdict. `text[start:end]` is the term."""

    term: str
    start: int
    end: int
    polarity: Polarity
    confidence: float


class Model:
    """A built-in model by its name, or a `.tagtone` file. Any number of threads can share one.

    A pickled model holds its file's weights, and runs on the fastest kernel of the machine that
    unpickles it.
    """

    def __init__(
        self, model: str | os.PathLike[str] = "small", *, precision: Precision = "int8", kernel: str | None = None
    ) -> None:
        self._engine = Engine.load(model, precision, kernel)
        self._source = os.fspath(model)
        self._precision = precision

    @property
    def name(self) -> str:
        """The name that the model was given in training."""
        return self._engine.name

    @property
    def kernel(self) -> str:
        """The instruction set that runs it."""
        return self._engine.kernel

    def analyze(self, text: str, *, min_confidence: float = 0.0) -> list[Aspect]:
        """The aspects of one review, in order. A missing value has none."""
        return self.analyze_batch([text], min_confidence=min_confidence)[0]

    def analyze_batch(
        self, texts: Iterable[str | float | None], *, min_confidence: float = 0.0, threads: int | None = None
    ) -> list[list[Aspect]]:
        """The aspects of each review, using every core unless `threads` says otherwise.

        None, NaN, pandas' NA and numbers have no aspects, so the result lines up with a column.
        """
        if isinstance(texts, str | bytes) or hasattr(texts, "columns"):
            raise TypeError(f"expected several texts, such as a list or one column, not one {type(texts).__name__}")
        if not 0 <= min_confidence <= 1:
            raise ValueError(f"min_confidence must be from 0 to 1, not {min_confidence}")
        if threads is not None and threads < 1:
            raise ValueError(f"threads must be at least 1, not {threads}")
        answers: list[list[Aspect]] = []
        remaining = enumerate(texts)
        while chunk := [_as_text(value, index) for index, value in islice(remaining, _CHUNK)]:
            # A lone surrogate is no UTF-8. One character stands in for it, so the offsets hold.
            readable = [text.encode(errors="replace").decode() for text in chunk]
            for text, found in zip(chunk, self._engine.analyze(readable, threads), strict=True):
                aspects = (
                    Aspect(text[start:end], start, end, _POLARITIES[polarity], round(confidence, 3))
                    for start, end, polarity, confidence in found
                )
                answers.append([aspect for aspect in aspects if aspect.confidence >= min_confidence])
        return answers

    def __getstate__(self) -> _State:
        return self._engine.own_bytes() or self._source, self._precision

    def __setstate__(self, state: _State) -> None:
        source, self._precision = state
        if isinstance(source, bytes):
            self._engine = Engine.from_bytes(source, self._precision, None)
        else:
            self._engine = Engine.load(source, self._precision, None)
        self._source = source if isinstance(source, str) else self.name

    def __repr__(self) -> str:
        return f"Model({self._source!r}, precision={self._precision!r}, kernel={self.kernel!r})"


def _as_text(value: object, index: int) -> str:
    if isinstance(value, str):
        return value
    # Known by name, since pandas need not be installed.
    if value is None or isinstance(value, Number) or type(value).__name__ in ("NAType", "NaTType"):
        return ""
    raise TypeError(f"text {index} is {type(value).__name__}, not str")


@cache
def _default() -> Model:
    return Model()


def analyze(text: str, *, min_confidence: float = 0.0) -> list[Aspect]:
    """`Model.analyze` with the default model."""
    return _default().analyze(text, min_confidence=min_confidence)


def analyze_batch(
    texts: Iterable[str | float | None], *, min_confidence: float = 0.0, threads: int | None = None
) -> list[list[Aspect]]:
    """`Model.analyze_batch` with the default model."""
    return _default().analyze_batch(texts, min_confidence=min_confidence, threads=threads)
