"""Opens reports in Chromium and Firefox. TAGTONE names the command to test."""

import csv
import os
import shutil
import subprocess
from collections.abc import Callable, Iterator
from pathlib import Path

import pytest
from playwright.sync_api import Browser, Page, Playwright, sync_playwright

ROOT = Path(__file__).parents[2]


@pytest.fixture(scope="module")
def playwright() -> Iterator[Playwright]:
    with sync_playwright() as started:
        yield started


@pytest.fixture(scope="module")
def chromium(playwright: Playwright) -> Browser:
    return playwright.chromium.launch(executable_path=shutil.which("chromium"))


@pytest.fixture(scope="module")
def firefox(playwright: Playwright) -> Browser:
    # This channel drives the system's own Firefox, where the default needs a patched one.
    path = shutil.which("firefox-esr") or shutil.which("firefox")
    return playwright.firefox.launch(channel="moz-firefox", executable_path=path)


@pytest.fixture(params=["chromium-1280", "chromium-360", "firefox-1280"])
def page(request: pytest.FixtureRequest) -> Iterator[Page]:
    """Fails the test if the page throws, opens a dialog, asks for anything but itself, or overflows."""
    browser, width = request.param.split("-")
    page = request.getfixturevalue(browser).new_page(viewport={"width": int(width), "height": 800})
    events: list[object] = []
    page.on("pageerror", lambda error: events.append(error))
    page.on("dialog", lambda dialog: (events.append(dialog), dialog.dismiss()))
    page.on("request", lambda asked: asked.url.startswith(("file:", "data:")) or events.append(asked))
    yield page
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")
    assert not events
    page.close()


@pytest.fixture(scope="session")
def report(tmp_path_factory: pytest.TempPathFactory) -> Callable[..., str]:
    """Gives the address of the page for a file or for rows, which is made only once."""
    command = os.environ.get("TAGTONE", ROOT / "target/debug/tagtone")
    made: dict[str, str] = {}

    def make(reviews: Path | list[list[str]], *options: str) -> str:
        key = repr((reviews, options))
        if key not in made:
            folder = tmp_path_factory.mktemp("report")
            if isinstance(reviews, list):
                with (folder / "in.csv").open("w", encoding="utf-8", newline="") as file:
                    csv.writer(file).writerows(reviews)
                reviews = folder / "in.csv"
            subprocess.run([command, "report", reviews, "-o", folder / "report.html", *options], check=True)
            made[key] = (folder / "report.html").as_uri()
        return made[key]

    return make
