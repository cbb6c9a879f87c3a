"""Refit the order of a word's alternatives, and of a segment's likeliest fixes, on the tuning sets.

python experiments/fit_alternatives.py ../shared/data FOLDER

FOLDER keeps the lattices between runs, and holds what `hesitant.py` made. Run it after `fit_weights.py`.
"""

import sys
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import lattices
import numpy as np
import sets
from scipy.optimize import brentq
from scipy.special import expit, softmax

from dictate.audio.samples import Samples
from dictate.evidence.context import Context
from dictate.speech.lattice import weights
from dictate.speech.lattice.alternatives import measured
from dictate.speech.lattice.edits import Edit, Feature, Features, weigh
from dictate.speech.results import Recognition
from dictate.study.fitting import Vector, matrix, minimised
from dictate.study.simulation.fixer import Fixer
from dictate.study.simulation.stretches import all_stretches
from dictate.workbench.editing.offering import Offers

STIFFNESS = 8.0  # holds the weights near the shipped ones, since there are few errors to learn from


class Choice(NamedTuple):
    """A list of replacements."""

    rows: list[Features]
    right: list[bool]  # which of them are the fix


def choices(fixer: Fixer) -> tuple[list[Choice], Choice]:
    """Give each wrong stretch its word's list and the whole segment's, and the latter with all the fixes."""
    offers = Offers(fixer.editor.segment, fixer.bench.aids)
    words, expectation = (
        [word.text for word in offers.words],
        fixer.service.supply.expectation(offers.context),
    )

    def listed(at: int | None) -> dict[str, Features]:
        found = measured(expectation, words, at, offers.heard())
        return {applied(edit): features for edit, features in found.items() if is_spelt_right(edit)}

    def applied(edit: Edit) -> str:
        return " ".join([*words[: edit.start], *edit.words, *words[edit.end :]])

    def is_spelt_right(edit: Edit) -> bool:
        return offers.is_spelt_right(" ".join(edit.words))

    fixes = fixer.wrong(fixer.text) if words else []
    anywhere, lists = listed(None) if words else {}, []
    for fix in fixes:
        wanted = fix.applied(fixer.text)
        for found in (listed(offers.word_at(fixer.word_position(fix))), anywhere):
            right = [not all_stretches(each, wanted, fixer.language) for each in found]
            lists.append(Choice(list(found.values()), right))
    any_fix = [any(each.right[at] for each in lists[1::2]) for at in range(len(anywhere))]
    return lists, Choice(list(anywhere.values()), any_fix)


class Unedited(Fixer):
    """Leaves false starts in, since the few that dictation misses are too few to learn from."""

    def hearings(self, audio: Samples, context: Context) -> tuple[Recognition, Recognition]:
        first, settled = super().hearings(audio, context)
        return first.verbatim, settled.verbatim


def fitted(lists: Sequence[Choice], start: Features, stiffness: float = STIFFNESS) -> Features:
    """Find the weights that make the fixes likeliest."""
    usable = [(matrix(rows, list(start)), np.array(right)) for rows, right in lists if any(right)]

    def log_loss(weights: Vector) -> tuple[float, Vector]:
        value, gradient = 0.0, np.zeros(len(weights))
        for features, right in usable:
            shares = softmax(features @ weights)
            value -= np.log(shares[right].sum())
            gradient += (shares - shares * right / shares[right].sum()) @ features
        return value, gradient

    return minimised(log_loss, start, stiffness)


def calibrated(segments: Sequence[Choice], own: Features) -> Features:
    """Set the bias, which changes no order, so that the chances add up to the number of right fixes."""
    own = own | {Feature.BIAS: 0.0}
    scores = np.array([weigh(row, own) for rows, _ in segments for row in rows])
    count = sum(right.count(True) for _, right in segments)
    bias = brentq(lambda bias: expit(scores + bias).sum() - count, -20, 20)
    return own | {Feature.BIAS: round(bias, 3)}


def main(data: Path, folder: Path) -> None:
    every, lists, segments = sets.tuning(data), list[Choice](), list[Choice]()
    spliced = sets.spliced(folder, "tuning", every)
    every |= {name: clips for name, clips in spliced.items() if name.startswith("spliced")}
    sessions = [(clips, Fixer) for clips in every.values()]
    sessions += [(clips, Unedited) for name, clips in every.items() if name in spliced]
    for clips, translator in sessions:
        for passes in ("small", "two"):
            with lattices.service_for(clips, folder / "lattices", passes=passes) as service:
                fixer = translator(service, clips.rows, learning=False)
                for index, row in enumerate(clips.rows):
                    fixer.dictate(index, row, sets.audio(row, clips.sound))
                    of_stretches, whole = choices(fixer)
                    lists += of_stretches
                    segments.append(whole)
    shipped = weights.shipped_file()
    own = calibrated(segments, fitted(lists, shipped.alternatives))
    weights.save(replace(shipped, alternatives=own), weights.SHIPPED)


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]))
