"""Voice commands, which the expected translation must not turn into prose."""

from functools import cache

from dictate.evidence.expectation import Expectation
from dictate.evidence.priors import counted
from dictate.language.commands import fixed_phrases
from lm.model import LanguageModel

SHARE = 0.01


def model(expectation: Expectation) -> LanguageModel | None:
    return _of(expectation.language)


@cache
def _of(language: str) -> LanguageModel | None:
    return counted((phrase, 3.0) for phrase in fixed_phrases(language))
