"""What `tagtone.report` takes and gives."""

from __future__ import annotations

import json
import os
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from html import escape
from pathlib import Path
from typing import Any, Protocol

AnyPath = str | os.PathLike[str]
Rules = AnyPath | Mapping[str, str | Iterable[str]]

# A file's name, and its contents unless they are on disk.
Source = tuple[str, str | None]


class Frame(Protocol):
    @property
    def columns(self) -> Any: ...


@dataclass(frozen=True, repr=False)
class Report:
    """What all the reviews say. In a notebook it shows as its page, and `print` gives its top."""

    figures: dict[str, Any]
    """Everything in the command's JSON."""
    html: str
    """The page, which works offline."""
    aspects_csv: str
    findings_csv: str
    _text: str = field(compare=False)

    @property
    def findings(self) -> list[dict[str, Any]]:
        """A record for each finding, the most reviews first, ready for `pandas.DataFrame`."""
        return list(self.figures["findings"])

    @property
    def topics(self) -> list[dict[str, Any]]:
        """A record for each topic, the user's own among them."""
        return list(self.figures["topics"])

    def save(self, path: AnyPath) -> None:
        """Writes the page (.html), the figures (.json) or the table of findings (.csv)."""
        suffix = Path(path).suffix.lower()
        if suffix not in (".html", ".htm", ".json", ".csv"):
            raise ValueError(f"cannot tell what to write to {os.fspath(path)}: end its name in .html, .json or .csv")
        text = json.dumps(self.figures) if suffix == ".json" else self.findings_csv if suffix == ".csv" else self.html
        # A failure must not leave half a file over a good one.
        target = Path(path).resolve()
        draft = target.with_name(f".{target.name}.{os.getpid()}")
        try:
            draft.write_bytes(text.encode())
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)

    def __repr__(self) -> str:
        return self._text

    def _repr_html_(self) -> str:
        style = "width: 100%; height: 44rem; border: 0"
        return f'<iframe title="Report" sandbox="allow-scripts" style="{style}" srcdoc="{escape(self.html)}"></iframe>'


def review_sources(reviews: Any) -> list[Source]:
    if isinstance(reviews, str | os.PathLike):
        return [(os.fspath(reviews), None)]
    if hasattr(reviews, "write_csv"):
        return [("DataFrame.csv", reviews.write_csv())]
    if hasattr(reviews, "to_csv"):
        # A named index, such as the dates, is a column too.
        text = reviews.to_csv(index=any(name is not None for name in reviews.index.names))
        return [("DataFrame.csv", text.encode(errors="replace").decode())]
    paths: list[Source] = [(os.fspath(path), None) for path in reviews]
    if not paths:
        raise ValueError("there are no files to report on")
    return paths


def rule_source(argument: str, rules: Rules | None) -> Source | None:
    if not isinstance(rules, Mapping):
        return None if rules is None else (os.fspath(rules), None)
    lines = ([name, *([terms] if isinstance(terms, str) else terms)] for name, terms in rules.items())
    text = "\n".join(",".join(re.sub(r"[:=,;\s]+", " ", term) for term in line) for line in lines)
    return (argument, text) if text else None
