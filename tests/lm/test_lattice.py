import math

import pytest
from hypothesis import given
from hypothesis import strategies as st
from rapidfuzz.distance import Levenshtein

from lm.lattice import Arc, Lattice, Path, rescore_nbest
from lm.model import END, score_words
from lm.ngram import NgramModel
from lm.prefix import continuations

MODEL = NgramModel([(list("abc"), 2.0), (list("cab"), 0.5), (list("bb"), 1.0)])
words = st.lists(st.sampled_from("abcd"), max_size=5)


@st.composite
def lattices(draw):
    last = draw(st.integers(1, 4))
    extra = st.integers(0, last - 1).flatmap(lambda a: st.tuples(st.just(a), st.integers(a + 1, last)))
    spans = [(n, n + 1) for n in range(last)] + draw(st.lists(extra, max_size=6))
    return Lattice(
        Arc(*span, tuple(draw(words)[:2]), draw(st.floats(-5, 0)), label) for label, span in enumerate(spans)
    )


def every_path(lattice, node=0):
    if node == lattice.last:
        return [Path(0.0, ())]
    return [
        Path(arc.score + rest.score, arc.words + rest.words, (arc, *rest.arcs))
        for arc in lattice.arcs
        if arc.start == node
        for rest in every_path(lattice, arc.end)
    ]


@given(lattices(), st.floats(0, 3))
def test_rescoring_agrees_with_brute_force(lattice, weight):
    best = {}
    for path in every_path(lattice):
        score = path.score + weight * score_words(MODEL, [*path.words, END])[0]
        best[path.words] = max(score, best.get(path.words, -math.inf))
    found = lattice.rescored(MODEL, weight).nbest(4)
    assert [path.score for path in found] == pytest.approx(sorted(best.values(), reverse=True)[:4])
    assert [best[path.words] for path in found] == pytest.approx([path.score for path in found])
    assert rescore_nbest(lattice.nbest(10_000), MODEL, weight)[0].score == pytest.approx(found[0].score)


@given(lattices())
def test_posteriors_agree_with_brute_force(lattice):
    paths = every_path(lattice)
    mass = sum(math.exp(path.score) for path in paths)
    wanted = {
        arc.label: sum(math.exp(p.score) for p in paths if arc in p.arcs) / mass for arc in lattice.arcs
    }
    assert lattice.posteriors() == pytest.approx(wanted)


@given(lattices(), words)
def test_the_oracle_agrees_with_brute_force(lattice, reference):
    distances = {path.words: Levenshtein.distance(path.words, reference) for path in every_path(lattice)}
    errors, path = lattice.oracle(reference)
    assert errors == distances[path] == min(distances.values())


@given(st.lists(st.tuples(words.filter(bool), st.floats(-9, 0)), min_size=1, max_size=4))
def test_a_lattice_holds_the_hypotheses_that_it_was_built_from(hypotheses):
    lattice = Lattice.from_hypotheses(hypotheses)
    assert [lattice.oracle(text)[0] for text, _ in hypotheses] == [0] * len(hypotheses)
    assert lattice.best().score == pytest.approx(max(score for _, score in hypotheses))


def test_lattice_rescoring_finds_a_path_that_no_entry_had():
    entries = [
        ("i am in pain write now", -1.0),
        ("i am in a plane write now", -1.5),
        ("i am in pain right now", -2.0),
    ]
    model = NgramModel([("i am in a plane right now".split(), 5.0)])  # noqa: SIM905
    lattice = Lattice.from_hypotheses([(text.split(), score) for text, score in entries])
    assert " ".join(lattice.rescored(model).best().words) == "i am in a plane right now"


@pytest.mark.parametrize(
    ("typed", "begun", "wanted"),
    [
        ("", "", "le chat dort ici"),
        ("Le", "chi", "chien dort ici"),
        ("un gros chat", "", "dort ici"),
        ("le minou", "", "dort ici"),
        ("le chat dort ici", "", None),
        ("le", "x", None),
    ],
)
def test_a_prefix_is_followed_in_spite_of_its_differences(typed, begun, wanted):
    lattice = Lattice.from_hypotheses(
        [(f"le {pet} dort ici".split(), -n) for n, pet in enumerate(["chat", "chien"])]
    )
    assert next((" ".join(way) for way in continuations(lattice, typed.split(), begun)), None) == wanted
