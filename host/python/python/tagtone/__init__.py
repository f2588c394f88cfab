"""Reads reviews and says what each praises or faults.

>>> import tagtone
>>> [(aspect.term, aspect.polarity) for aspect in tagtone.analyze("Great pizza, rude staff.")]
[('pizza', 'positive'), ('staff', 'negative')]
"""

import json
import os
import warnings
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cache
from itertools import islice, repeat
from numbers import Number
from typing import Literal, NamedTuple

from ._native import FIRST_ROWS, Engine, __version__, clean, usual_language
from ._report import AnyPath, Frame, Report, Rules, review_sources, rule_source

__all__ = [
    "Aspect",
    "Model",
    "Opinion",
    "Polarity",
    "Precision",
    "Report",
    "Target",
    "__version__",
    "analyze",
    "analyze_batch",
    "clean",
    "languages",
    "opinions",
    "opinions_batch",
    "polarity",
    "polarity_batch",
    "report",
]

Polarity = Literal["positive", "negative", "neutral"]
Precision = Literal["int8", "f16"]

_POLARITIES: tuple[Polarity, ...] = ("positive", "negative", "neutral")

# Texts are copied to the engine this many at a time.
_CHUNK = 8192

# The language is left out if there is none, as it was before there could be one.
_State = tuple[str | bytes | None, Precision] | tuple[str | bytes | None, Precision, str]


class Aspect(NamedTuple):
    """A term that a review speaks of, and its verdict. `text[start:end]` is the term."""

    term: str
    start: int
    end: int
    polarity: Polarity
    confidence: float


@dataclass(frozen=True, slots=True)
class Target:
    """What an opinion is about. `text[start:end]` is the term."""

    term: str
    start: int
    end: int


@dataclass(frozen=True, slots=True)
class Opinion:
    """A praise or a complaint. `text[start:end]` is `term`, the words that say it."""

    term: str
    start: int
    end: int
    polarity: Polarity
    confidence: float
    topic: str
    aspect: Target | None


