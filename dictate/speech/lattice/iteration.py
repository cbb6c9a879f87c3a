"""Iterative search: a second lattice round the best path of the first, whose edits then join the first.

An edit is scored with the first pass on either side of it, so one misheard word spoils its neighbours'
scores. Once it is mended they can be judged afresh, and a stretch can be mended in two steps.
"""

from collections.abc import Callable, Sequence
from dataclasses import replace

from dictate.language.tokens import tokenize
from dictate.speech.lattice.edits import Edit, EditLattice, Feature, Features
from dictate.speech.lattice.rescoring import edits_of, word_lattice


def iterated(
    lattice: EditLattice, weights: Features, search: Callable[[Sequence[str]], EditLattice]
) -> EditLattice:
    """Add what `search` finds round the best path, unless that has the words of the first pass."""
    path = edits_of(word_lattice(lattice, weights).best())
    best = [word for edit in path for word in edit.words]
    if not best or tokenize(" ".join(best)) == tokenize(" ".join(word.text for word in lattice.words)):
        return lattice
    return merged(lattice, path, search(best))


def merged(first: EditLattice, path: Sequence[Edit], second: EditLattice) -> EditLattice:
    """Express the edits of `second`, whose words are those of `path`, as edits to the words of `first`."""
    original, edits = tuple(word.text for word in first.words), dict(first.edits)
    owners = [n for n, step in enumerate(path) for _ in step.words]  # of each word of `second`
    for edit, features in second.edits.items():
        touched = path[owners[edit.start] : owners[edit.end - 1] + 1]
        combined = _combined(touched, edit, owners.index(owners[edit.start]))
        earlier = [first.edits[step] for step in touched if step in first.edits]
        undoes_them = combined.words == original[combined.start : combined.end]
        alters_a_lesson = any(step.get(Feature.LEARNT) for step in earlier)
        if undoes_them or alters_a_lesson:
            continue
        known = first.edits.get(combined)
        if known is None or (not earlier and _guesswork(features) <= _guesswork(known)):
            edits[combined] = _summed([features, *earlier])
    return replace(first, edits=edits)


def _combined(steps: Sequence[Edit], edit: Edit, offset: int) -> Edit:
    """Return one edit that makes the `steps` and then `edit`. Their first word is number `offset` to it."""
    words = [word for step in steps for word in step.words]
    words[edit.start - offset : edit.end - offset] = edit.words
    return Edit(steps[0].start, steps[-1].end, tuple(words))


def _guesswork(features: Features) -> float:
    return features.get(Feature.PARTLY_SCORED, 0.0) + features.get(Feature.UNSCORED, 0.0)


def _summed(steps: Sequence[Features]) -> Features:
    names = dict.fromkeys(name for step in steps for name in step)
    return {name: sum(step.get(name, 0.0) for step in steps) for name in names}
