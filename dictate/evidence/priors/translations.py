"""The MT's list, the memory's matches and the terms."""

from dictate.evidence.expectation import COPIES, Expectation
from dictate.evidence.priors import counted
from lm.model import LanguageModel

SHARE = 0.5


def model(expectation: Expectation) -> LanguageModel | None:
    return counted([*expectation.texts, *((term, COPIES) for term in expectation.terms)])
