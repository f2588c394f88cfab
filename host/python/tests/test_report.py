"""`tagtone.report`, and the command that the wheel installs."""

import json
import pickle
import shutil
import subprocess
import sysconfig
from pathlib import Path

import pandas as pd
import pytest

import tagtone

SAMPLE = Path(__file__).parents[3] / "docs/made-up-reviews.csv"
COMMAND = str(shutil.which("tagtone", path=sysconfig.get_path("scripts")))


@pytest.fixture(scope="module")
def sample() -> tagtone.Report:
    return tagtone.report(SAMPLE, by="branch", date="date", rating="rating")


def test_a_path_a_dataframe_and_the_command_agree(sample: tagtone.Report) -> None:
    assert sample.findings[0]["polarity"] == "positive" and "pizza" in sample.findings[0]["name"]
    frame = pd.read_csv(SAMPLE, parse_dates=["date"], index_col="date").sample(frac=1, random_state=1)
    assert tagtone.report(frame, by="branch", date="date", rating="rating", threads=1).figures == sample.figures
    options = ["--by", "branch", "--date", "date", "--rating", "rating", "--format", "json"]
    printed = subprocess.run([COMMAND, "report", SAMPLE, *options], capture_output=True, check=True).stdout
    assert json.loads(printed) == sample.figures
    assert {"name", "polarity", "topic", "reviews", "share", "stars", "trend"} <= set(pd.DataFrame(sample.findings))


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
    with pytest.raises(ValueError, match="fortnight"):
        tagtone.report(SAMPLE, date="date", period="fortnight")


def test_the_command_fails_as_the_binary_does() -> None:
    run = subprocess.run([COMMAND, "report", "absent.csv"], capture_output=True, text=True)
    assert (run.returncode, run.stdout) == (1, "") and run.stderr.startswith("tagtone: absent.csv")
