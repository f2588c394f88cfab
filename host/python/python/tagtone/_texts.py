"""From a column of anything to texts that the engine can take."""

from collections.abc import Iterable, Iterator
from itertools import islice
from numbers import Number

from ._native import usual_language

Texts = Iterable[str | float | None]

# Texts are copied to the engine this many at a time.
_CHUNK = 8192


def strings(texts: Iterable[object]) -> Iterator[str]:
    if isinstance(texts, str | bytes) or hasattr(texts, "columns"):
        raise TypeError(f"expected several texts, such as a list or one column, not one {type(texts).__name__}")
    for index, value in enumerate(texts):
        if isinstance(value, str):
            yield value
        # Known by name, since pandas need not be installed.
        elif value is None or isinstance(value, Number) or type(value).__name__ in ("NAType", "NaTType"):
            yield ""
        else:
            raise TypeError(f"text {index} is {type(value).__name__}, not str")


def chunks(texts: Iterable[object]) -> Iterator[tuple[list[str], str]]:
    """Each with the usual language of the first."""
    remaining, usual = strings(texts), None
    while chunk := list(islice(remaining, _CHUNK)):
        usual = usual or usual_language([*map(readable, chunk)])
        yield chunk, usual


def readable(text: str) -> str:
    """A lone surrogate is no UTF-8. One character stands in for it, so the offsets hold."""
    return text.encode(errors="replace").decode()
