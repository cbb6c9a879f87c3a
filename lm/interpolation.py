"""Linear interpolation of any number of language models."""

import math
from collections.abc import Sequence

import numpy as np

from lm.model import LanguageModel, State

_KEPT = 20_000  # scores, since the paths of a lattice ask for the same ones again and again


class Interpolated:
    """A model gives nothing to a word that only others know, so that the mixture still sums to one."""

    def __init__(self, parts: Sequence[tuple[LanguageModel, float]]) -> None:
        total = sum(weight for _, weight in parts)
        if total <= 0 or any(weight < 0 for _, weight in parts):
            raise ValueError("interpolation needs weights that are not negative, and one above zero")
        self.models = [model for model, weight in parts if weight]
        self.weights = [weight / total for _, weight in parts if weight]
        self._scored: dict[tuple[tuple[State, ...], str], tuple[float, tuple[State, ...]]] = {}

    def __contains__(self, word: str) -> bool:
        return any(word in model for model in self.models)

    def start(self) -> tuple[State, ...]:
        return tuple(model.start() for model in self.models)

    def score(self, state: tuple[State, ...], word: str) -> tuple[float, tuple[State, ...]]:
        if (found := self._scored.get((state, word))) is None:
            if len(self._scored) >= _KEPT:
                self._scored.clear()
            shares, after = self._shares(state, word)
            found = self._scored[state, word] = math.log(max(sum(shares), 1e-300)), after
        return found

    def adapted(self, words: Sequence[str], state: tuple[State, ...], prior: float = 2.0) -> "Interpolated":
        """The mixture that best explains these words. The present weights count as `prior` words more."""
        rows = []
        for word in words:
            shares, state = self._shares(state, word)
            rows.append(shares)
        before = weights = np.array(self.weights)
        likelihoods = np.array(rows).reshape(-1, len(before)) / before + 1e-300
        for _ in range(5):  # rounds of expectation-maximisation
            credit = likelihoods * weights
            weights = (credit / credit.sum(axis=1, keepdims=True)).sum(axis=0) + prior * before
            weights /= weights.sum()
        return Interpolated(list(zip(self.models, weights.tolist(), strict=True)))

    def _shares(self, state: tuple[State, ...], word: str) -> tuple[list[float], tuple[State, ...]]:
        known = [word in model for model in self.models]
        scored = [model.score(own, word) for model, own in zip(self.models, state, strict=True)]
        shares = [
            weight * math.exp(score) if knows or not any(known) else 0.0
            for weight, knows, (score, _) in zip(self.weights, known, scored, strict=True)
        ]
        return shares, tuple(after for _, after in scored)
