"""The report's page in Chromium. TAGTONE names the command to test."""

import csv
import os
import shutil
import subprocess
from collections.abc import Iterator
from pathlib import Path

import pytest
from playwright.sync_api import Browser, Page, expect, sync_playwright

ROOT = Path(__file__).parents[2]
SAMPLE = ROOT / "docs/made-up-reviews.csv"


@pytest.fixture(scope="module")
def browser() -> Iterator[Browser]:
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"))


@pytest.fixture(params=[1280, 360], ids=["desktop", "phone"])
def page(browser: Browser, request: pytest.FixtureRequest) -> Iterator[Page]:
    """Fails the test if the page throws, opens a dialog, or asks for anything but itself."""
    page = browser.new_page(viewport={"width": request.param, "height": 800}, offline=True)
    events: list[object] = []
    page.on("pageerror", lambda error: events.append(error))
    page.on("dialog", lambda dialog: (events.append(dialog), dialog.dismiss()))
    page.on("request", lambda asked: asked.is_navigation_request() or events.append(asked))
    yield page
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")
    assert not events
    page.close()


def open_report(page: Page, reviews: Path, folder: Path, *options: str) -> None:
    command = os.environ.get("TAGTONE", ROOT / "target/debug/tagtone")
    subprocess.run([command, "report", reviews, "-o", folder / "report.html", *options], check=True)
    page.goto((folder / "report.html").as_uri())


def test_choosing_an_aspect_shows_its_reviews(page: Page, tmp_path: Path) -> None:
    open_report(page, SAMPLE, tmp_path, "--by", "branch", "--date", "date")
    expect(page.locator("#praised .name").first).to_have_text("pizza")
    expect(page.locator("#comparison .name")).to_have_text(["Harbour", "Old Town", "Station"])
    expect(page.locator("#trend li")).to_have_count(9)

    service = page.locator("#faulted").get_by_role("button", name="service:")
    negative, positive = (int(side.inner_text()) for side in service.locator(".side").all())
    service.click()
    expect(page.locator("#chosen")).to_be_in_viewport()
    assert {mark.lower() for mark in page.locator("#reviews mark").all_inner_texts()} == {"service"}
    for polarity, count in (("Positive", positive), ("Negative", negative)):
        page.get_by_role("radio", name=polarity).check()
        expect(page.locator(f"#reviews li:has(mark.{polarity.lower()})")).to_have_count(count)
        expect(page.locator("#reviews li")).to_have_count(count)
    page.get_by_label("Search the reviews").fill("FORTY minutes")
    expect(page.locator("#reviews blockquote")).to_have_text(
        ["We waited forty minutes. The service is terrible and the coffee was cold."]
    )


def test_it_all_works_by_keyboard(page: Page, tmp_path: Path) -> None:
    open_report(page, SAMPLE, tmp_path)

    def press(keys: str) -> None:
        for key in keys.split():
            page.keyboard.press(key)

    press("Tab ArrowDown Enter")
    expect(page.locator("#chosen")).to_be_focused()
    expect(page.locator("#chosen")).to_have_text(page.locator("#praised .name").nth(1).inner_text())

    press("Shift+Tab Shift+Tab")
    page.keyboard.type("PIZZAS")
    expect(page.locator("#aspects .name")).to_have_text(["pizza"])
    press("Tab Space Tab Tab Tab ArrowRight")
    expect(page.get_by_role("radio", name="Positive")).to_be_checked()
    expect(page.locator("#reviews mark.positive").first).to_have_text("pizza")

    press("ArrowLeft Shift+Tab Shift+Tab Enter Tab Tab Tab Enter")
    expect(page.locator("#chosen")).to_have_text("All aspects")
    expect(page.locator("#reviews li").nth(30)).to_be_focused()


def test_markup_stays_text(page: Page, tmp_path: Path) -> None:
    markup = "</script><!--<script>alert(1)</script><img src=x onerror=alert(2)>{data}"
    review = f"👍 The pizza is great. {markup} {'x' * 300}"
    with (tmp_path / "in.csv").open("w", encoding="utf-8") as file:
        csv.writer(file).writerows([["review", "<i>shop"], [review, "<svg onload=alert(3)>"]])
    open_report(page, tmp_path / "in.csv", tmp_path, "--by", "<i>shop", "--title", markup)
    expect(page.locator("#reviews blockquote")).to_have_text(review)
    expect(page.locator("#reviews mark").first).to_have_text("pizza")
    expect(page.locator("#summary")).to_contain_text(markup)
    expect(page.locator("#comparison .name")).to_have_text("<svg onload=alert(3)>")
    expect(page.locator("img, svg")).to_have_count(0)
