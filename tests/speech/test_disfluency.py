"""What is dropped from words that were said. In the texts, | stands for a long pause."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from dictate.evidence.context import Context
from dictate.evidence.expectation import Expectation
from dictate.language import written
from dictate.language.tokens import bare
from dictate.mt.translator import load_translator
from dictate.speech.disfluency import omissions
from dictate.speech.disfluency.removal import meant
from dictate.speech.options import DEFAULTS
from dictate.speech.passage import Hesitation, Pause, hesitations
from dictate.speech.results import Recognition, Word


def recognition(words):
    return Recognition(tuple(Word(word, n / 4, (n + 1) / 4) for n, word in enumerate(words)))


def cleaned(text, expectation):
    words, pauses = [], {}
    for burst in text.split("|"):
        pauses[len(words)] = Hesitation.LONG_PAUSE
        words += written.split(burst)
    return meant(recognition(words), {at: kind for at, kind in pauses.items() if at}, expectation, DEFAULTS)


def unaided(language):
    return Expectation(Context(0, ""), language)


@pytest.fixture(scope="module")
def french():
    translator = load_translator(None, "en", "fr")
    return lambda source: Expectation(
        Context(0, source), "fr", translator.translate(source, 1), mt_scorer=translator.reader
    )


@pytest.mark.parametrize(
    ("language", "said", "wanted"),
    [
        ("fr", "Euh... les sociétés ont payé.", "Les sociétés ont payé."),
        ("fr", "Tout retard porte, euh, porte intérêt.", "Tout retard porte intérêt."),
        ("fr", "Il ouvre la la porte, euh.", "Il ouvre la porte."),
        ("fr", "Elle a sept. | Elle a sept ans.", "Elle a sept ans."),
        ("fr", "Il s'appuie sur, | alors, comment on dit déjà, | la loi.", "Il s'appuie sur la loi."),
        ("fr", "Il s'appuie sur | « Alors, comme on disait déjà », | la loi.", "Il s'appuie sur la loi."),
        ("fr", "Il répond des, eux, des dommages.", "Il répond des dommages."),
        ("fr", "Les clients, eux, le savent.", None),
        ("en", "We had a we had a long, um, problem.", "We had a long problem."),
        ("de", "Zeig mir, ähm, die Karte.", "Zeig mir die Karte."),
        ("fr", "Nous nous levons très, très tôt.", None),
        ("fr", "De grandes grandes baies donnent sur Bora Bora.", None),
        ("de", "Manchmal denkt man man hat es.", None),
        ("fr", "De grandes | grandes baies.", "De grandes baies."),
        ("fr", "Cent euros par nuit, non par personne.", None),
        ("fr", "Il prend le train. | Il prend le bus.", None),
        ("fr", "Un trou de 5 mm et le code 0 0 7.", None),
        ("fr", "Fermez la parenthèse, fermez la parenthèse, point.", None),
        ("de", "Er kommt um acht, um die, die warten, zu holen.", None),
        ("en", "He said that that ER was full.", None),
    ],
)
def test_with_no_mt_only_safe_drops_are_made(language, said, wanted):
    assert cleaned(said, unaided(language)).text == (wanted or said.replace("| ", ""))


@pytest.mark.parametrize(
    ("source", "said", "wanted"),
    [
        (
            "They were all integrated.",
            "Elles ont toutes été absorbées, enfin, intégrées.",
            "Elles ont toutes été intégrées.",
        ),
        (
            "This agreement is signed.",
            "Le contrat est... | Non, la convention est signée.",
            "La convention est signée.",
        ),
        ("He opens the window.", "Il ouvre la porte. | La fenêtre.", "Il ouvre la fenêtre."),
        ("We leave on Friday.", "Nous partons jeudi, pardon, vendredi.", "Nous partons vendredi."),
        (
            "You must return the keys.",
            "Vous devez rendre, | restituer les clés.",
            "Vous devez restituer les clés.",
        ),
        (
            "It costs 80 euros per night, not per person.",
            "Cela coûte 80 euros par nuit, | non par personne.",
            None,
        ),
        (
            "The supplier must notify the buyer.",
            "Le fournisseur doit, | comme on dit déjà, | informer l'acheteur.",
            "Le fournisseur doit informer l'acheteur.",
        ),
        (
            "The conference will be held on Monday.",
            "La conférence aura lieu, | se tiendra lundi.",
            "La conférence se tiendra lundi.",
        ),
        (
            "Either party may terminate the lease.",
            "Chaque partie peut, | annuler, non, résilier le bail.",
            "Chaque partie peut résilier le bail.",
        ),
        ("Tighten the screws to 12 Nm.", "Serrez les vis à E. | 12 Nm.", "Serrez les vis à 12 Nm."),
        ("See Annex E, page 12.", "Voir l'annexe E, | page 12.", None),
        (
            "The next day, the father went back to town.",
            "Le lendemain, le lendemain, | le lendemain, le père est retourné en ville.",
            "Le lendemain, le père est retourné en ville.",
        ),
        (
            "She bought a red car.",
            "Elle a acheté une rouge, | une voiture rouge.",
            "Elle a acheté une voiture rouge.",
        ),
        (
            "Sales rose in the third quarter of 2026, to reach 3 billion.",
            "Les ventes ont progressé au troisième trimestre 2000 | 26, pour atteindre 3 milliards.",
            None,
        ),
        (
            "Sales rose in the third quarter of 2026, to reach 3 billion.",
            "Les ventes ont progressé au troisième trimestre 2000 | 26, | pour atteindre 3 milliards.",
            None,
        ),
        ("Day after day, he waits.", "Jour après jour, | il attend.", None),
        ("We wash ourselves.", "Nous | nous lavons.", None),
        ("He takes the train. He takes the bus.", "Il prend le train. | Il prend le bus.", None),
        (
            "The Buyer bears all taxes, duties and charges.",
            "L'acheteur supporte tous les impôts, | toutes les taxes | et tous les droits.",
            None,
        ),
        (
            "He was looking for food slowly and quietly. And then...",
            "Il cherchait de quoi manger doucement et sans faire de bruit. | Et soudain, | et soudain,",
            "Il cherchait de quoi manger doucement et sans faire de bruit. Et soudain,",
        ),
        (
            "I feel silly when I play with my friend.",
            "Je me sens comique quand je joue avec mon ami. | Je me sens mal quand mon père part.",
            None,
        ),
        ("She buys bread, milk and eggs.", "Elle achète du pain, | du lait et des œufs.", None),
        ("He came and, finally, he spoke.", "Il est venu et, enfin, il a parlé.", None),
        ("He says no, then he says yes.", "Il dit non, il dit oui ensuite.", None),
        ("No, I do not know.", "Non, je ne sais pas.", None),
    ],
)
def test_the_source_tells_a_repair_from_real_words(french, source, said, wanted):
    assert cleaned(said, french(source)).text == (wanted or said.replace("| ", ""))


@given(
    st.lists(
        st.sampled_from(["le", "Le", "chat", "chat.", "euh,", "non,", "dort", "|", "voyons,", "3"]),
        min_size=1,
    )
)
def test_every_word_is_kept_or_can_be_put_back(parts):
    text = " ".join(parts).strip("| ")
    result = cleaned(text, unaided("fr"))
    words = [bare(word.text) for word in result.words]
    for each in reversed(result.dropped):
        words[each.at : each.at] = bare(each.text).split()
        assert not result.words or any(each.text in other.text for other in result.alternatives)
    assert words == bare(text).split() == bare(result.verbatim.text).split()
    assert all(0 <= other.start <= other.end <= len(result.words) for other in result.alternatives)


def test_a_repetition_that_whisper_left_out_is_still_on_record():
    first = recognition(["Il", "est", "il", "est", "euh", "parti", "hier."])
    result = omissions.with_skipped_disfluencies(recognition(["Il", "est", "parti", "hier."]), first, "fr")
    assert [(each.text, each.kind) for each in result.dropped] == [("il est euh", "repetition")]
    assert (result.text, result.verbatim.text) == ("Il est parti hier.", first.text)


def test_speech_that_no_word_accounts_for_is_marked_and_silence_is_not():
    said = Recognition((Word("cent", 0, 3), Word("euros", 3, 5), Word("nets", 5, 5.4)))
    marked = omissions.marked(said, [Pause(0.4, 3, Hesitation.LONG_PAUSE)], "fr", DEFAULTS)
    assert [word.confidence < 0.5 for word in marked.words] == [False, True, False]


def test_the_first_pass_tells_which_word_follows_a_pause():
    def timed(**starts):
        return Recognition(tuple(Word(text, start, start + 0.2) for text, start in starts.items()))

    pauses = [Pause(2.9, 4.7, Hesitation.LONG_PAUSE)]
    first, later = timed(pertes=2.1, euh=2.6, des=4.7, dommages=4.9), timed(pertes=2.1, des=2.6, dommages=4.8)
    assert hesitations(pauses, later, first) == {1: Hesitation.LONG_PAUSE}
    assert hesitations(pauses, later, Recognition()) == {2: Hesitation.LONG_PAUSE}


@pytest.mark.parametrize(
    ("source", "doubted"),
    [("It is time to go home. To go home she walks.", ()), ("It is time to go home on foot.", (4,))],
)
def test_a_stop_at_a_pause_is_in_doubt_unless_the_source_has_as_many_sentences(source, doubted):
    said = "Il faut rentrer maintenant. | Pour cela elle marche."
    assert cleaned(said, Expectation(Context(0, source), "fr")).pauses == doubted
