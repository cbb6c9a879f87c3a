"""The follower on a small invented document, whose "MT" is a table."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from dictate.audio.activity import FRAME
from dictate.audio.samples import RATE
from dictate.mt.translator import load_translator
from dictate.speech.following.cutting import frame_before
from dictate.speech.following.embedding import WordEmbeddings
from dictate.speech.following.follower import Follower
from dictate.speech.following.options import DEFAULTS
from dictate.speech.following.reading import ModelReader
from dictate.speech.following.takes import Bookmark
from dictate.speech.following.tracker import Tracker
from dictate.speech.results import Recognition, Word

PAIRS = [
    ("The keeper lights the lamp every evening.", "Le gardien allume la lampe chaque soir."),
    ("His daughters count the sails in the bay.", "Ses filles comptent les voiles dans la baie."),
    ("The wind broke two windows last winter.", "Le vent a cassé deux fenêtres l'hiver dernier."),
    ("Nobody repaired the roof before spring.", "Personne n'a réparé le toit avant le printemps."),
    *(
        (f"Box {n} is still closed and empty.", f"La boîte {n} est encore fermée et vide.")
        for n in range(100, 140)
    ),
    ("Mayor Kerbrat inspected the harbour on Tuesday.", "Le maire Kerbrat a inspecté le port mardi."),
    ("He promised bread and salt to the fishermen.", "Il a promis du pain et du sel aux pêcheurs."),
]
FRENCH = [target for _, target in PAIRS]
MAYOR = len(PAIRS) - 2
REMARK = "Attends, quelqu'un sonne, je reviens tout de suite, ne bouge surtout pas."


def follow(phrases, bookmark=None, translated=None, translator=None):
    def translate(segment):
        if translated is not None:
            translated.append(segment)
        return FRENCH[segment]

    follower = Follower([source for source, _ in PAIRS], ("en", "fr"), translate, translator)
    tracker, takes, words = Tracker(follower.locate, bookmark or Bookmark()), [], " ".join(phrases).split()
    for phrase in phrases:
        expected = tracker.add(phrase.split())
        takes += tracker.release(keep=2)
    takes += tracker.release(keep=0)
    return [(take.segment, " ".join(words[take.start : take.end])) for take in takes], expected


@pytest.mark.parametrize(
    "order",
    [[0, 1, 2, 3], [0, 2, 3], [0, MAYOR, MAYOR + 1, 1], [0, 1, 1, 2], [1, 0, 2], [0, 30, 31, 12]],
    ids=["in order", "a skip", "jumps", "said again", "back", "among near twins"],
)
def test_each_sentence_goes_to_its_segment(order):
    assert follow([FRENCH[at] for at in order])[0] == [(at, FRENCH[at]) for at in order]


def test_free_and_misheard_wording_is_followed():
    spoken = ["Tous les soirs, le gardien à l'une sa lampe.", "Ces fille conte les voiliers de la baie."]
    assert follow(spoken)[0] == list(enumerate(spoken))


@pytest.mark.parametrize("punctuated", [True, False])
def test_several_segments_in_one_breath_are_cut_apart(punctuated):
    spoken = [text if punctuated else text.lower().rstrip(".") for text in FRENCH[:3]]
    assert follow([" ".join(spoken)])[0] == list(enumerate(spoken))


def test_a_pause_does_not_end_a_segment():
    assert follow(["Le gardien allume."])[1] == 0
    takes, expected = follow(["Le gardien allume.", "La lampe chaque soir."])
    assert ([segment for segment, _ in takes], expected) == ([0], 1)


def test_a_remark_is_forced_onto_no_segment_and_loses_no_place():
    assert follow([FRENCH[0], REMARK, FRENCH[1]])[0] == [(0, FRENCH[0]), (None, REMARK), (1, FRENCH[1])]


def test_finished_segments_are_passed_over_but_still_recognised():
    bookmark = Bookmark(done=frozenset({1, 2}))
    assert follow([FRENCH[0]], bookmark)[1] == 3
    assert follow([FRENCH[0], FRENCH[1]], bookmark)[0][1] == (1, FRENCH[1])


def test_a_jump_translates_a_shortlist_and_not_the_document():
    translated = []
    follow([FRENCH[MAYOR]], translated=translated)
    assert MAYOR in translated
    assert len(set(translated)) <= DEFAULTS.shortlist + 1


@pytest.fixture(scope="module")
def translator():
    return load_translator("google-t5/t5-small", "en", "fr")


@pytest.mark.parametrize("remark", ["Tu veux un café ?", "Bon, je vais fermer la porte.", "Attends.", REMARK])
def test_the_model_keeps_a_fluent_remark_out(translator, remark):
    takes, _ = follow([FRENCH[0], remark, FRENCH[1]], translator=translator)
    assert takes == [(0, FRENCH[0]), (None, remark), (1, FRENCH[1])]
    assert follow([FRENCH[0], remark], translator=translator)[0][-1] == (None, remark)


def test_the_model_reads_past_a_pauses_stop_and_a_spoken_mark_and_translates_no_rival(translator):
    translated = []
    spoken = ["Le gardien allume.", "La lampe virgule chaque soir point", FRENCH[MAYOR + 1]]
    takes, _ = follow(spoken, translated=translated, translator=translator)
    assert takes == [(0, " ".join(spoken[:2])), (MAYOR + 1, spoken[2])]
    assert set(translated) <= {0, 1}


def test_a_near_twin_that_reads_well_does_not_hide_the_right_segment(translator):
    things = ["hoe was too short", "doorway was too low", "bed was too short", "bicycle was too short"]
    follower = Follower([f"His {thing}." for thing in things], ("en", "fr"), None, translator)
    spoken = [
        "Sa porte d'entrée était trop basse.",
        "Son lit est trop court.",
        "Sa bicyclette était trop petite.",
    ]
    takes = follower.locate([phrase.split() for phrase in spoken], Bookmark(0)).takes
    assert [take.segment for take in takes] == [1, 2, 3]


def test_two_segments_that_the_engine_joined_with_a_comma_are_cut_apart(translator):
    spoken = [FRENCH[0].replace(".", ","), FRENCH[1].lower()]
    assert follow([" ".join(spoken)], translator=translator)[0] == list(enumerate(spoken))


def test_a_word_is_nearer_to_its_translation_than_to_its_own_language(translator):
    embeddings = WordEmbeddings(translator.pieces, translator.embeddings, ("en", "fr"))
    others = ["kitchen", "river", "quickly", "cheval", "rivière"]
    cosines = {word: embeddings.source(word) @ embeddings.spoken("maison") for word in ["house", *others]}
    assert max(cosines, key=cosines.get) == "house"
    assert max(cosines["cheval"], cosines["rivière"]) < cosines["house"] / 2
    assert not embeddings.spoken("家").any()


def test_the_model_reads_each_sentence_of_a_long_segment(translator):
    source, words = " ".join(source for source, _ in PAIRS[:4]), " ".join(FRENCH[:4]).split()
    reader = ModelReader(translator, [source, PAIRS[MAYOR][0]], ("en", "fr"), DEFAULTS)
    own, other = (reader.read(segment, words, 140)[-len(FRENCH[3].split()) :].sum() for segment in (0, 1))
    assert other < 0 < 10 < own


def test_names_and_numbers_are_enough_with_no_mt():
    follower = Follower([source for source, _ in PAIRS], ("en", "fr"))
    located = follower.locate([FRENCH[MAYOR].split()], Bookmark(MAYOR - 3))
    assert [take.segment for take in located.takes] == [MAYOR]


@given(
    st.lists(
        st.lists(st.sampled_from([*REMARK.split(), *FRENCH[0].split(), "…", "7"]), max_size=9), max_size=5
    )
)
def test_takes_cover_every_word_once(phrases):
    follower = Follower(
        ["", "…", PAIRS[0][0]], ("en", "fr"), lambda segment: "" if segment < 2 else FRENCH[0]
    )
    tracker, takes = Tracker(follower.locate, Bookmark()), []
    for phrase in phrases:
        tracker.add(phrase)
        takes += tracker.release(keep=1)
    takes += tracker.release(keep=0)
    assert [at for take in takes for at in range(take.start, take.end)] == list(range(sum(map(len, phrases))))


def test_endless_talk_that_fits_nowhere_is_let_go():
    tracker = Tracker(Follower([PAIRS[0][0]], ("en", "fr"), FRENCH.__getitem__).locate, Bookmark())
    for _ in range(20):
        tracker.add(REMARK.split())
        tracker.release(keep=2)
    assert sum(take.end - take.start for take in tracker.takes) <= 80


def test_a_breath_is_cut_in_the_silence_near_the_word():
    audio = np.random.default_rng(0).normal(0, 0.1, 2 * RATE).astype(np.float32)
    audio[RATE : int(1.25 * RATE)] = 0
    heard = Recognition((Word("un.", 0, 0.85), Word("Deux", 0.85, 2)))
    assert 1 <= frame_before(audio, heard, 1) * FRAME / RATE <= 1.25
