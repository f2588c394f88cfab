"""Every line of `lines.txt` still succeeds, and writes the fields that `fields.json` records for it."""

import json
import os
import shlex
import shutil
import subprocess
from collections.abc import Iterator
from pathlib import Path
from typing import Any

HERE = Path(__file__).parent
ROOT = HERE.parents[2]
KINDS = {bool: "boolean", int: "number", float: "number", str: "string", list: "list", dict: "object"}


def fields(value: Any, path: str) -> Iterator[str]:
    """Such as `.aspects[].term string`. A null shows only that its field is there."""
    if value is not None:
        yield f"{path} {KINDS[type(value)]}"
    if isinstance(value, dict):
        for key, inner in value.items():
            yield f"{path}.{key}"
            yield from fields(inner, f"{path}.{key}")
    if isinstance(value, list):
        for inner in value:
            yield from fields(inner, f"{path}[]")


def written(line: str, output: str) -> set[str]:
    if "--format json" in line:
        return {field for text in output.splitlines() for field in fields(json.loads(text), "")}
    if "--format csv" in line:
        return {f"column {number} {name}" for number, name in enumerate(output.splitlines()[0].split(","), 1)}
    return set()


def run_all(folder: Path) -> dict[str, set[str]]:
    """Later lines read what earlier ones wrote."""
    shutil.copytree(HERE, folder, dirs_exist_ok=True)
    shutil.copy(ROOT / "tests/fixtures/format-1/toy.tagtone", folder)
    command = Path(os.environ.get("TAGTONE", ROOT / "target/debug/tagtone")).resolve()
    found = {}
    for line in (HERE / "lines.txt").read_text(encoding="utf-8").splitlines():
        words = [command, *shlex.split(line)]
        run = subprocess.run(words, cwd=folder, input="Great pizza\n", capture_output=True, encoding="utf-8")
        assert run.returncode == 0, f"{line}: {run.stderr}"
        found[line] = written(line, run.stdout)
    return found


def test_the_released_options_and_fields_remain(tmp_path: Path) -> None:
    found = run_all(tmp_path)
    for line, released in json.loads((HERE / "fields.json").read_text(encoding="utf-8")).items():
        assert set(released.split(", ")) - found[line] == set(), line
