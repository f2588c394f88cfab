"""Opinions and given aspects. A model with random weights finds opinions everywhere."""

import dataclasses
import math
import pickle
from pathlib import Path

import pandas as pd
import pytest

import tagtone

FIXTURES = Path(__file__).parents[3] / "tests/fixtures"
REVIEW = "👍🏽 the café is great , but 寿司 \ud83d the battery is rude <b>pizza</b> screen"
WORDS = REVIEW.split()
TEXTS = [" ".join(WORDS[start:] + WORDS[:start]) for start in range(len(WORDS))]


@pytest.fixture(scope="module")
def toy() -> tagtone.Model:
    return tagtone.Model(FIXTURES / "format-2/toy.tagtone")


def test_an_opinion_has_its_words_its_topic_and_perhaps_an_aspect(toy: tagtone.Model) -> None:
    found = [(text, opinion) for text in TEXTS for opinion in toy.opinions(text)]
    assert {opinion.aspect is None for _, opinion in found} == {True, False}
    for text, opinion in found:
        assert opinion.topic in toy.topics
        for place in filter(None, (opinion, opinion.aspect)):
            assert place.term == text[place.start : place.end] == place.term.strip() != ""


def test_a_batch_lines_up_with_its_column_on_any_number_of_threads(toy: tagtone.Model) -> None:
    texts = [*TEXTS, None, float("nan")]
    expected = [*map(toy.opinions, TEXTS), [], []]
    for threads in (None, 1, 3):
        assert toy.opinions_batch(iter(texts * 20), threads=threads) == expected * 20
    with pytest.raises(TypeError, match="not one str"):
        toy.opinions_batch("one text")


def test_min_confidence_filters(toy: tagtone.Model) -> None:
    opinions = toy.opinions(". ".join(TEXTS))
    bar = max(opinion.confidence for opinion in opinions)
    kept = toy.opinions(". ".join(TEXTS), min_confidence=bar)
    assert kept == [opinion for opinion in opinions if opinion.confidence == bar] != opinions


def test_opinions_pickle_and_have_the_commands_fields(toy: tagtone.Model) -> None:
    copy, answers = pickle.loads(pickle.dumps((toy, toy.opinions_batch(TEXTS))))
    assert copy.opinions_batch(TEXTS) == answers
    fields = dataclasses.asdict(next(opinion for answer in answers for opinion in answer if opinion.aspect))
    assert list(fields) == ["term", "start", "end", "polarity", "confidence", "topic", "aspect"]
    assert list(fields["aspect"]) == ["term", "start", "end"]


def test_the_functions_use_the_default_model() -> None:
    texts = ["Great pizza, but we waited an hour.", "Too expensive."]
    assert tagtone.opinions_batch(texts) == [*map(tagtone.opinions, texts)] == tagtone.Model().opinions_batch(texts)


def test_a_model_of_format_1_has_no_topics_and_finds_no_opinions() -> None:
    old = tagtone.Model(FIXTURES / "format-1/toy.tagtone")
    assert (old.topics, any(old.opinions_batch(TEXTS))) == ((), False)


def test_a_given_aspect_is_judged_at_its_first_mention() -> None:
    text = "👍🏽 Great pizza. The STAFF are rude. Other staff are kind."
    assert tagtone.polarity(text, "staff")[:4] == ("STAFF", 20, 25, "negative")
    assert tagtone.polarity(text, "pizza").polarity == "positive"
    assert [tagtone.polarity(text, term) for term in ("staf", "", " ")] == [None] * 3


def test_given_aspects_are_one_for_all_or_one_for_each() -> None:
    rows = pd.DataFrame({"text": ["Great pizza, rude staff."] * 3 + [None], "term": ["pizza", "staff", None, "tea"]})
    pizza, staff = (tagtone.polarity(rows["text"][0], term) for term in ("pizza", "staff"))
    assert tagtone.polarity_batch(rows["text"], rows["term"]) == [pizza, staff, None, None]
    assert tagtone.polarity_batch(rows["text"], "staff") == [staff] * 3 + [None]
    for terms, message in ((["tea"] * 3, "fewer"), (["tea"] * 5, "more")):
        with pytest.raises(ValueError, match=message):
            tagtone.polarity_batch(rows["text"], terms)


def test_themes_come_only_when_asked_and_stay_with_their_opinions(toy: tagtone.Model) -> None:
    model, text = tagtone.Model(FIXTURES / "format-2/toy-themes.tagtone"), ". ".join(TEXTS)
    found = model.answer(text, themes=True)
    assert dataclasses.replace(found, themes=[]) == model.answer(text)
    pairs = list(zip(found.opinions, found.themes, strict=True))
    bar = max(opinion.confidence for opinion in found.opinions)
    sure = model.answer(text, themes=True, min_confidence=bar)
    assert (
        [*zip(sure.opinions, sure.themes, strict=True)]
        == [pair for pair in pairs if pair[0].confidence == bar]
        != pairs
    )

    rude, empty, great = model.phrase_themes(["rude pizza", "", "great screen"])
    assert rude != great and [great] == model.phrase_themes(["great screen"]) and not any(empty)
    for theme in (rude, great, *found.themes):
        assert (len(theme), math.hypot(*theme)) == (len(empty), pytest.approx(1, abs=1e-4))
    for ask in (lambda: toy.answer(text, themes=True), lambda: toy.phrase_themes(["rude"])):
        with pytest.raises(ValueError, match="has no theme head"):
            ask()
