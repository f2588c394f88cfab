"""What `tagtone.report` takes and gives."""

from __future__ import annotations

import json
import os
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from html import escape
from pathlib import Path
from typing import Any, Literal, Protocol, TypedDict

from ._texts import readable

AnyPath = str | os.PathLike[str]
Rules = AnyPath | Mapping[str, str | Iterable[str]]


class Options(TypedDict, total=False):
    """Those of `tagtone report`. `topics` and `merge` are each a file, or a mapping from a name to its terms."""

    column: str | Iterable[str]
    by: str | None
    date: str | None
    no_date: bool
    date_order: Literal["dmy", "mdy", "ymd"] | None
    period: Literal["day", "week", "month", "quarter", "year"] | None
    rating: str | None
    no_rating: bool
    topics: Rules | None
    merge: Rules | None
    title: str | None
    min_confidence: float
    keep_markup: bool
    language: str | None
    input_format: Literal["txt", "csv", "xlsx", "json", "jsonl"] | None
    encoding: str | None
    delimiter: str | None
    no_quotes: bool
    header_line: int | None
    no_header: bool
    sheet: str | None
    list: str | None
    skip_errors: bool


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


def for_engine(reviews: Any) -> object:
    """Paths, an Arrow stream, or a header and rows."""
    if isinstance(reviews, str | os.PathLike):
        return [reviews]
    # pandas has Arrow only with pyarrow, and then not for a column of mixed objects.
    if hasattr(reviews, "iloc"):
        table = reviews.to_frame() if reviews.ndim == 1 else reviews
        # A named index, such as the dates, is a column too.
        table = table.reset_index(drop=not any(table.index.names), allow_duplicates=True)
        cells = table.astype(object).where(table.notna(), "").itertuples(index=False)
        return [[readable(str(cell)) for cell in row] for row in (table.columns, *cells)]
    # Arrow's reader refuses the way that Polars gives these types, even inside a list.
    if hasattr(reviews, "with_columns"):
        odd = (column for column in reviews if re.search("Null|Int128", str(column.dtype)))
        reviews = reviews.with_columns(column.is_null().clear(len(column)) for column in odd)
    if hasattr(reviews, "__arrow_c_stream__"):
        return reviews.__arrow_c_stream__()
    if paths := [os.fspath(path) for path in reviews]:
        return paths
    raise ValueError("there are no files to report on")


def request(options: Options) -> str:
    column = options.get("column") or ()
    rules = {"topics": _rules(options.get("topics")), "merge": _rules(options.get("merge"))}
    # NumPy's numbers are not JSON's.
    return json.dumps(
        {**options, **rules, "column": [column] if isinstance(column, str) else [*column]},
        default=lambda number: number.item(),
    )


def _rules(rules: Rules | None) -> object:
    if not isinstance(rules, Mapping):
        return None if rules is None else {"path": os.fspath(rules)}
    lines = ([name, *([terms] if isinstance(terms, str) else terms)] for name, terms in rules.items())
    return "\n".join(",".join(re.sub(r"[:=,;\s]+", " ", term) for term in line) for line in lines)
