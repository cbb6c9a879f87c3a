"""Ranked lists for correcting: one word's alternatives, and the likeliest fixes in a whole translation."""

import math
from collections.abc import Sequence

from dictate.evidence.expectation import Expectation
from dictate.speech.lattice.edits import Edit, Features, weigh
from dictate.speech.lattice.replacement_features import ReplacementFeatures
from dictate.speech.lattice.replacements import Replacements
from dictate.speech.lattice.weights import shipped_file
from dictate.speech.options import DEFAULTS, Options
from dictate.speech.results import Alternative

_VERSION = 0.5  # the probability from which another whole translation is listed
_REACH = 4  # words from the one in question, beyond which a rival has no bearing on its list
_BEFORE_VERSIONS = 5  # places in a list


def alternatives(
    expectation: Expectation,
    words: Sequence[str],
    at: int | None,
    heard: Sequence[Alternative],
    options: Options = DEFAULTS,
) -> list[Alternative]:
    """Rank the replacements that cover word `at`, or if that is None those of all the words.

    For a word, each has its chance of being the fix, given that one of them is. For all the words, which may
    have no error or several, each has a rough chance of its own."""
    found = measured(expectation, words, at, heard, options)
    odds = {edit: math.exp(weigh(features, shipped_file().alternatives)) for edit, features in found.items()}
    total = sum(odds.values())
    best = sorted(odds, key=lambda edit: -odds[edit])[: options.alternatives]
    chances = {edit: odds[edit] / (1 + odds[edit] if at is None else total) for edit in best}
    ranked = [_with_a_word(edit, words, at, chance) for edit, chance in chances.items()]
    # Another version of the whole translation, as from a recording, may differ in any number of places.
    whole = [other for other in heard if (other.start, other.end) == (0, len(words))]
    versions = [other for other in whole if other.probability >= _VERSION]
    return [*ranked[:_BEFORE_VERSIONS], *versions, *ranked[_BEFORE_VERSIONS:]]


def measured(
    expectation: Expectation,
    words: Sequence[str],
    at: int | None,
    heard: Sequence[Alternative],
    options: Options = DEFAULTS,
) -> dict[Edit, Features]:
    """Find the edits that `alternatives` ranks, each with its features."""
    near = [other for other in heard if at is None or other.start - _REACH <= at <= other.end + _REACH]
    found = Replacements(expectation, words, near, options)
    places = range(len(words)) if at is None else [at]
    edits = dict.fromkeys(edit for place in places for edit in found.around(place, thorough=at is not None))
    features = ReplacementFeatures(expectation, words, found, options)
    return {edit: features.features(edit) for edit in edits}


def _with_a_word(edit: Edit, words: Sequence[str], at: int | None, probability: float) -> Alternative:
    """Let an insertion take in a neighbour, which shows the translator where it goes."""
    start, end, new = edit
    if start == end and start in (len(words), None if at is None else at + 1):
        start, new = start - 1, (words[start - 1], *new)
    elif start == end:
        end, new = end + 1, (*new, words[end])
    return Alternative(start, end, " ".join(new), probability)
