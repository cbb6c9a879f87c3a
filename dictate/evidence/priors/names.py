"""The source's names."""

from dictate.evidence.expectation import Expectation
from dictate.evidence.priors import counted
from lm.model import LanguageModel

SHARE = 0.03


def model(expectation: Expectation) -> LanguageModel | None:
    return counted(((name, 1.0) for name in expectation.names.values()), 1)
