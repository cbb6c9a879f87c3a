"""Interpolated modified Kneser-Ney estimation (Chen and Goodman 1998), written as an ARPA file."""

import array
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import TextIO

import numpy as np
from numpy.typing import NDArray

from lm.model import END, UNKNOWN

ORDERS = range(2, 7)  # what KenLM is built to load
_SPECIAL = (UNKNOWN, "<s>", END)
_BEGIN_ID, _END_ID = 1, 2
_FALLBACK_DISCOUNTS = (0.0, 0.5, 1.0, 1.5)  # for a corpus too small to estimate them from
_NEVER = 1e-99
Ints = NDArray[np.int64]
Floats = NDArray[np.float64]


@dataclass(frozen=True)
class _Level:
    """The n-grams of one length. `context` and `suffix` index the level below."""

    context: Ints
    word: Ints
    suffix: Ints
    count: Ints


def write_arpa(sentences: Iterable[Sequence[str]], out: TextIO, order: int = 3) -> list[int]:
    """Write the model, and return its number of n-grams of each length. Words hold no whitespace."""
    if order not in ORDERS:
        raise ValueError(f"the order must be from {ORDERS[0]} to {ORDERS[-1]}")
    vocabulary, text = _encode(sentences)
    if not len(text):
        raise ValueError("there are no words")
    levels = _count(text, len(vocabulary), order)
    probabilities, backoffs = _estimate(levels)
    sizes = [len(level.word) for level in levels]
    out.write("\\data\\\n" + "".join(f"ngram {n}={size}\n" for n, size in enumerate(sizes, 1)))
    names = vocabulary
    for n, level in enumerate(levels):
        if n:
            pairs = zip(level.context.tolist(), level.word.tolist(), strict=True)
            names = [f"{names[context]} {vocabulary[word]}" for context, word in pairs]
        logs = np.log10(probabilities[n]).tolist()
        weights = np.log10(backoffs[n]).tolist() if n < len(backoffs) else [0.0] * len(names)
        out.write(f"\n\\{n + 1}-grams:\n")
        out.writelines(
            f"{log:.6f}\t{name}\t{weight:.6f}\n" if weight else f"{log:.6f}\t{name}\n"
            for log, name, weight in zip(logs, names, weights, strict=True)
        )
    out.write("\n\\end\\\n")
    return sizes


def _encode(sentences: Iterable[Sequence[str]]) -> tuple[list[str], Ints]:
    ids = {word: at for at, word in enumerate(_SPECIAL)}
    text = array.array("q")
    for sentence in sentences:
        if words := [ids.setdefault(word, len(ids)) for word in sentence if word not in _SPECIAL]:
            text.extend([_BEGIN_ID, *words, _END_ID])
    return list(ids), np.asarray(text)


def _count(text: Ints, size: int, order: int) -> list[_Level]:
    nothing = np.zeros(size, np.int64)
    levels = [_Level(nothing, np.arange(size), nothing, np.bincount(text[text != _BEGIN_ID], minlength=size))]
    ending = text  # at each position, the n-gram of the last level that ends there, or -1
    while len(levels) < order:
        positions = 1 + np.flatnonzero((ending[:-1] >= 0) & (text[1:] != _BEGIN_ID))
        if not len(positions):
            break
        keys, first, inverse, count = np.unique(
            ending[positions - 1] * size + text[positions],
            return_index=True,
            return_inverse=True,
            return_counts=True,
        )
        levels.append(_Level(keys // size, keys % size, ending[positions[first]], count))
        ending = np.full(len(text), -1)
        ending[positions] = inverse
    return levels


def _estimate(levels: list[_Level]) -> tuple[list[Floats], list[Floats]]:
    """Each level's probabilities, and the back-off weights of all levels but the last."""
    lower: Floats = np.array([1 / (len(levels[0].word) - 1)])  # uniform over all words but <s>
    probabilities, backoffs = [], []
    for level, higher in zip(levels, [*levels[1:], None], strict=True):
        count = level.count
        if higher:  # count the different words before it; only an n-gram that begins with <s> has none
            preceded = np.bincount(higher.suffix, minlength=len(count))
            count = np.where(preceded > 0, preceded, count)
        discount = _discounts(count)[np.minimum(count, 3)]
        total = np.bincount(level.context, count, minlength=len(lower))
        spared = np.bincount(level.context, discount, minlength=len(lower))
        backoff = np.divide(spared, total, out=np.ones(len(lower)), where=total > 0)
        lower = (count - discount) / total[level.context] + backoff[level.context] * lower[level.suffix]
        probabilities.append(lower)
        backoffs.append(backoff)
    probabilities[0][_BEGIN_ID] = _NEVER
    return probabilities, backoffs[1:]


def _discounts(count: Ints) -> Floats:
    """What is taken from counts of 0, 1, 2, and 3 or more."""
    seen = np.bincount(np.minimum(count, 5), minlength=5)[1:5]
    if seen.all():
        times = np.arange(1, 4)
        discounts = times - (times + 1) * seen[0] / (seen[0] + 2 * seen[1]) * seen[1:] / seen[:3]
        if (discounts > 0).all():
            return np.concatenate([[0.0], discounts])
    return np.array(_FALLBACK_DISCOUNTS)
