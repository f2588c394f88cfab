"""Each review goes to the model for its language."""

import pickle
from pathlib import Path

import pytest

import tagtone

TEXTS = [
    "Top!",
    "La entrega llegó muy tarde y nadie contestó.",
    "The staff were very friendly and the room was clean.",
    "El personal fue muy amable con nosotros.",
]
DANISH = "Jeg er meget utilfreds med leveringen, og kundeservice svarede ikke på mine spørgsmål."


def test_the_default_chooses_a_model_for_each_text() -> None:
    assert tagtone.languages(TEXTS) == ["es", "es", "en", "es"]
    english, multi = (tagtone.Model(name).opinions_batch(TEXTS) for name in (tagtone.Model().name, "multi"))
    assert tagtone.opinions_batch(TEXTS) == [*multi[:2], english[2], multi[3]] != multi
    together = zip(tagtone.languages(TEXTS), tagtone.analyze_batch(TEXTS), tagtone.opinions_batch(TEXTS), strict=True)
    assert [(found.language, found.aspects, found.opinions) for found in tagtone.answer_batch(TEXTS)] == [*together]
    assert tagtone.polarity(TEXTS[3], "personal").polarity == "positive"


def test_a_named_language_overrides_and_survives_pickling() -> None:
    model = pickle.loads(pickle.dumps(tagtone.Model(language="German")))
    assert model.languages(TEXTS) == ["de"] * 4
    assert model.analyze_batch(TEXTS) == tagtone.Model("multi").analyze_batch(TEXTS)
    with pytest.raises(ValueError, match="no built-in model reads Danish"):
        tagtone.Model(language="da")


def test_a_report_warns_of_what_it_leaves_out(tmp_path: Path) -> None:
    path = tmp_path / "reviews.txt"
    path.write_text("\n".join([*TEXTS, DANISH]), encoding="utf-8")
    with pytest.warns(UserWarning, match="no part in the figures: Danish 1"):
        report = tagtone.report(path, by="language")
    assert sorted(group["name"] for group in report.figures["groups"]) == ["English", "Spanish"]