class Model:
    """A built-in model by its name, or a `.tagtone` file. Any number of threads can share one.

    With no name, each review goes to the built-in model for its language. `language`, such as "es",
    says that all are in that one.

    A pickled model holds its file's weights, and runs on the fastest kernel of the machine that
    unpickles it.
    """

    def __init__(
        self,
        model: str | os.PathLike[str] | None = None,
        *,
        precision: Precision = "int8",
        kernel: str | None = None,
        language: str | None = None,
    ) -> None:
        self._engine = Engine.load(model, precision, kernel, language)
        self._source = None if model is None else os.fspath(model)
        self._precision = precision
        self._language = language

    @property
    def name(self) -> str:
        """The name that the model was given in training. Of the built-in pair, it is the English one's."""
        return self._engine.name

    @property
    def kernel(self) -> str:
        """The instruction set that runs it."""
        return self._engine.kernel

    @property
    def topics(self) -> tuple[str, ...]:
        """The topics of its opinions: none if it finds only aspects."""
        return tuple(self._engine.topics)

    def analyze(self, text: str, *, min_confidence: float = 0.0) -> list[Aspect]:
        """The aspects of one review, in order. A missing value has none."""
        return self.analyze_batch([text], min_confidence=min_confidence)[0]

    def analyze_batch(
        self, texts: Iterable[str | float | None], *, min_confidence: float = 0.0, threads: int | None = None
    ) -> list[list[Aspect]]:
        """The aspects of each review, using every core unless `threads` says otherwise.

        None, NaN, pandas' NA and numbers have no aspects, so the result lines up with a column.
        """
        _check(min_confidence, threads)
        answers: list[list[Aspect]] = []
        for chunk, usual in _chunks_with_language(texts):
            for text, found in zip(chunk, self._engine.analyze(_readable(chunk), usual, threads), strict=True):
                aspects = (_aspect(text, *fields) for fields in found)
                answers.append([aspect for aspect in aspects if aspect.confidence >= min_confidence])
        return answers

    def opinions(self, text: str, *, min_confidence: float = 0.0) -> list[Opinion]:
        """The opinions of one review, in order. Words that judge two things are two opinions."""
        return self.opinions_batch([text], min_confidence=min_confidence)[0]

    def opinions_batch(
        self, texts: Iterable[str | float | None], *, min_confidence: float = 0.0, threads: int | None = None
    ) -> list[list[Opinion]]:
        """The opinions of each review, taken as `analyze_batch` takes them."""
        _check(min_confidence, threads)
        answers: list[list[Opinion]] = []
        topics = self.topics
        for chunk, usual in _chunks_with_language(texts):
            for text, found in zip(chunk, self._engine.opinions(_readable(chunk), usual, threads), strict=True):
                made = (
                    Opinion(*_aspect(text, *words), topics[topic], _target(text, about))
                    for words, topic, about in found
                )
                answers.append([opinion for opinion in made if opinion.confidence >= min_confidence])
        return answers

    def polarity(self, text: str, aspect: str) -> Aspect | None:
        """The verdict on the first mention of `aspect`, in any letter case, or None if there is none."""
        return self.polarity_batch([text], [aspect])[0]

    def polarity_batch(
        self,
        texts: Iterable[str | float | None],
        aspects: str | Iterable[str | float | None],
        *,
        threads: int | None = None,
    ) -> list[Aspect | None]:
        """`polarity` for each review, with one aspect for all or one for each."""
        _check(0.0, threads)
        terms = repeat(aspects) if isinstance(aspects, str) else (term for chunk in _chunks(aspects) for term in chunk)
        answers: list[Aspect | None] = []
        for chunk, usual in _chunks_with_language(texts):
            asked = list(islice(terms, len(chunk)))
            if len(asked) < len(chunk):
                raise ValueError("there are fewer aspects than texts")
            questions = list(zip(_readable(chunk), _readable(asked), strict=True))
            for text, found in zip(chunk, self._engine.mentions(questions, usual, threads), strict=True):
                answers.append(_aspect(text, *found[0]) if found else None)
        if not isinstance(aspects, str) and next(terms, None) is not None:
            raise ValueError("there are more aspects than texts")
        return answers

    def languages(self, texts: Iterable[str | float | None]) -> list[str]:
        """The tag of each review's language, such as "es". One too short to tell takes that of most others."""
        chunks = _chunks_with_language(texts)
        return [tag for chunk, usual in chunks for tag in self._engine.languages(_readable(chunk), usual)]

    def __getstate__(self) -> _State:
        source = self._engine.own_bytes() or self._source
        return (source, self._precision) if self._language is None else (source, self._precision, self._language)

    def __setstate__(self, state: _State) -> None:
        source, self._precision = state[:2]
        self._language = state[2] if len(state) == 3 else None
        if isinstance(source, bytes):
            self._engine = Engine.from_bytes(source, self._precision, self._language)
        else:
            self._engine = Engine.load(source, self._precision, None, self._language)
        self._source = self.name if isinstance(source, bytes) else source

    def __repr__(self) -> str:
        language = "" if self._language is None else f", language={self._language!r}"
        return f"Model({self._source!r}, precision={self._precision!r}, kernel={self.kernel!r}{language})"


def _check(min_confidence: float, threads: int | None) -> None:
    if not 0 <= min_confidence <= 1:
        raise ValueError(f"min_confidence must be from 0 to 1, not {min_confidence}")
    if threads is not None and threads < 1:
        raise ValueError(f"threads must be at least 1, not {threads}")


def _chunks(texts: Iterable[object]) -> Iterator[list[str]]:
    if isinstance(texts, str | bytes) or hasattr(texts, "columns"):
        raise TypeError(f"expected several texts, such as a list or one column, not one {type(texts).__name__}")
    remaining = enumerate(texts)
    while chunk := [_as_text(value, index) for index, value in islice(remaining, _CHUNK)]:
        yield chunk


