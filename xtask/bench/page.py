"""The results as Markdown tables and a plot."""

import re
from collections.abc import Sequence
from pathlib import Path

from matplotlib import rc_context
from matplotlib.figure import Figure

from .contenders import Contender, Ours

MODES = {"batched": "In batches", "single": "One at a time"}


def table(heading: list[str], rows: list[list[str]]) -> str:
    rule = ["---"] + ["--:"] * (len(heading) - 1)
    return "\n".join(f"| {' | '.join(row)} |" for row in [heading, rule, *rows])


def agreement(left: Contender, right: Contender) -> float | None:
    """The share of sentences in which both find the same spans with the same polarities."""
    if left.aspects is None or right.aspects is None:
        return None
    return sum(a == b for a, b in zip(left.aspects, right.aspects, strict=True)) / len(left.aspects)


def figures(contenders: Sequence[Contender], reference: Contender) -> str:
    heading = [
        "Sentences a second",
        *MODES.values(),
        "Median ms",
        "99th percentile ms",
        "Peak MB",
        "Start ms",
        "Same aspects as fp16",
    ]
    rows = [
        [
            contender.name,
            *(f"{contender.rate(mode):,.0f}" for mode in MODES),
            *(f"{contender.latency_ms(statistic):.2f}" for statistic in ("median", "p99")),
            f"{contender.peak_megabytes():,.0f}",
            f"{contender.start_ms:,.0f}",
            "" if (share := agreement(contender, reference)) is None else f"{share:.1%}",
        ]
        for contender in contenders
    ]
    return table(heading, rows)


def ratios(matches: list[tuple[str, Contender, Sequence[Contender]]]) -> str:
    """Each of ours against the fastest of its rivals, which may differ by mode."""
    rows = [
        [label, *(f"{ours.rate(mode) / max(rival.rate(mode) for rival in rivals):.2f}" for mode in MODES)]
        for label, ours, rivals in matches
        if rivals
    ]
    return table(["Times as fast", *MODES.values()], rows)


def plot(contenders: Sequence[Contender], path: Path) -> None:
    figure = Figure(figsize=(9, 0.9 + 0.32 * len(contenders)), layout="constrained")
    ranked = sorted(contenders, key=lambda contender: contender.rate("batched"))
    names = [contender.name.split(", batches")[0] for contender in ranked]
    colours = ["#1f6fb2" if isinstance(contender, Ours) else "#9aa3ab" for contender in ranked]
    for axes, (mode, title) in zip(figure.subplots(1, 2, sharex=True, sharey=True), MODES.items(), strict=True):
        bars = axes.barh(names, [contender.rate(mode) for contender in ranked], color=colours)
        axes.bar_label(bars, fmt="{:,.0f}", padding=3)
        axes.set(title=title, xlabel="sentences a second, one core", xticks=[], xmargin=0.18)
        axes.spines[["top", "right", "bottom"]].set_visible(False)
    with rc_context({"svg.fonttype": "none", "svg.hashsalt": "tagtone"}):
        figure.savefig(path, metadata={"Date": None})


def rewrite(page: Path, results: str) -> None:
    """Replaces what stands between the page's two markers."""
    between = re.compile(r"(?<=<!-- results -->\n).*(?=<!-- end of results -->)", re.DOTALL)
    page.write_text(between.sub(lambda _: f"{results}\n", page.read_text()))
