"""What keeps the MT from overriding the speech, on invented words."""

import pytest

from dictate.evidence.context import Context
from dictate.evidence.expectation import Expectation
from dictate.mt.translation import Translation
from dictate.speech.lattice.coverage import Coverage
from dictate.speech.lattice.edits import Edit, Feature
from dictate.speech.lattice.guards import Guards
from dictate.speech.lattice.run_on import expected_run_on
from dictate.speech.options import DEFAULTS
from dictate.speech.results import Word
from dictate.speech.whisper.decoding import Prefix, _without_echo

EXPECTATION = Expectation(Context(0, "Wipe the USB port at 45 degrees."), "fr")
WORDS = ["Lavez,", "pardon", "essuyez", "le", "port", "usb", "à", "45", "degrés."]


@pytest.mark.parametrize(
    ("edit", "allowed", "by_sound"),
    [
        (Edit(0, 1, ("Lavez",)), False, False),
        (Edit(1, 2, ("par", "don")), True, True),
        (Edit(7, 8, ("–45",)), True, True),
        (Edit(4, 5, ("PORT",)), True, True),
        (Edit(5, 6, ("USB",)), True, False),
        (Edit(3, 5, ("le.Port",)), False, False),
        (Edit(2, 3, ("essuyer",)), True, False),
    ],
)
def test_the_source_has_no_say_in_signs_and_editing_terms(edit, allowed, by_sound):
    guards = Guards(EXPECTATION, WORDS)
    assert (guards.allow(edit), guards.by_sound_alone(edit)) == (allowed, by_sound)


@pytest.mark.parametrize(
    ("source", "read"),
    [
        ("The lease starts in May.", "Le bail prend effet en mai."),
        ("Take the lease. It starts in May.", "Le bail. Prend effet en mai."),
    ],
)
def test_the_mt_reads_through_a_stop_inside_one_sentence(source, read):
    words = ["Le", "bail.", "Prend", "effet", "en", "mai."]
    run_on = expected_run_on(Expectation(Context(0, source), "fr"), words, 0)
    assert " ".join(run_on.each(words, 0)) == read


@pytest.mark.parametrize(("translation", "read"), [("Il part vite.", "part"), ("Il part, vite.", "part,")])
def test_the_mt_puts_a_comma_for_a_stop_only_where_one_is_expected(translation, read):
    expectation = Expectation(Context(0, "He leaves fast."), "fr", (Translation(translation, 1.0),))
    run_on = expected_run_on(expectation, ["Il", "part.", "Il", "court."], 0)
    assert run_on.rewritten(Edit(1, 3, ("part,", "il"))) == [read, "il"]


def test_a_longer_word_needs_speech_that_is_not_there():
    words = [Word("est", 0, 0.18), Word("dispo", 0.18, 0.48), Word("ici", 0.48, 0.66)]
    coverage = Coverage(words, lambda start, end: end - start, "fr", DEFAULTS)
    assert coverage.features(Edit(1, 2, ("disponible",)))[Feature.OVERRUN] == pytest.approx(0.25)
    assert coverage.features(Edit(1, 2, ("dispos",)))[Feature.OVERRUN] == 0


@pytest.mark.parametrize(("advanced", "kept"), [(7, 7), (8, 7), (12, 12)])
def test_the_beginning_is_not_written_again_unless_the_attention_moves_on(advanced, kept):
    tokens = [1, 2, 3, 4, 5, 6, 7, 1, 2, 3, 4, 5]
    assert _without_echo(Prefix(tokens, advanced=advanced), DEFAULTS) == tokens[:kept]
