import pytest

from dictate.evidence.context import Context
from dictate.evidence.expectation import Expectation
from dictate.mt.translation import Translation
from dictate.speech.lattice.alternatives import alternatives
from dictate.speech.results import Alternative


def listed(text, at, *heard, source="The Article is of interest.", mt=""):
    """The texts that the alternatives give, best first. A tilde is a no-break space."""
    expectation = Expectation(Context(0, source), "fr", [Translation(mt, 1.0)] if mt else [])
    words, rivals = text.replace("~", "\u00a0").split(" "), [Alternative(*each, 0.3) for each in heard]
    return [
        " ".join(filter(None, [*words[: each.start], each.text, *words[each.end :]])).replace("\u00a0", "~")
        for each in alternatives(expectation, words, at, rivals)
    ]


def test_non_words_are_not_offered():
    found = listed("Un intérim réel.", 1, *((1, 2, text) for text in ("intéret", "Artic l", "intérêt")))
    assert "Un intérêt réel." in found and not {"Un intéret réel.", "Un Artic l réel."} & set(found)


def test_no_word_is_elided_in_front_of_a_consonant():
    found = listed("Ce qu'il porte.", 1)
    assert "Ce qu'ils porte." in found and "Ce qu'fil porte." not in found


def test_a_repeated_word_is_the_likeliest_fix_in_a_segment():
    text = "Au milieu de la façade."
    assert listed("Au milieu de de la façade.", None, source="In the facade's middle.", mt=text)[0] == text


@pytest.mark.parametrize(
    ("text", "at", "source", "wanted"),
    [
        ("Le Temple est là.", 1, "The temple is there.", "Le temple est là."),
        ("Alors il dort.", 0, "So, he sleeps.", "Alors, il dort."),
        ("Il dort, il rêve.", 1, "He sleeps. He dreams.", "Il dort. Il rêve."),
        ("Il dort. Et rêve.", 1, "He sleeps and dreams.", "Il dort et rêve."),
        ("Il dort.", 1, "Is he asleep?", "Il dort~?"),
        ("Il dit «~viens.", 2, 'He says "come".', "Il dit «~viens~»."),
        ("Pour l'UNESCO.", 1, "For Unesco.", "Pour l'Unesco."),
        ("Voici Pasiclès.", 1, "Here is Pasicles.", "Voici Pasicles."),
        ("Le chien le chat dort.", 1, "The cat sleeps.", "Le chat dort."),
    ],
)
def test_marks_capitals_names_and_restarts_are_among_the_first_five(text, at, source, wanted):
    assert wanted in listed(text, at, source=source)[:5]


@pytest.mark.parametrize("at", [1, 2, None])
def test_a_missing_word_comes_from_the_mt(at):
    found = listed("Il parle son frère.", at, source="He talks to his brother.", mt="Il parle à son frère.")
    assert "Il parle à son frère." in found[:3]


def test_a_rival_is_offered_with_the_present_marks():
    assert listed("Je te mord~!~»", 2, (2, 3, "mords, »"), source='I bite you!"')[0] == "Je te mords~!~»"


def test_a_whole_texts_list_starts_with_what_was_nearly_heard():
    found = listed("Les chat noirs dort.", None, (1, 2, "chats"), (3, 4, "dorment."))
    assert set(found[:3]) >= {"Les chats noirs dort.", "Les chat noirs dorment."}
