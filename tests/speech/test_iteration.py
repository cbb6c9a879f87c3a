from hypothesis import given
from hypothesis import strategies as st

from dictate.speech.lattice.edits import Edit, EditLattice
from dictate.speech.lattice.iteration import iterated
from dictate.speech.lattice.rescoring import Rescorer
from dictate.speech.results import Word

WEIGHTS = {"whisper": 1, "learnt": 10}


def lattice(text, *edits):
    words = tuple(Word(word, n, n + 1) for n, word in enumerate(text.split()))
    found = {
        Edit(start, end, tuple(new.split())): {"whisper": score, "change": 1, **dict.fromkeys(flags, 1)}
        for start, end, new, score, *flags in edits
    }
    return EditLattice("whisper", words, found, ({},) * len(words))


def recognised(first, *later_edits):
    merged = iterated(first, WEIGHTS, lambda words: lattice(" ".join(words), *later_edits))
    return Rescorer(WEIGHTS, {"posterior": 1}).recognition(merged)


def test_a_neighbour_is_judged_again_beside_the_mended_word():
    first = lattice("l'arbre grasse", (0, 1, "les larves", 3), (1, 2, "grasses", -4))
    assert recognised(first, (2, 3, "grasses", 2)).text == "les larves grasses"


def test_a_stretch_is_mended_in_two_steps_and_the_first_pass_stays_on_offer():
    heard = recognised(lattice("il plie sa ses yeux", (1, 3, "plissait", 2)), (1, 2, "plissa", 1))
    assert heard.text == "il plissa ses yeux"
    assert [other.text for other in heard.alternatives] == ["plissait", "plie sa"]


def test_a_learnt_correction_lends_its_weight_to_no_other_word():
    assert recognised(lattice("la clé", (1, 2, "clef", -3, "learnt")), (1, 2, "claie", 1)).text == "la clef"


def test_a_first_pass_that_stands_is_not_searched_again():
    first = lattice("le chat dort", (2, 3, "dort.", 1), (1, 2, "rat", -1))
    assert iterated(first, WEIGHTS, search=None) is first


@given(st.data())
def test_the_best_path_has_the_words_of_both_steps(data):
    def edited(words, letter):
        start = data.draw(st.integers(0, len(words) - 1))
        end = data.draw(st.integers(start + 1, min(start + 2, len(words))))
        new = [letter * (n + 1) for n in range(data.draw(st.integers(0, 3)))]
        return (start, end, " ".join(new), 1), [*words[:start], *new, *words[end:]]

    words = ["a", "b", "c", "d", "e"]
    first, once = edited(words, "x")
    second, twice = edited(once, "y")
    assert recognised(lattice(" ".join(words), first), second).text == " ".join(twice)
