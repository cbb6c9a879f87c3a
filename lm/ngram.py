"""An n-gram model of a few weighted sentences, such as an n-best list."""

import math
from collections import defaultdict
from collections.abc import Iterable, Sequence

from lm.model import END, UNKNOWN

_START = "<s>"
History = tuple[str, ...]


class NgramModel:
    """Interpolated Witten-Bell smoothing, which unlike Kneser-Ney is defined for fractional counts.

    Weights are counts, so their size matters: a list whose weights add up to 50 is trusted as 50 copies.
    """

    def __init__(self, sentences: Iterable[tuple[Sequence[str], float]], order: int = 3) -> None:
        self._order = order
        counts: dict[History, dict[str, float]] = defaultdict(lambda: defaultdict(float))
        for words, weight in sentences:
            padded = (_START, *words, END)
            for at in range(1, len(padded) if weight > 0 else 0):
                for first in range(max(0, at - order + 1), at + 1):
                    counts[padded[first:at]][padded[at]] += weight
        self.vocabulary = frozenset({*counts.get((), ()), END})
        self._uniform = 1 / len(self.vocabulary | {UNKNOWN})
        self._seen: dict[History, tuple[dict[str, float], float]] = {}
        for history, followers in counts.items():
            # A follower seen less than once is only that fraction of a new type.
            types = sum(min(count, 1.0) for count in followers.values())
            total = sum(followers.values()) + types
            self._seen[history] = ({word: count / total for word, count in followers.items()}, types / total)

    def __contains__(self, word: str) -> bool:
        return word in self.vocabulary

    def start(self) -> History:
        return self._state((_START,))

    def score(self, state: History, word: str) -> tuple[float, History]:
        probability = self._uniform
        for first in range(len(state), -1, -1):
            followers, rest = self._seen.get(state[first:], ({}, 1.0))
            probability = followers.get(word, 0.0) + rest * probability
        return math.log(probability), self._state((*state, word))

    def likeliest(self, state: History) -> str | None:
        """The word that most often followed this history. None if even its last word was never seen."""
        followers = self._seen[state][0] if state else {}
        return max(followers, key=followers.__getitem__, default=None)

    def _state(self, history: History) -> History:
        """The longest end of the history that was seen, so that lattice paths merge as early as they can."""
        history = history[max(0, len(history) - self._order + 1) :]
        while history and history not in self._seen:
            history = history[1:]
        return history
