"""What a model finds, made from the JSON that the command writes too."""

from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

Polarity = Literal["positive", "negative", "neutral"]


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


@dataclass(frozen=True, slots=True)
class Answer:
    """All that a model finds in one review."""

    language: str
    aspects: list[Aspect]
    opinions: list[Opinion]
    themes: list[list[float]] = field(repr=False)
    """A vector of length 1 for each opinion, if they were asked for."""


def _place(text: str, found: dict[str, Any]) -> tuple[str, int, int]:
    # The engine's own term has a stand-in for any lone surrogate.
    return text[found["start"] : found["end"]], found["start"], found["end"]


def aspect_from(text: str, found: dict[str, Any]) -> Aspect:
    return Aspect(*_place(text, found), found["polarity"], found["confidence"])


def answer_from(text: str, found: dict[str, Any], themes: list[list[float]]) -> Answer:
    opinions = [
        Opinion(*aspect_from(text, own), own["topic"], own["aspect"] and Target(*_place(text, own["aspect"])))
        for own in found.get("opinions", ())
    ]
    return Answer(found["language"], [aspect_from(text, own) for own in found["aspects"]], opinions, themes)
