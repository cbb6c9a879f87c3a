"""Error-tolerant prefix search: where in a lattice a typed text has got to, and what follows."""

import math
from collections import defaultdict
from collections.abc import Sequence

from lm.lattice import Arc, Lattice, Words


def continuations(
    lattice: Lattice, typed: Sequence[str], begun: str = "", penalty: float = 4.0
) -> list[Words]:
    """Ways to go on, best first and each with another first word, which starts with `begun`.

    A path's score loses `penalty` for each word edit between its beginning and `typed`. Case is ignored.
    """
    typed, begun = [word.casefold() for word in typed], begun.casefold()
    leaving: dict[int, list[Arc]] = defaultdict(list)
    for arc in lattice.arcs:
        leaving[arc.start].append(arc)
    onward: dict[int, tuple[float, Words]] = {lattice.last: (0.0, ())}
    for node in sorted(leaving, reverse=True):
        ways = [
            (a.score + onward[a.end][0], a.words + onward[a.end][1]) for a in leaving[node] if a.end in onward
        ]
        onward[node] = max(ways, default=(-math.inf, ()))
    rows = {0: [-penalty * n for n in range(len(typed) + 1)]}  # the best score for each length of `typed`
    found: dict[str, tuple[float, Words]] = {}
    for arc in lattice.arcs:
        if arc.start not in rows or arc.end not in onward:
            continue
        row = [score + arc.score for score in rows[arc.start]]
        for at, word in enumerate(map(str.casefold, arc.words)):
            if word.startswith(begun):
                way = (row[-1] + onward[arc.end][0], arc.words[at:] + onward[arc.end][1])
                if word not in found or way[0] > found[word][0]:
                    found[word] = way
            above, row = row, [row[0] - penalty]
            for n, wanted in enumerate(typed):
                # A replaced word costs a little less than a missing one, so that ties go to keeping in step.
                row.append(
                    max(above[n] - 0.9 * penalty * (word != wanted), above[n + 1] - penalty, row[n] - penalty)
                )
        rows[arc.end] = [max(pair) for pair in zip(row, rows.get(arc.end, row), strict=True)]
    finished = rows.get(lattice.last, [-math.inf])[-1] if not begun else -math.inf
    return [words for score, words in sorted(found.values(), key=lambda way: -way[0]) if score > finished]
