"""Installs the tarball outside the checkout, and uses it from TypeScript in Node and through a bundler."""

import json
import shutil
import subprocess
from pathlib import Path

import pytest
from playwright.sync_api import expect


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


def test_through_a_bundler(consumer, tab):
    run(consumer, "npx", "--no", "--", "vite", "build")
    site = "http://localhost/"
    tab.route("**/*", lambda route: route.fulfill(path=consumer / "dist" / route.request.url.removeprefix(site)))
    tab.goto(f"{site}index.html")
    expect(tab.locator("body")).to_have_text("simd128 positive")
