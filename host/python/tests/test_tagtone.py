"""The installed wheel, as a user calls it."""

import doctest
import importlib.metadata
import io
import pickle
import shutil
import subprocess
import sys
from pathlib import Path

import pandas as pd
import pytest

import tagtone

TOY = Path(__file__).parents[3] / "tests/fixtures/format-1/toy.tagtone"
REVIEWS = ["Great pizza, rude staff.", "", "  👍🏽 The café’s coffee is great.\r\nThe “screen” is awful."]


def test_the_documented_example_holds() -> None:
    assert tuple(doctest.testmod(tagtone)) == (0, 2)


def test_the_wheel_needs_nothing_else() -> None:
    assert not importlib.metadata.requires("tagtone")


@pytest.mark.parametrize("before", ["", "👍🏽 寿司 ", "\ud83d. ", "<img alt='é'><br>&nbsp;"])
def test_offsets_count_characters(before: str) -> None:
    last = tagtone.analyze(before + "The pizza is great.")[-1]
    assert last[:4] == ("pizza", len(before) + 4, len(before) + 9, "positive")


def test_a_batch_gives_the_single_answers_on_any_number_of_threads() -> None:
    expected = [tagtone.analyze(review) for review in REVIEWS] * 150
    for threads in (None, 1, 3):
        assert tagtone.analyze_batch(iter(REVIEWS * 150), threads=threads) == expected
    assert tagtone.analyze_batch([]) == []
    assert tagtone.analyze_batch([None] * 9000 + REVIEWS[:1])[8999:] == [[], expected[0]]


@pytest.mark.parametrize("dtype", [object, "string", "category"])
def test_missing_values_in_a_column_have_no_aspects(dtype: str) -> None:
    column = pd.read_csv(io.StringIO("id,review\n1,\n2,Great pizza\n"), dtype={"review": dtype})["review"]
    assert tagtone.analyze_batch(column) == [[], tagtone.analyze("Great pizza")]
    assert tagtone.analyze_batch([None, pd.NA, pd.NaT, float("nan"), 5]) == [[]] * 5


def test_min_confidence_filters() -> None:
    text = "The pizza is great. We sat by the window and had some water. The music is okay I guess."
    aspects = tagtone.analyze(text)
    bar = max(aspect.confidence for aspect in aspects)
    kept = tagtone.analyze(text, min_confidence=bar)
    assert kept == [aspect for aspect in aspects if aspect.confidence == bar] != aspects


def test_markup_is_no_aspect_and_can_be_cleaned() -> None:
    text = "The <script>is great.<br>The pizza &amp; was cold"
    assert not any(set(aspect.term) & set("<>&") or aspect.term in ("script", "br") for aspect in tagtone.analyze(text))
    assert tagtone.clean("a &amp; b<br>c") == "a & b\nc"


@pytest.mark.parametrize(
    ("texts", "message"),
    [("one text", "not one str"), (pd.DataFrame({"a": ["x"]}), "DataFrame"), (["a", b"b"], "text 1 is bytes")],
)
def test_what_is_not_texts_is_refused(texts: list[str], message: str) -> None:
    with pytest.raises(TypeError, match=message):
        tagtone.analyze_batch(texts)


def test_bad_settings_and_models_are_named(tmp_path: Path) -> None:
    with pytest.raises(FileNotFoundError, match="small"):
        tagtone.Model("large")
    (tmp_path / "cut").write_bytes(TOY.read_bytes()[:999])
    with pytest.raises(ValueError, match="cut short"):
        tagtone.Model(tmp_path / "cut")
    with pytest.raises(ValueError, match="portable"):
        tagtone.Model(kernel="abacus")
    with pytest.raises(ValueError, match="threads"):
        tagtone.analyze_batch(["a"], threads=0)


def test_models_and_answers_pickle(tmp_path: Path) -> None:
    own = tagtone.Model(shutil.copy(TOY, tmp_path), precision="f16")
    (tmp_path / TOY.name).unlink()
    for model in (own, tagtone.Model()):
        copy, answers = pickle.loads(pickle.dumps((model, model.analyze_batch(REVIEWS))))
        assert any(answers)
        assert pickle.loads(pickle.dumps(copy)).analyze_batch(REVIEWS) == answers
    assert len(pickle.dumps(tagtone.Model())) < 200
    assert pickle.loads(pickle.dumps(tagtone.analyze)) is tagtone.analyze


def test_pickles_of_version_0_1_open() -> None:
    models, aspect, opinion, report = pickle.loads((TOY.parents[1] / "stored/python-0.1.pickle").read_bytes())
    assert [model.languages(["5/5"]) for model in models] == [["en"], ["en"], ["es"]]
    assert models[1].analyze(REVIEWS[0]) == tagtone.Model("nano", precision="f16").analyze(REVIEWS[0])
    assert aspect == tagtone.Aspect("pizza", 6, 11, "positive", 0.9)
    assert opinion == tagtone.Opinion("Great", 0, 5, "positive", 0.9, "food", tagtone.Target("pizza", 6, 11))
    assert (report.findings, report.html, str(report)) == ([{"name": "great pizza"}], "page", "top")


INTERRUPTED = """
import _thread, signal, sys, threading, tagtone

# A shell's background jobs start with Ctrl-C ignored.
signal.signal(signal.SIGINT, signal.default_int_handler)
model, started = tagtone.Model(), threading.Event()
threading.Thread(target=lambda: started.wait() and _thread.interrupt_main()).start()
# With switching off, the other thread runs only once the call gives up the GIL.
sys.setswitchinterval(1000)
started.set()
try:
    model.analyze_batch(["a " * 20_000] * 4000, threads=1)
except KeyboardInterrupt:
    print("interrupted")
"""


def test_the_gil_is_released_and_ctrl_c_is_answered() -> None:
    # The one call has ten minutes of work or more, so it ends in time only if it is interrupted.
    printed = subprocess.check_output([sys.executable, "-c", INTERRUPTED], text=True, timeout=120)
    assert printed == "interrupted\n"
