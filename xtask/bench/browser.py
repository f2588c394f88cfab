"""The browser's page against the command, on one file: findings, CPU time and memory. For Linux.

It needs Playwright, Chromium and `cargo xtask web`.
"""

import argparse
import csv
import re
import resource
import shutil
import subprocess
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

from playwright.sync_api import CDPSession, expect, sync_playwright

ROOT = Path(__file__).parents[2]
FIRST = 10


@dataclass
class Run:
    cpu_seconds: float
    findings: list[dict[str, str]]


def findings_in(table: Path) -> list[dict[str, str]]:
    with table.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def cpu_seconds(browser: CDPSession) -> float:
    return float(sum(process["cpuTime"] for process in browser.send("SystemInfo.getProcessInfo")["processInfo"]))


def megabytes(browser: CDPSession, file: str, field: str, kind: str = "") -> list[float]:
    """A field of a file in /proc, for each of the browser's processes of a kind."""
    sizes = []
    for process in browser.send("SystemInfo.getProcessInfo")["processInfo"]:
        if process["type"].startswith(kind):
            found = re.search(rf"^{field}:\s*(\d+) kB", Path(f"/proc/{process['id']}/{file}").read_text(), re.M)
            sizes.append(int(found[1]) * 1024 / 1e6 if found else 0)
    return sizes


def in_browser(reviews: Path, workers: int) -> tuple[Run, dict[str, str]]:
    """Also gives the options that the page's choice of columns amounts to."""
    with sync_playwright() as playwright:
        chromium = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        browser, page = chromium.new_browser_cdp_session(), chromium.new_page()
        page.goto((ROOT / "target/web/tagtone.html").as_uri())
        page.set_input_files("#files", reviews)
        expect(page.locator("#source")).to_be_focused(timeout=60_000)
        roles = dict(
            page.eval_on_selector_all(
                "#columns tbody tr",
                "rows => rows.map(row => [row.querySelector('select').value, row.cells[0].innerText])",
            )
        )
        page.get_by_text("More options").click()
        page.get_by_label("Cores to use").fill(str(workers))

        before, started, most = cpu_seconds(browser), time.monotonic(), 0.0
        page.get_by_role("button", name="Make the report").click()
        while not page.locator("#result").is_visible():
            if problem := page.locator("#problem").text_content():
                raise SystemExit(problem)
            most = max(most, sum(megabytes(browser, "smaps_rollup", "Pss")))
            time.sleep(2)
        spent, waited = cpu_seconds(browser) - before, time.monotonic() - started
        page.frame_locator("iframe").locator("main h2").first.wait_for()
        most = max(most, sum(megabytes(browser, "smaps_rollup", "Pss")))
        tab = max(megabytes(browser, "status", "VmHWM", "renderer"))
        print(f"Chromium {chromium.version}: {spent:.1f} s of CPU in all its processes, and {waited:.0f} s of waiting")
        print(f"  the tab's peak: {tab:.0f} MB; the whole browser's, as sampled: {most:.0f} MB")
        with page.expect_download() as download:
            page.get_by_role("link", name="Findings as CSV").click()
        options = {f"--{role}": column for role, column in roles.items() if role in ("date", "rating")}
        return Run(spent, findings_in(download.value.path())), options


def by_command(command: Path, reviews: Path, options: dict[str, str]) -> Run:
    with tempfile.TemporaryDirectory() as folder:
        table = Path(folder, "findings.csv")
        words = [word for option in options.items() for word in option]
        before = resource.getrusage(resource.RUSAGE_CHILDREN)
        subprocess.run(
            [command, "report", reviews, *words, "--kernel=avx2", "--threads=1", "--quiet", "--findings", table],
            check=True,
            stdout=subprocess.DEVNULL,
        )
        after = resource.getrusage(resource.RUSAGE_CHILDREN)
        return Run(after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime, findings_in(table))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("reviews", type=Path)
    parser.add_argument("--workers", type=int, default=1)
    parser.add_argument("--command", type=Path, default=ROOT / "target/release/tagtone")
    parser.add_argument("--model", default="small", help="the command's model")
    parser.add_argument("--alone", action="store_true", help="do not run the command")
    arguments = parser.parse_args()

    page, options = in_browser(arguments.reviews, arguments.workers)
    if arguments.alone:
        return
    command = by_command(arguments.command, arguments.reviews, {**options, "--model": arguments.model})
    print(f"The command on avx2: {command.cpu_seconds:.1f} s of CPU")
    print(f"  the page's speed is {command.cpu_seconds / page.cpu_seconds:.2f} of that")
    for polarity in ["negative", "positive"]:
        print(f"\nThe first {FIRST} {polarity} findings, and their reviews: the page's, and the command's")
        lists = [[row for row in run.findings if row["polarity"] == polarity][:FIRST] for run in (page, command)]
        for rows in zip(*lists, strict=False):
            print("".join(f"{row['reviews']:>7} {row['name']:40}" for row in rows).rstrip())


if __name__ == "__main__":
    main()
