"""The language's word frequencies, which give every word a score."""

from dictate.evidence.expectation import Expectation
from lm.model import LanguageModel

SHARE = 0.2


def model(expectation: Expectation) -> LanguageModel | None:
    return expectation.lexicon
