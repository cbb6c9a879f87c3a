"""The segments just confirmed, and the memory's units on the same subject."""

from dictate.evidence.expectation import Expectation
from dictate.evidence.priors import counted
from lm.model import LanguageModel

SHARE = 0.1


def model(expectation: Expectation) -> LanguageModel | None:
    return counted((text, 1.0) for text in expectation.context.hints.related)
