import math

import pytest
from hypothesis import given
from hypothesis import strategies as st

from lm.interpolation import Interpolated
from lm.model import score_words
from lm.ngram import NgramModel

words = st.lists(st.sampled_from("abcdef"), max_size=6)
lists = st.lists(st.tuples(words, st.floats(0, 50)), max_size=6)


def total(model, vocabulary, history):
    state = score_words(model, history)[1]
    return sum(math.exp(model.score(state, word)[0]) for word in {*vocabulary, "never-seen"})


@given(lists, words, st.integers(1, 4))
def test_a_distribution_sums_to_one(sentences, history, order):
    model = NgramModel(sentences, order)
    assert total(model, model.vocabulary, history) == pytest.approx(1)


@given(st.lists(st.tuples(lists, st.floats(0.01, 5)), min_size=1, max_size=4), words)
def test_a_mixture_of_models_with_different_words_sums_to_one(parts, history):
    models = [(NgramModel(sentences), weight) for sentences, weight in parts]
    vocabulary = set().union(*(model.vocabulary for model, _ in models))
    mixture = Interpolated(models)
    assert total(mixture, vocabulary, history) == pytest.approx(1)
    assert total(mixture.adapted(history, mixture.start()), vocabulary, history) == pytest.approx(1)


def test_a_heavier_entry_is_likelier():
    model = NgramModel([(["le", "chat"], 0.8), (["le", "chien"], 0.2)])
    cat, dog, other = (score_words(model, ["le", word])[0] for word in ("chat", "chien", "loup"))
    assert cat > dog > other
    assert model.likeliest(score_words(model, ["le"])[1]) == "chat"


def test_a_model_that_does_not_fit_the_words_loses_its_share():
    mixture = Interpolated([(NgramModel([(list("abc"), 1)]), 1), (NgramModel([(list("xyz"), 1)]), 1)])
    assert mixture.adapted(list("xyzxyzxyz"), mixture.start()).weights[0] < 0.1


def test_weights_must_add_up_to_something():
    with pytest.raises(ValueError, match="weights"):
        Interpolated([(NgramModel([]), 0)])
