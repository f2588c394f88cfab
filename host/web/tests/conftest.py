"""Tests what `cargo xtask web` has built, against the command that TAGTONE names."""

import json
import os
import shutil
import subprocess
from pathlib import Path

import pytest
from playwright.sync_api import expect, sync_playwright

ROOT = Path(__file__).parents[3]
PATIENCE_MILLISECONDS = 60_000

expect.set_options(timeout=PATIENCE_MILLISECONDS)


@pytest.fixture(scope="session")
def root():
    return ROOT


@pytest.fixture(scope="session")
def chromium():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"))


@pytest.fixture
def tab(chromium):
    """Fails the test if the page throws or opens a dialog."""
    tab = chromium.new_page(viewport={"width": 1280, "height": 800})
    tab.set_default_timeout(PATIENCE_MILLISECONDS)
    faults = []
    tab.on("pageerror", lambda error: faults.append(error))
    tab.on("dialog", lambda dialog: (faults.append(dialog), dialog.dismiss()))
    yield tab
    tab.close()
    assert not faults


@pytest.fixture
def command(tmp_path):
    """Runs it in the test's folder. There, `int8.tagtone` is the model that the page and the package hold."""
    program = os.environ.get("TAGTONE", ROOT / "target/debug/tagtone")

    def run(*words, check=True):
        return subprocess.run([program, *words], cwd=tmp_path, capture_output=True, encoding="utf-8", check=check)

    default = json.loads(run("model", "info", "--format", "jsonl").stdout)["name"]
    run("model", "pack", default, "-o", "int8.tagtone")
    return run
