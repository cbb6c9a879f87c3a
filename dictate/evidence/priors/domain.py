"""The model given with --lm."""

from dictate.evidence.expectation import Expectation
from lm.model import LanguageModel

SHARE = 0.25


def model(expectation: Expectation) -> LanguageModel | None:
    return expectation.domain
