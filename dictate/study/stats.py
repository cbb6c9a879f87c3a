"""Student's intervals and paired test, for a handful of subjects. All intervals are at 95%."""

import math
import statistics
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache

ALPHA = 0.05
_MOST_FREEDOM = 1000  # more would narrow an interval by a thousandth, and lengthen the series


@dataclass(frozen=True)
class Interval:
    low: float
    high: float


@dataclass(frozen=True)
class PairedTest:
    pairs: int
    difference: float  # the first series minus the second
    interval: Interval
    p: float  # two-sided

    @property
    def significant(self) -> bool:
        return self.p < ALPHA


def boundary(holds: Callable[[float], bool], low: float, high: float) -> float:
    """Where a condition that holds at `low` and fails at `high` stops holding."""
    for _ in range(50):
        middle = (low + high) / 2
        low, high = (middle, high) if holds(middle) else (low, middle)
    return low


def student_p(t: float, freedom: int) -> float:
    """P(|T| > t) by its finite series. Importing SciPy would take longer than a whole report."""
    angle = math.atan(abs(t) / math.sqrt(freedom))
    cosine, odd = math.cos(angle), freedom % 2
    term, total = cosine**odd, 0.0
    for power in range(odd, freedom - 1, 2):
        total += term
        term *= cosine**2 * (power + 1) / (power + 2)
    within = math.sin(angle) * total
    return max(0.0, 1 - (2 / math.pi * (angle + within) if odd else within))


@cache
def _critical_t(freedom: int) -> float:
    return boundary(lambda t: student_p(t, freedom) > ALPHA, 0, 100)


def _mean_and_error(values: Sequence[float]) -> tuple[float, float]:
    mean, size = statistics.fmean(values), len(values)
    return mean, math.sqrt(math.fsum((value - mean) ** 2 for value in values) / (size - 1) / size)


def student_interval(mean: float, error: float, freedom: int) -> Interval:
    margin = _critical_t(min(freedom, _MOST_FREEDOM)) * error
    return Interval(mean - margin, mean + margin)


def mean_interval(values: Sequence[float]) -> Interval | None:
    """None for fewer than two values, which say nothing of their spread."""
    if len(values) < 2:
        return None
    return student_interval(*_mean_and_error(values), len(values) - 1)


def paired_t(first: Sequence[float], second: Sequence[float]) -> PairedTest | None:
    """None for fewer than two pairs."""
    differences = [a - b for a, b in zip(first, second, strict=True)]
    if (interval := mean_interval(differences)) is None:
        return None
    mean, error = _mean_and_error(differences)
    p = student_p(mean / error, len(differences) - 1) if error else float(mean == 0)
    return PairedTest(len(differences), mean, interval, p)
