"""Runs and measures the tagtone command."""

import json
import subprocess
import time
from dataclasses import dataclass
from pathlib import Path
from statistics import median
from typing import Any

START_RUNS = 15


@dataclass
class Run:
    output: Path
    seconds: float
    peak_megabytes: float

    def json(self) -> list[dict[str, Any]]:
        return [json.loads(line) for line in self.output.read_text().splitlines()]


@dataclass
class Tagtone:
    binary: Path
    model: Path
    folder: Path

    def command(self, *arguments: str | Path) -> list[str | Path]:
        return [self.binary, *arguments, "--model", self.model]

    def run(self, *arguments: str | Path) -> Run:
        """Its output lasts until the next run."""
        output, usage = self.folder / "output", self.folder / "usage"
        # A child of this process would inherit its peak of memory, so GNU time stands between.
        timed = ["time", "--format", "%M", "--output", str(usage), *self.command(*arguments)]
        with output.open("wb") as file:
            start = time.perf_counter()
            subprocess.run(timed, stdout=file, check=True)
            seconds = time.perf_counter() - start
        return Run(output, seconds, int(usage.read_text()) * 1024 / 1e6)

    def bench(self, sentences: Path, *options: str) -> dict[str, Any]:
        return self.run("bench", sentences, "--seconds", "0", "--format", "jsonl", *options).json()[0]

    def start_ms(self, *options: str) -> float:
        arguments = ("analyze", "--text", "Great pizza, rude staff.", *options)
        return 1000 * median(self.run(*arguments).seconds for _ in range(START_RUNS))

    def packed(self) -> "Tagtone":
        """The same with its model packed as int8."""
        model = self.folder / "packed.tagtone"
        subprocess.run([self.binary, "model", "pack", self.model, "-o", model], check=True)
        return Tagtone(self.binary, model, self.folder)

    def kernels(self) -> list[str]:
        printed = subprocess.check_output([self.binary, "model", "info", self.model, "--format", "jsonl"])
        return list(json.loads(printed)["kernels"])
