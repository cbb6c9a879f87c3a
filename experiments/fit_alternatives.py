"""Refit the order of a word's alternatives, and of a segment's likeliest fixes, on the tuning sets.

python experiments/fit_alternatives.py ../shared/data FOLDER

FOLDER keeps the lattices between runs, and holds what `hesitant.py` made. Run it after `fit_weights.py`.
"""

import sys
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import lattices
import numpy as np
import sets
from scipy.special import softmax

from dictate.speech.lattice import weights
from dictate.speech.lattice.alternatives import measured
from dictate.speech.lattice.edits import Edit, Features
from dictate.study.fitting import Vector, matrix, minimised
from dictate.study.simulation.fixer import Fixer
from dictate.study.simulation.stretches import all_stretches
from dictate.workbench.editing.offering import Offers

STIFFNESS = 1.0  # holds the weights near the shipped ones, since there are few errors to learn from


class Choice(NamedTuple):
    """A list for one wrong stretch."""

    rows: list[Features]
    right: list[bool]  # which of them are the fix


def choices(fixer: Fixer) -> Iterator[Choice]:
    """Give each wrong stretch of the dictated segment its word's list, and the whole segment's."""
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
    anywhere = listed(None) if fixes else {}
    for fix in fixes:
        wanted = fix.applied(fixer.text)
        for found in (listed(offers.word_at(fixer.word_position(fix))), anywhere):
            right = [not all_stretches(each, wanted, fixer.language) for each in found]
            yield Choice(list(found.values()), right)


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


def main(data: Path, folder: Path) -> None:
    every, lists = sets.tuning(data), list[Choice]()
    spliced = sets.spliced(folder, "tuning", every)
    every |= {name: clips for name, clips in spliced.items() if name.startswith("spliced")}
    for clips in every.values():
        for passes in ("small", "two"):
            with lattices.service_for(clips, folder / "lattices", passes=passes) as service:
                fixer = Fixer(service, clips.rows, learning=False)
                for index, row in enumerate(clips.rows):
                    fixer.dictate(index, row, sets.audio(row, clips.sound))
                    lists += choices(fixer)
    shipped = weights.shipped_file()
    weights.save(replace(shipped, alternatives=fitted(lists, shipped.alternatives)), weights.SHIPPED)


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]))
