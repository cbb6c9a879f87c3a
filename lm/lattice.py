"""Word lattices: rescoring, best paths, posteriors and the oracle path."""

import heapq
import math
from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator, Sequence
from difflib import SequenceMatcher
from typing import NamedTuple

from lm.model import END, LanguageModel, State, score_words

Words = tuple[str, ...]


class Arc(NamedTuple):
    start: int
    end: int  # always above `start`, so node numbers are a topological order
    words: Words
    score: float = 0.0
    label: Hashable = None  # the caller's; it survives rescoring


class Path(NamedTuple):
    score: float
    words: Words
    arcs: tuple[Arc, ...] = ()


class Lattice:
    """Paths run from node 0 to the highest node."""

    def __init__(self, arcs: Iterable[Arc]) -> None:
        self.arcs = sorted(arcs, key=lambda arc: arc.start)
        self.last = max((arc.end for arc in self.arcs), default=0)

    @classmethod
    def from_hypotheses(cls, hypotheses: Sequence[tuple[Sequence[str], float]]) -> "Lattice":
        """The best hypothesis, with each difference of the others as a detour that any path may take."""
        best, top = max(hypotheses, key=lambda hypothesis: hypothesis[1])
        spine = [Arc(n, n + 1, (word,)) for n, word in enumerate(best)] or [Arc(0, 1, ())]
        lead = Arc(len(spine), len(spine) + 1, (), top)
        return cls(
            [*spine, *(Arc(*key, score) for key, score in detours(best, top, hypotheses).items()), lead]
        )

    def rescored(
        self, model: LanguageModel, weight: float = 1.0, state: State | None = None, *, finished: bool = True
    ) -> "Lattice":
        """With the model's weighted scores added. A node is split for each history that reaches it."""
        histories: dict[int, dict[State, None]] = defaultdict(dict)
        histories[0][model.start() if state is None else state] = None
        steps = []
        for arc in self.arcs:
            for before in histories[arc.start]:
                score, after = score_words(model, arc.words, before)
                histories[arc.end][after] = None
                steps.append((arc, before, after, arc.score + weight * score))
        nodes = [(node, history) for node in sorted(histories) for history in histories[node]]
        number = {node: n for n, node in enumerate(nodes)}
        arcs = [
            Arc(number[arc.start, before], number[arc.end, after], arc.words, score, arc.label)
            for arc, before, after, score in steps
        ]
        for history in histories[self.last]:
            score = weight * model.score(history, END)[0] if finished else 0.0
            arcs.append(Arc(number[self.last, history], len(nodes), (), score))
        return Lattice(arcs)

    def best(self) -> Path:
        return self.nbest(1)[0]

    def nbest(self, size: int) -> list[Path]:
        """The best paths with different words, best first."""
        arrived: dict[int, dict[Words, Path]] = defaultdict(dict)
        arrived[0][()] = Path(0.0, ())
        kept: dict[int, list[Path]] = {}

        def leaving(node: int) -> list[Path]:
            if node not in kept:
                kept[node] = heapq.nlargest(size, arrived.pop(node, {}).values(), key=lambda path: path.score)
            return kept[node]

        for arc in self.arcs:
            for path in leaving(arc.start):
                score, words = path.score + arc.score, path.words + arc.words
                rival = arrived[arc.end].get(words)
                if rival is None or score > rival.score:
                    arrived[arc.end][words] = Path(score, words, (*path.arcs, arc))
        return leaving(self.last)

    def posteriors(self, scale: float = 1.0) -> dict[Hashable, float]:
        """For each label, the probability that the path takes an arc that bears it, with scores scaled."""
        forward, backward = [-math.inf] * (self.last + 1), [-math.inf] * (self.last + 1)
        forward[0] = backward[self.last] = 0.0
        for arc in self.arcs:
            forward[arc.end] = _log_add(forward[arc.end], forward[arc.start] + scale * arc.score)
        found: dict[Hashable, float] = defaultdict(float)
        for arc in reversed(self.arcs):
            onward = scale * arc.score + backward[arc.end]
            backward[arc.start] = _log_add(backward[arc.start], onward)
            found[arc.label] += math.exp(forward[arc.start] + onward - forward[self.last])
        return dict(found)

    def oracle(self, reference: Sequence[str]) -> tuple[int, Words]:
        """The fewest word errors of any path, and that path's words."""
        rows: dict[int, list[tuple[int, Words]]] = {0: [(n, ()) for n in range(len(reference) + 1)]}
        for arc in self.arcs:
            if (row := rows.get(arc.start)) is None:
                continue
            for word in arc.words:
                above, row = row, [(row[0][0] + 1, (*row[0][1], word))]
                for n, wanted in enumerate(reference):
                    errors, words = min(
                        (above[n][0] + (word != wanted), above[n][1]), (above[n + 1][0] + 1, above[n + 1][1])
                    )
                    row.append(min((errors, (*words, word)), (row[n][0] + 1, row[n][1])))
            rows[arc.end] = [min(pair) for pair in zip(row, rows.get(arc.end, row), strict=True)]
        return rows[self.last][-1]


def rescore_nbest(
    paths: Iterable[Path],
    model: LanguageModel,
    weight: float = 1.0,
    state: State | None = None,
    *,
    finished: bool = True,
) -> list[Path]:
    """The same paths with the model's weighted scores added, best first."""
    end = (END,) if finished else ()
    rescored = (
        path._replace(score=path.score + weight * score_words(model, path.words + end, state)[0])
        for path in paths
    )
    return sorted(rescored, key=lambda path: -path.score)


def differences(base: Sequence[str], other: Sequence[str]) -> Iterator[tuple[int, int, Words]]:
    """The stretches of `base` to replace, and by what. An insertion takes a neighbour in, to have a width."""
    for kind, start, end, first, last in SequenceMatcher(None, base, other, autojunk=False).get_opcodes():
        if kind == "insert" and start > 0:
            yield start - 1, end, tuple(other[first - 1 : last])
        elif kind == "insert":
            yield 0, 1, tuple(other[: last + 1])
        elif kind != "equal":
            yield start, end, tuple(other[first:last])


def detours(
    base: Sequence[str], top: float, hypotheses: Iterable[tuple[Sequence[str], float]]
) -> dict[tuple[int, int, Words], float]:
    """Each difference from `base`, whose score is `top`, with its share of what its hypothesis loses."""
    found: dict[tuple[int, int, Words], float] = {}
    for words, score in sorted(hypotheses, key=lambda hypothesis: -hypothesis[1]):
        parts = list(differences(base, words))
        if len(parts) > 1 and parts[0][1] > parts[1][0]:  # insertions on both sides of the first word
            parts[:2] = [(0, 1, parts[0][2] + parts[1][2][1:])]
        new = [part for part in parts if part not in found]
        loss = score - top - sum(found.get(part, 0.0) for part in parts)
        found.update({part: min(loss, 0.0) / len(new) for part in new})
    return found


def _log_add(a: float, b: float) -> float:
    high, low = (a, b) if a > b else (b, a)
    return high if low == -math.inf else high + math.log1p(math.exp(low - high))
