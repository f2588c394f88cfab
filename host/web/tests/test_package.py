"""Installs the tarball outside the checkout, and uses it from TypeScript in Node and through a bundler."""

import json
import re
import shutil
import subprocess
from pathlib import Path

import pytest
from playwright.sync_api import expect

import tagtone


def run(folder, *words):
    return subprocess.run(words, cwd=folder, check=True, stdout=subprocess.PIPE, encoding="utf-8").stdout


@pytest.fixture(scope="module")
def consumer(root, tmp_path_factory):
    folder = tmp_path_factory.mktemp("consumer")
    shutil.copytree(Path(__file__).with_name("consumer"), folder, dirs_exist_ok=True)
    version = json.loads((root / "host/web/npm/package.json").read_text())["version"]
    run(folder, "npm", "install", "--no-audit", "--no-fund", root / f"target/web/tagtone-{version}.tgz")
    run(folder, "npx", "--no", "--", "tsc")
    return folder


def test_in_node(consumer):
    run(consumer, "node", "--test", "calls.test.js")


def test_its_answers_are_the_commands(consumer, command, root):
    text = "👍 The café's pizza was <b>delicious</b>, but the staff were rude."
    for model in [root / "tests/fixtures/format-2/toy.tagtone", root / "tests/fixtures/format-2/toy-int8.tagtone"]:
        options = ["--model", model, "--offsets", "utf16", "--keep-markup", "--format", "jsonl"]
        expected = json.loads(command("analyze", *options, "--text", text).stdout)
        found = json.loads(run(consumer, "node", "analyze.js", model, text))
        assert found["opinions"]
        for kind in ["aspects", "opinions"]:
            roughly = [{**item, "confidence": pytest.approx(item["confidence"], abs=0.02)} for item in expected[kind]]
            assert found[kind] == roughly


def test_the_command_python_and_npm_make_the_same_report(consumer, command, root, tmp_path):
    """`portable` rounds as `simd128` does. The dates and the ratings are left to be found."""
    rows = (root / "docs/made-up-reviews.csv").read_text(encoding="utf-8").splitlines()[:121]
    rows += [
        rows[1],
        "2024-03-01,Harbour,2,Der Akku ist leider nach einer Woche kaputt.",
        "2024-03-02,Harbour,1,The <b>café</b> was dirty &amp; cold.",
        "2024-03-03,Harbour,1,One,cell too many",
    ]
    file, model, topics = tmp_path / "in.data", tmp_path / "int8.tagtone", tmp_path / "topics.txt"
    file.write_text("\n".join(rows), encoding="utf-8")
    topics.write_text("Ovens: pizza")
    options = {"by": "branch", "input_format": "csv", "delimiter": ",", "period": "week", "min_confidence": 0.5}
    switches = {"keep_markup": True, "skip_errors": True}

    words = [f"--{name.replace('_', '-')}={value}" for name, value in {**options, "topics": topics}.items()]
    words += [f"--{name.replace('_', '-')}" for name in switches]
    expected = json.loads(
        command("report", file, *words, "--model", model, "--kernel=portable", "--format=json").stdout
    )
    assert expected["findings"] and expected["stars"] and (expected["skipped"], expected["not_english"]) == (1, 1)

    with pytest.warns(UserWarning, match="skipped|German"):
        found = tagtone.report(
            file, model=tagtone.Model(model, kernel="portable"), topics=topics, **options, **switches
        )
    assert found.figures == expected

    given = {**options, **switches, "topics": topics.read_text()}
    given = {re.sub("_(.)", lambda match: match[1].upper(), name): value for name, value in given.items()}
    assert json.loads(run(consumer, "node", "report.js", model, file, json.dumps(given))) == expected


def test_through_a_bundler(consumer, tab):
    run(consumer, "npx", "--no", "--", "vite", "build")
    site = "http://localhost/"
    tab.route("**/*", lambda route: route.fulfill(path=consumer / "dist" / route.request.url.removeprefix(site)))
    tab.goto(f"{site}index.html")
    expect(tab.locator("body")).to_have_text("simd128 positive")
