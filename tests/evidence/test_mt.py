"""Translation and completion, with the real T5-small."""

from contextlib import closing

import pytest

from dictate.evidence.context import Context
from dictate.mt.prefetching import NBestPrefetcher, cache_file
from dictate.mt.translation import Translation
from dictate.mt.translator import load_translator
from dictate.resources.hints import Hints
from dictate.speech.results import Alternative
from dictate.speech.service import ModelService
from dictate.speech.setup import Setup

MT = "google-t5/t5-small"
HOUSE = "The house is very small."


@pytest.fixture(scope="module")
def translator():
    return load_translator(MT, "en", "fr")


@pytest.fixture
def service():
    with closing(ModelService(Setup("en", "fr", mt=MT), [])) as loaded:
        loaded.load(speech=False)
        yield loaded


def completed(service, context, count=1):
    service.translations(context, wait=True)
    service.improve(context)
    return service.complete(context, count)


def test_a_list_is_varied_weighted_and_the_same_each_time(translator):
    entries = translator.translate(HOUSE, 6)
    assert entries[0].text == "La maison est très petite."
    assert len({entry.text for entry in entries}) >= 5
    assert sum(entry.weight for entry in entries) == pytest.approx(1)
    assert entries == translator.translate(HOUSE, 6)
    assert translator.translate(" ", 6) == ()


def test_no_sentence_and_no_letter_is_lost(translator):
    (text,) = translator.best(["Íñigo is here. The house is very small."])
    assert "Íñigo" in text and "maison" in text
    assert translator.restored("\ufffd Paris, na\ufffdf", "") == "À Paris, naïf"


def test_lists_are_kept_for_next_time_and_privately(monkeypatch):
    with closing(NBestPrefetcher(load_translator(MT, "en", "fr"), 3)) as lists:
        assert lists.get(HOUSE) == ()
        with lists.held():  # someone who is waiting is served even so
            first = lists.get(HOUSE, wait=True)
    with closing(NBestPrefetcher(load_translator(MT, "en", "fr"), 3)) as lists:
        monkeypatch.delattr(type(lists.translator), "translate")
        assert lists.get(HOUSE, wait=True) == first != ()
    assert cache_file().stat().st_mode & 0o077 == 0


@pytest.mark.parametrize(
    ("typed", "begins"),
    [
        ("", "La maison est très petite."),
        ("La mai", "son est"),
        ("Les maisons ", "sont très"),
        ("La dem", "eure "),
    ],
)
def test_a_completion_continues_what_was_typed(service, typed, begins):
    assert completed(service, Context(0, HOUSE, typed))[0].startswith(begins)


def test_a_finished_sentence_has_no_completion_and_several_are_short(service):
    assert completed(service, Context(0, HOUSE, "La maison est très petite.")) == []
    several = completed(service, Context(0, HOUSE, "La "), 3)
    assert len(set(several)) == 3 and all(len(text.split()) <= 3 for text in several)


def test_completions_use_the_translators_terms_matches_and_apostrophes(service):
    hints = Hints(terms=("maisonnette de campagne",), related=("C’est l’été.",))
    assert completed(service, Context(0, HOUSE, "La m", hints))[0].startswith("aisonnette de campagne")
    assert completed(service, Context(0, "It is a house.", "C", hints))[0].startswith("’est")
    match = Hints(matches=(Translation("Le pavillon est minuscule.", 0.95),))
    assert completed(service, Context(0, HOUSE, "", match))[0].startswith("Le pavillon est minuscule")


def test_alternatives_come_from_the_lattice_the_mt_and_homophones(service):
    context, words = Context(0, "The glass is on the table."), ["Le", "vert", "est", "sur", "la", "table."]
    service.translations(context, wait=True)
    found = [
        other.text for other in service.alternatives(context, words, 1, [Alternative(0, 2, "L'hiver", 0.4)])
    ]
    assert {"L'hiver", "verre"} == set(found[:2]) and "vers" in found
    others = [other.text for other in service.alternatives(context, words, 5, [])]
    assert {text for text in others if not text.endswith(".")} == {"table", "table,"}


def test_a_fix_carries_on_into_the_words_that_agree_with_it(service):
    context = Context(0, "The girls sing in the garden.")
    service.translations(context, wait=True)
    changes = service.revise(context, ["Les", "filles", "chante", "dans", "le", "jardin."], 2, [])
    assert [(change.start, change.text) for change in changes] == [(2, "chantent")]
    assert service.revise(context, ["Les", "filles", "chantent", "dans", "le", "jardin."], 2, []) == []
