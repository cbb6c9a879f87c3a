"""Refit the shipped weights of both speech models on the tuning sets, which no reported figure includes.

python experiments/fit_weights.py ../shared/data FOLDER

FOLDER keeps the lattices between runs.
"""

import sys
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import lattices
import numpy as np
import sets

from dictate.evidence.context import Context
from dictate.speech.lattice import weights
from dictate.speech.lattice.edits import Feature, weigh
from dictate.speech.recogniser import Recogniser
from dictate.speech.variants import VARIANTS
from dictate.speech.whisper.model import DEFAULT, LARGE
from dictate.study import fitting
from dictate.study.fitting import Example

CAUTION = 2.0


def searched(data: Path, kept: Path) -> dict[str, list[Example]]:
    """Return each model's lattices of every tuning clip."""
    found: dict[str, list[Example]] = {DEFAULT: [], LARGE: []}
    for clips in sets.tuning(data).values():
        with lattices.service_for(clips, kept) as service:
            for row in clips.rows:
                audio, context = sets.audio(row, clips.sound), Context(0, row.source)
                found[LARGE].append(fitting.search(service, audio, context, row.reference))
                small, expectation = (
                    service.search(audio, context, settled=False),
                    service.supply.expectation(context),
                )
                found[DEFAULT].append(
                    fitting.as_example(small.lattices, expectation, service.recogniser, row.reference)
                )
    return found


def without_mt(example: Example) -> Example:
    """The weights of this kind have no entry for the MT's features, which therefore count for nothing."""
    return replace(
        example, chunks=tuple((replace(lattice, kind="whisper"), e) for lattice, e in example.chunks)
    )


def lesson_weight(examples: Sequence[Example], paths: dict[Feature, float]) -> float:
    """Find the bonus that best tells a French fix from a like edit to a right word (Youden's J)."""
    needed: dict[bool, list[float]] = {True: [], False: []}
    for example in (each for each in examples if each.language == "fr"):
        for lattice, costs in fitting.edit_costs(example):
            for features, cost in zip(lattice.edits.values(), costs, strict=True):
                similar = features[Feature.CHANGE] and features.get(Feature.DISTANCE, np.inf) <= 1
                if similar and cost and not features[Feature.UNSCORED]:
                    needed[cost < 0].append(-weigh(features, paths))
    fixes, slips = (np.array([each for each in needed[side] if each > 0]) for side in (True, False))
    bonuses = np.arange(0, 30.5, 0.5)
    return float(max(bonuses, key=lambda bonus: np.mean(fixes < bonus) - np.mean(slips < bonus)))


def fitted(examples: Sequence[Example], model: str) -> weights.Weights:
    recogniser = Recogniser(VARIANTS["full"], weights.shipped(model))
    own = fitting.fit([*examples, *map(without_mt, examples)], recogniser, CAUTION)
    bonus = lesson_weight(examples, own.paths["whisper+mt"])
    for kind in ("whisper", "whisper+mt"):
        own.paths[kind][Feature.LEARNT] = bonus
    before, after = (
        fitting.errors(examples, replace(recogniser, weights=each)) for each in (recogniser.weights, own)
    )
    print(f"{model}: {before.total} errors in {before.words} words, then {after.total}")
    return own


def main(data: Path, folder: Path) -> None:
    examples, shipped = searched(data, folder / "lattices"), weights.shipped_file()
    models = {model: fitted(own, model) for model, own in examples.items()}
    weights.save(replace(shipped, models=models), weights.SHIPPED)


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]))
