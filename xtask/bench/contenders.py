"""What runs in the race: the tagtone command with some options, or a peer's process."""

import json
import os
import re
import subprocess
import sys
import time
from abc import ABC, abstractmethod
from collections.abc import Sequence
from pathlib import Path
from statistics import median
from typing import Any

from .command import Tagtone
from .sentences import Aspects

# One round's figures, in the shape that `tagtone bench --format jsonl` gives them.
Round = dict[str, Any]

BATCH_PIECES = (256, 512, 1024, 2048)


class Contender(ABC):
    start_ms = 0.0
    aspects: list[Aspects] | None = None

    def __init__(self, name: str) -> None:
        self.name = name
        self.rounds: list[Round] = []
        self.seconds_used = 0.0

    @abstractmethod
    def measure(self) -> Round: ...

    @abstractmethod
    def measure_start_ms(self) -> float: ...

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
        self.answered = tagtone.run("analyze", sentences, "--format", "jsonl", "--offsets", "bytes", *self.options)
        self.aspects = [
            [(aspect["start"], aspect["end"], aspect["polarity"]) for aspect in review["aspects"]]
            for review in self.answered.json()
        ]

    def measure(self) -> Round:
        return self.tagtone.bench(self.sentences, *self.options)

    def measure_start_ms(self) -> float:
        return self.tagtone.start_ms(*self.options)

    def peak_megabytes(self) -> float:
        return self.answered.peak_megabytes


class Peer(Contender):
    def __init__(self, name: str, folder: Path, *arguments: str, **environment: str) -> None:
        super().__init__(name)
        self.command = [sys.executable, "-m", "bench.peer", str(folder), *arguments]
        self.environment = os.environ | environment
        self.process = self.start()

    def start(self) -> subprocess.Popen[str]:
        """Returns once the process has answered its first sentence."""
        process = subprocess.Popen(
            self.command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True, env=self.environment
        )
        self.answer(process)
        return process

    def answer(self, process: subprocess.Popen[str]) -> Any:
        if not (line := process.stdout and process.stdout.readline()):
            sys.exit(f"{self.name} stopped")
        return json.loads(line)

    def ask(self, *request: object) -> Any:
        print(json.dumps(request), file=self.process.stdin, flush=True)
        return self.answer(self.process)

    def prepare(self, sizes: Sequence[int] = BATCH_PIECES) -> "Peer":
        """Keeps its answers, and has it use the best of these batch sizes."""
        print(f"preparing {self.name}", file=sys.stderr)
        self.aspects = [list(map(tuple, aspects)) for aspects in self.ask("aspects")]
        costs = {}
        for size in sizes:
            self.ask("use_batches", size)
            costs[size] = min(self.ask("warm_up") for _ in range(2))
        self.cost, self.batch_pieces = min((cost, size) for size, cost in costs.items())
        self.ask("use_batches", self.batch_pieces)
        self.name += f", batches of {self.batch_pieces} pieces"
        return self

    def measure(self) -> Round:
        return dict(self.ask("round"))

    def measure_start_ms(self) -> float:
        start = time.perf_counter()
        with self.start():
            return 1000 * (time.perf_counter() - start)

    def peak_megabytes(self) -> float:
        status = Path(f"/proc/{self.process.pid}/status").read_text()
        return int(re.findall(r"VmHWM:\s*(\d+)", status)[0]) * 1024 / 1e6
