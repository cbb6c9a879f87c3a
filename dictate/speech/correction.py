"""Alternatives for a word, and a second look at the words that follow a fix."""

import itertools
import math
from collections.abc import Sequence

from dictate.evidence import soundalikes
from dictate.evidence.expectation import Expectation
from dictate.evidence.judge import Judge
from dictate.evidence.readings import LOOK_AHEAD
from dictate.evidence.soundalikes import Change
from dictate.language.tokens import bare
from dictate.speech.results import Alternative
from dictate.speech.weights import weigh
from lm.lattice import Arc, Lattice, differences

_SHOWN = 9
_UNHEARD = {
    "bias": -6.0,
    "ngram": 0.5,
    "distance": -1.2,
    "name": 3.0,
    "learnt": 8.0,
    "words": 1.5,
    "homophone": 2.5,
}
_MARKS_ONLY = 0.02  # a change of punctuation or case is easily typed, so it makes way for other words
_AFFECTED = 3  # words after a fix
_SECOND_LOOK = {"mt": 0.5, "ngram": 0.15, "distance": -1.0}
_HOMOPHONE = -2.5  # the log odds of one that the lattice did not hold


def alternatives(
    expectation: Expectation, words: Sequence[str], at: int, heard: Sequence[Alternative]
) -> list[Alternative]:
    """Replacements that cover word `at`: the lattice's, then expected and like-sounding words."""
    first = max(0, at - 5)
    near = list(words[first : at + 6])
    judge = Judge(expectation.moved(" ".join(words[:first])), near)
    changes = [*judge.learnt, *soundalikes.expected(expectation, near, 0.6)]
    for n in range(max(at - 1, first), at + 1):
        changes += soundalikes.listed(expectation, near, n - first, near=True)
    for text, _ in expectation.texts[:8]:
        cores = expectation.in_mid_sentence(text.split())
        for start, end, new in differences([bare(word) for word in words], [bare(core) for core in cores]):
            if first <= start <= at < end <= first + len(near) and len(new) <= 4:
                spelt = tuple(next(core for core in cores if bare(core) == word) for word in new if word)
                changes += filter(None, [soundalikes.narrowed(near, start - first, end - first, spelt)])
    odds = {
        (start + first, end + first, new): math.exp(
            min(weigh(judge.features((start, end, new)) | {"bias": 1}, _UNHEARD), -1)
        )
        for start, end, new in dict.fromkeys(changes)
        if start <= at - first < end and not _stutters([*near[:start][-1:], *new, *near[end : end + 1]])
    }
    for other in heard:
        if other.start <= at < max(other.end, other.start + 1):
            change = other.start, other.end, tuple(other.text.split(" ")) if other.text else ()
            odds[change] = other.probability + 0.3 * odds.get(change, 0.0)
    found: dict[str, Alternative] = {}
    for (start, end, new), chance in sorted(odds.items(), key=lambda pair: -pair[1]):
        result = " ".join([*words[:start], *new, *words[end:]])
        same = bare(result) == bare(" ".join(words))
        if result != " ".join(words):
            chance = min(max(chance * (_MARKS_ONLY if same else 1), 1e-9), 1.0)
            found.setdefault(result if same else bare(result), Alternative(start, end, " ".join(new), chance))
    return sorted(found.values(), key=lambda other: -other.probability)[:_SHOWN]


def _stutters(words: Sequence[str]) -> bool:
    return any(bare(word) == bare(following) for word, following in itertools.pairwise(words))


def revise(
    expectation: Expectation, words: Sequence[str], certain: int, heard: Sequence[Alternative]
) -> list[Alternative]:
    """Changes from word `certain` on, now that all before it is known to be right."""
    rest = list(words[certain : certain + _AFFECTED + 2 * LOOK_AHEAD])
    expectation = expectation.moved(" ".join(words[:certain]))
    odds: dict[Change, float] = {
        change: _HOMOPHONE
        for at in range(min(_AFFECTED, len(rest)))
        for change in soundalikes.listed(expectation, rest, at, near=False)
    }
    for other in heard:
        if certain <= other.start < min(other.end, certain + _AFFECTED) and other.end <= certain + len(rest):
            change = other.start - certain, other.end - certain, tuple(other.text.split())
            share = min(max(other.probability, 1e-6), 0.5)
            odds[change] = max(math.log(share / (1 - share)) - 1, odds.get(change, -math.inf))
    if not odds:
        return []
    judge = Judge(expectation, rest, mt=True)

    def score(change: Change) -> float:
        return odds[change] + weigh(judge.features(change), _SECOND_LOOK)

    changes = sorted(odds, key=score)[-8:]
    judge.evaluate(changes, LOOK_AHEAD)
    arcs = [Arc(*change, score(change), change) for change in changes]
    lattice = Lattice([*(Arc(n, n + 1, (word,)) for n, word in enumerate(rest)), *arcs])
    shares = lattice.posteriors()
    return [
        Alternative(certain + arc.start, certain + arc.end, " ".join(arc.words), shares[arc.label])
        for arc in lattice.best().arcs
        if arc.label
    ]
