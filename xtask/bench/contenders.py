"""What runs in the race: the tagtone command with some options, or a peer's process."""

import json
import os
import re
import subprocess
import sys
import time
from abc import ABC, abstractmethod
from pathlib import Path
from statistics import median
from typing import Any

from .command import Tagtone
from .sentences import Aspects

# One round's figures, in the shape that `tagtone bench --format jsonl` gives them.
Round = dict[str, Any]


class Contender(ABC):
    start_ms: float
    aspects: list[Aspects] | None = None

    def __init__(self, name: str) -> None:
        self.name = name
        self.rounds: list[Round] = []
        self.seconds_used = 0.0

    @abstractmethod
    def measure(self) -> Round: ...

    @abstractmethod
    def peak_megabytes(self) -> float: ...

    def run_round(self) -> None:
        start = time.perf_counter()
        self.rounds.append(self.measure())
        self.seconds_used += time.perf_counter() - start

    def rate(self, mode: str) -> float:
        return float(median(figures["sentences_per_second"][mode] for figures in self.rounds))

    def latency_ms(self, statistic: str) -> float:
        return float(median(figures["latency_ms"][statistic] for figures in self.rounds))


class Ours(Contender):
    def __init__(self, tagtone: Tagtone, sentences: Path, kernel: str, precision: str) -> None:
        super().__init__(f"Tagtone {precision}, {kernel}")
        self.tagtone, self.sentences = tagtone, sentences
        self.kernel, self.precision = kernel, precision
        self.options = ["--kernel", kernel, "--precision", precision]
        self.start_ms = tagtone.start_ms(*self.options)
        self.answered = tagtone.run("analyze", sentences, "--format", "jsonl", "--offsets", "bytes", *self.options)
        self.aspects = [
            [(aspect["start"], aspect["end"], aspect["polarity"]) for aspect in review["aspects"]]
            for review in self.answered.json()
        ]

    def measure(self) -> Round:
        return self.tagtone.bench(self.sentences, *self.options)

    def peak_megabytes(self) -> float:
        return self.answered.peak_megabytes


class Peer(Contender):
    def __init__(self, name: str, folder: Path, *arguments: str, **environment: str) -> None:
        super().__init__(name)
        start = time.perf_counter()
        self.process = subprocess.Popen(
            [sys.executable, "-m", "bench.peer", folder, *arguments],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            text=True,
            env=os.environ | environment,
        )
        self.ask(None)
        self.start_ms = 1000 * (time.perf_counter() - start)

    def ask(self, request: str | None) -> Any:
        assert self.process.stdin and self.process.stdout
        if request:
            print(request, file=self.process.stdin, flush=True)
        if not (answer := self.process.stdout.readline()):
            sys.exit(f"{self.name} stopped")
        return json.loads(answer)

    def tuned(self) -> "Peer":
        """Keeps its answers, and has it choose its best batch size."""
        self.aspects = [list(map(tuple, aspects)) for aspects in self.ask("aspects")]
        self.name += f", batches of {self.ask('tune')} pieces"
        return self

    def measure(self) -> Round:
        return dict(self.ask("round"))

    def peak_megabytes(self) -> float:
        status = Path(f"/proc/{self.process.pid}/status").read_text()
        return int(re.findall(r"VmHWM:\s*(\d+)", status)[0]) * 1024 / 1e6
