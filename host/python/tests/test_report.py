"""`tagtone.report`, and the command that the wheel installs."""

import json
import pickle
import shutil
import subprocess
import sysconfig
from datetime import datetime
from pathlib import Path

import pandas as pd
import polars as pl
import pytest

import tagtone

SAMPLE = Path(__file__).parents[3] / "docs/made-up-reviews.csv"
COMMAND = str(shutil.which("tagtone", path=sysconfig.get_path("scripts")))


@pytest.fixture(scope="module")
def sample() -> tagtone.Report:
    return tagtone.report(SAMPLE, by="branch", date="date", rating="rating")


def test_a_path_and_its_dataframes_agree(sample: tagtone.Report) -> None:
    assert sample.findings[0]["polarity"] == "positive" and "pizza" in sample.findings[0]["name"]
    frame = pd.read_csv(SAMPLE, parse_dates=["date"], index_col="date").sample(frac=1, random_state=1)
    assert tagtone.report(frame, by="branch", date="date", rating="rating", threads=1).figures == sample.figures
    arrow = pl.read_csv(SAMPLE, try_parse_dates=True, schema_overrides={"branch": pl.Categorical})
    assert tagtone.report(arrow, by="branch").figures == sample.figures
    assert {"name", "polarity", "topic", "reviews", "share", "stars", "trend"} <= set(pd.DataFrame(sample.findings))


def test_a_frame_may_hold_lists_zones_and_carriage_returns() -> None:
    columns = {"review": ["Great pizza.\rRude staff.", None], "tags": [["a", "b"], []], "stars": [4.5, None]}
    times = pl.Series([datetime(2024, 1, 31, 23)] * 2).dt.replace_time_zone("America/Lima")
    frames = (
        pl.DataFrame({**columns, "at": times, "none": [None, None], "no lists": [[], []], "nested": [{"a": 1}] * 2}),
        pd.DataFrame({**columns, "at": times.to_list(), "mixed": [1, "a"]}),
    )
    for frame in frames:
        found = tagtone.report(frame).figures
        assert (found["reviews"], found["stars"], found["periods"][0]["name"]) == (2, 4.5, "2024-01-31")


def test_it_shows_saves_and_pickles(sample: tagtone.Report, tmp_path: Path) -> None:
    assert sample._repr_html_().count("<") == 2 and "&lt;!doctype html&gt;" in sample._repr_html_()
    assert sample.findings[0]["name"] in str(sample)
    for name in ("a.html", "a.json", "a.csv"):
        sample.save(tmp_path / name)
    assert (tmp_path / "a.html").read_text(encoding="utf-8") == sample.html
    assert json.loads((tmp_path / "a.json").read_bytes()) == sample.figures
    assert len(pd.read_csv(tmp_path / "a.csv")) == len(sample.findings)
    assert len(list(tmp_path.iterdir())) == 3
    assert pickle.loads(pickle.dumps(sample)) == sample


def test_missing_values_keep_their_rows_and_idle_topics_warn() -> None:
    frame = pd.DataFrame({"said": ["The pizza was great.", None, "The pizza was awful."], "stars": [5, 3, None]})
    with pytest.warns(UserWarning, match="Parking"):
        found = tagtone.report(frame, column="said", rating="stars", topics={"Ovens": "pizza", "Parking": ["car park"]})
    assert (found.figures["reviews"], found.figures["stars"]) == (3, 4)
    assert {topic["name"]: topic["reviews"] for topic in found.topics if topic["own"]} == {"Ovens": 2, "Parking": 0}


def test_bad_arguments_name_their_cause() -> None:
    with pytest.raises(FileNotFoundError, match=r"absent\.csv"):
        tagtone.report("absent.csv")
    with pytest.raises(ValueError, match="town"):
        tagtone.report(SAMPLE, by="town")
    with pytest.raises(TypeError, match="stars"):
        tagtone.report(SAMPLE, stars="rating")
    with pytest.raises(ValueError, match="fortnight"):
        tagtone.report(SAMPLE, date="date", period="fortnight")


def test_the_command_fails_as_the_binary_does() -> None:
    run = subprocess.run([COMMAND, "report", "absent.csv"], capture_output=True, text=True)
    assert (run.returncode, run.stdout) == (1, "") and run.stderr.startswith("tagtone: absent.csv")
