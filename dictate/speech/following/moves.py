"""How unlikely each move from one segment to another is."""

import math

import numpy as np

from dictate.speech.following.index import Scores
from dictate.speech.following.options import FollowingOptions


class Moves:
    def __init__(self, count: int, done: frozenset[int], options: FollowingOptions) -> None:
        """`done` are those of the `count` segments that need no translation."""
        self._options = options
        self._done = np.zeros(count, np.bool_)
        self._done[list(done)] = True
        self._waiting = np.flatnonzero(~self._done)
        self._steps = {0: options.again, 1: 0.0}  # the costs of short moves, by the segments moved on
        for passed in range(options.reach):
            self._steps[2 + passed] = self._steps[-1 - passed] = options.skip + passed * options.further

    def next_waiting(self, last: int) -> int | None:
        """Find the first segment after `last` that needs a translation."""
        at = np.searchsorted(self._waiting, last, side="right")
        return int(self._waiting[at]) if at < len(self._waiting) else None

    def costs(self, last: int) -> Scores:
        """Return the cost of going to each segment from segment `last`."""
        count, options = len(self._done), self._options
        costs = np.full(count, options.jump + math.log1p(count))
        for step, cost in self._steps.items():
            if 0 <= last + step < count:
                costs[last + step] = min(costs[last + step], cost)
        if (following := self.next_waiting(last)) is not None:
            costs[following] = 0.0
        costs[self._done] += options.done
        return costs