def _chunks_with_language(texts: Iterable[object]) -> Iterator[tuple[list[str], str]]:
    usual = None
    for chunk in _chunks(texts):
        usual = usual or usual_language(_readable(chunk[:FIRST_ROWS]))
        yield chunk, usual


def _readable(texts: list[str]) -> list[str]:
    # A lone surrogate is no UTF-8. One character stands in for it, so the offsets hold.
    return [text.encode(errors="replace").decode() for text in texts]


def _aspect(text: str, start: int, end: int, polarity: int, confidence: float) -> Aspect:
    return Aspect(text[start:end], start, end, _POLARITIES[polarity], round(confidence, 3))


def _target(text: str, place: tuple[int, int] | None) -> Target | None:
    return None if place is None else Target(text[place[0] : place[1]], *place)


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


def opinions(text: str, *, min_confidence: float = 0.0) -> list[Opinion]:
    """`Model.opinions` with the default model."""
    return _default().opinions(text, min_confidence=min_confidence)


def opinions_batch(
    texts: Iterable[str | float | None], *, min_confidence: float = 0.0, threads: int | None = None
) -> list[list[Opinion]]:
    """`Model.opinions_batch` with the default model."""
    return _default().opinions_batch(texts, min_confidence=min_confidence, threads=threads)


def polarity(text: str, aspect: str) -> Aspect | None:
    """`Model.polarity` with the default model."""
    return _default().polarity(text, aspect)


def polarity_batch(
    texts: Iterable[str | float | None], aspects: str | Iterable[str | float | None], *, threads: int | None = None
) -> list[Aspect | None]:
    """`Model.polarity_batch` with the default model."""
    return _default().polarity_batch(texts, aspects, threads=threads)


def languages(texts: Iterable[str | float | None]) -> list[str]:
    """`Model.languages` with the default model."""
    return _default().languages(texts)


def report(
    reviews: AnyPath | Iterable[AnyPath] | Frame,
    *,
    column: str | Iterable[str] = (),
    by: str | None = None,
    date: str | None = None,
    rating: str | None = None,
    topics: Rules | None = None,
    merge: Rules | None = None,
    period: Literal["day", "week", "month", "quarter", "year"] | None = None,
    date_order: Literal["dmy", "mdy", "ymd"] | None = None,
    title: str | None = None,
    sheet: str | None = None,
    encoding: str | None = None,
    skip_errors: bool = False,
    min_confidence: float = 0.0,
    model: Model | AnyPath | None = None,
    language: str | None = None,
    threads: int | None = None,
) -> Report:
    """The report on a file of reviews, several files, or a pandas or Polars DataFrame.

    The arguments are the options of `tagtone report`. `topics` and `merge` are each a file, or a
    mapping from a name to its terms.
    """
    _check(min_confidence, threads)
    sources = review_sources(reviews)
    first = os.path.basename(sources[0][0]) if sources[0][1] is None else "Reviews"
    request = {
        "sources": sources,
        "columns": [column] if isinstance(column, str) else list(column),
        "by": by,
        "date": date,
        "date_order": date_order,
        "period": period,
        "rating": rating,
        "topics": rule_source("topics", topics),
        "merge": rule_source("merge", merge),
        "title": title or first + (f" and {len(sources) - 1} more" if len(sources) > 1 else ""),
        "sheet": sheet,
        "encoding": encoding,
        "skip_errors": skip_errors,
        "min_confidence": min_confidence,
        "threads": threads,
    }
    if not isinstance(model, Model):
        model = _default() if model is None and language is None else Model(model, language=language)
    elif language is not None:
        raise ValueError("give the language to the Model, as Model(..., language=...)")
    (html, figures, aspects_csv, findings_csv, text), told = model._engine.report(request)
    for message in told:
        warnings.warn(message, stacklevel=2)
    return Report(json.loads(figures), html, aspects_csv, findings_csv, text)
