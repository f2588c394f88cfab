"""Reads reviews and says what each praises or faults.

>>> import tagtone
>>> [(aspect.term, aspect.polarity) for aspect in tagtone.analyze("Great pizza, rude staff.")]
[('pizza', 'positive'), ('staff', 'negative')]
"""

from __future__ import annotations

import json
import os
import warnings
from collections.abc import Callable, Iterable, Iterator
from functools import cache, update_wrapper
from itertools import repeat
from types import MethodType
from typing import TYPE_CHECKING, Concatenate, Literal, ParamSpec, TypeVar

from . import _native
from ._answers import Answer, Aspect, Opinion, Polarity, Target, answer_from, aspect_from
from ._native import Engine, __version__, clean
from ._report import AnyPath, Frame, Options, Report, for_engine, request
from ._texts import Texts, chunks, readable, strings

if TYPE_CHECKING:
    from typing_extensions import Unpack

__all__ = [
    "Answer",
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
    "answer",
    "answer_batch",
    "clean",
    "languages",
    "opinions",
    "opinions_batch",
    "phrase_themes",
    "polarity",
    "polarity_batch",
    "report",
]

Precision = Literal["int8", "f16"]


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
        self._engine = Engine(model, precision, kernel, language)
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

    def answer(self, text: str, *, min_confidence: float = 0.0, themes: bool = False) -> Answer:
        """The language, the aspects and the opinions of one review, and with `themes` each opinion's vector."""
        return self.answer_batch([text], min_confidence=min_confidence, themes=themes)[0]

    def answer_batch(
        self, texts: Texts, *, min_confidence: float = 0.0, themes: bool = False, threads: int | None = None
    ) -> list[Answer]:
        """The answer for each review, using every core unless `threads` says otherwise.

        None, NaN, pandas' NA and numbers get an empty answer, so the result lines up with a column.
        """
        return list(self._answers(texts, min_confidence, threads, themes))

    def _answers(
        self, texts: Texts, min_confidence: float, threads: int | None, themes: bool = False
    ) -> Iterator[Answer]:
        for chunk, usual in chunks(texts):
            found = self._engine.answers([*map(readable, chunk)], usual, min_confidence, themes, _checked(threads))
            for text, (answer, vectors) in zip(chunk, found, strict=True):
                yield answer_from(text, json.loads(answer), vectors)

    def phrase_themes(self, phrases: Iterable[str]) -> list[list[float]]:
        """The vector of each phrase, such as "refund never came", to compare with this model's `Answer.themes`."""
        return self._engine.phrase_themes([*map(readable, strings(phrases))])

    def analyze(self, text: str, *, min_confidence: float = 0.0) -> list[Aspect]:
        """The aspects of one review, in order."""
        return self.answer(text, min_confidence=min_confidence).aspects

    def analyze_batch(
        self, texts: Texts, *, min_confidence: float = 0.0, threads: int | None = None
    ) -> list[list[Aspect]]:
        """The aspects of each review, taken as `answer_batch` takes them."""
        return [found.aspects for found in self._answers(texts, min_confidence, threads)]

    def opinions(self, text: str, *, min_confidence: float = 0.0) -> list[Opinion]:
        """The opinions of one review, in order. Words that judge two things are two opinions."""
        return self.answer(text, min_confidence=min_confidence).opinions

    def opinions_batch(
        self, texts: Texts, *, min_confidence: float = 0.0, threads: int | None = None
    ) -> list[list[Opinion]]:
        """The opinions of each review, taken as `answer_batch` takes them."""
        return [found.opinions for found in self._answers(texts, min_confidence, threads)]

    def polarity(self, text: str, aspect: str) -> Aspect | None:
        """The verdict on the first mention of `aspect`, in any letter case, or None if there is none."""
        return self.polarity_batch([text], [aspect])[0]

    def polarity_batch(self, texts: Texts, aspects: str | Texts, *, threads: int | None = None) -> list[Aspect | None]:
        """`polarity` for each review, with one aspect for all or one for each."""
        terms = repeat(aspects) if isinstance(aspects, str) else strings(aspects)
        answers: list[Aspect | None] = []
        for chunk, usual in chunks(texts):
            questions = [(readable(text), readable(term)) for text, term in zip(chunk, terms, strict=False)]
            if len(questions) < len(chunk):
                raise ValueError("there are fewer aspects than texts")
            found = map(json.loads, self._engine.polarities(questions, usual, _checked(threads)))
            answers += (own and aspect_from(text, own) for text, own in zip(chunk, found, strict=True))
        if not isinstance(aspects, str) and next(terms, None) is not None:
            raise ValueError("there are more aspects than texts")
        return answers

    def languages(self, texts: Texts) -> list[str]:
        """The tag of each review's language, such as "es". One too short to tell takes that of most others."""
        return [tag for chunk, usual in chunks(texts) for tag in self._engine.languages([*map(readable, chunk)], usual)]

    def __getstate__(self) -> tuple[str | bytes | None, Precision, str | None]:
        return self._engine.own_bytes() or self._source, self._precision, self._language

    def __setstate__(self, state: tuple[str | bytes | None, Precision, str | None]) -> None:
        # Version 0.1.0 stored no language unless one was named.
        source, self._precision, self._language = (*state, None)[:3]
        self._engine = Engine(source, self._precision, None, self._language)
        self._source = self.name if isinstance(source, bytes) else source

    def __repr__(self) -> str:
        language = "" if self._language is None else f", language={self._language!r}"
        return f"Model({self._source!r}, precision={self._precision!r}, kernel={self.kernel!r}{language})"


def _checked(threads: int | None) -> int | None:
    if threads is not None and threads < 1:
        raise ValueError(f"threads must be at least 1, not {threads}")
    return threads


@cache
def _default() -> Model:
    return Model()


_Arguments = ParamSpec("_Arguments")
_Result = TypeVar("_Result")


def _with_default(method: Callable[Concatenate[Model, _Arguments], _Result]) -> Callable[_Arguments, _Result]:
    def call(*arguments: _Arguments.args, **keywords: _Arguments.kwargs) -> _Result:
        return method(_default(), *arguments, **keywords)

    # `help` then shows no `self`, and pickle finds the function by its own name.
    update_wrapper(call, MethodType(method, Model)).__qualname__ = method.__name__
    return call


answer = _with_default(Model.answer)
answer_batch = _with_default(Model.answer_batch)
analyze = _with_default(Model.analyze)
analyze_batch = _with_default(Model.analyze_batch)
opinions = _with_default(Model.opinions)
opinions_batch = _with_default(Model.opinions_batch)
polarity = _with_default(Model.polarity)
polarity_batch = _with_default(Model.polarity_batch)
phrase_themes = _with_default(Model.phrase_themes)
languages = _with_default(Model.languages)


def report(
    reviews: AnyPath | Iterable[AnyPath] | Frame,
    *,
    model: Model | AnyPath | None = None,
    threads: int | None = None,
    **options: Unpack[Options],
) -> Report:
    """The report on a file of reviews, several files, or a DataFrame. The `options` are those of `tagtone report`."""
    language = options.get("language")
    if not isinstance(model, Model):
        model = _default() if model is None and language is None else Model(model, language=language)
    elif language is not None:
        raise ValueError("give the language to the Model, as Model(..., language=...)")
    written, told = _native.report(model._engine, for_engine(reviews), request(options), _checked(threads))
    html, figures, aspects_csv, findings_csv, text = written
    for message in told:
        warnings.warn(message, stacklevel=2)
    return Report(json.loads(figures), html, aspects_csv, findings_csv, text)
