"""How the whole command behaves on long files, long reviews and two cores."""

import os
import sys
from itertools import cycle, islice
from pathlib import Path
from statistics import median

from .command import Run, Tagtone
from .sentences import Sentence

ROUNDS = 5
COPIES = 6


def measure(tagtone: Tagtone, sentences: list[Sentence], once: Path, cores: list[int]) -> list[list[str]]:
    """Rows of a table."""

    def write(name: str, texts: list[str], count: int, separator: str = "\n") -> Path:
        path = tagtone.folder / name
        path.write_text(separator.join(islice(cycle(texts), count)))
        return path

    def analyze(path: Path, threads: int) -> Run:
        os.sched_setaffinity(0, cores[:threads])
        return tagtone.run("analyze", path, "--format", "jsonl", "--threads", str(threads))

    texts = [sentence.text for sentence in sentences]
    count = COPIES * len(texts)
    many = write("many.txt", texts, count)
    short, long = (write(f"review{times}.txt", texts[:500], 500 * times, " ") for times in (1, 10))
    shares, gains, growths = [], [], []
    for _ in range(ROUNDS):
        alone = analyze(many, 1).seconds
        shares.append(count / alone / tagtone.bench(once)["sentences_per_second"]["batched"])
        gains.append(alone / analyze(many, 2).seconds)
        growths.append(analyze(long, 1).seconds / analyze(short, 1).seconds)

    print("measuring memory", file=sys.stderr)
    brief = [sentence.text for sentence in sentences if len(sentence.ids) <= 5]
    few, million = (analyze(write("brief.txt", brief, reviews), 2).peak_megabytes for reviews in (10_000, 1_000_000))
    return [
        [f"A file of {count:,} sentences to JSON lines, against `tagtone bench`", f"{median(shares):.0%}"],
        ["Two threads against one", f"{median(gains):.2f} times" if len(cores) > 1 else "needs two cores"],
        ["One review of 5,000 sentences against one of 500", f"{median(growths):.1f} times the time"],
        ["Peak memory on two threads, at 10,000 short reviews and at a million", f"{few:.0f} MB and {million:.0f} MB"],
    ]
