"""Statistics that come from running totals, agreement between judges, and Vanni's threshold."""

import math
import statistics
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise, product

from dictate.study.stats import Interval, student_interval


def ratio_estimate(
    n: int, x: float, y: float, xx: float, xy: float, yy: float
) -> tuple[float, Interval | None]:
    """sum(x) / sum(y) and its interval, by the delta method. With every y at 1, that of a mean."""
    ratio = x / y
    if n < 2:
        return ratio, None
    residuals = max(0.0, xx - 2 * ratio * xy + ratio**2 * yy)
    return ratio, student_interval(ratio, math.sqrt(residuals * n / (n - 1)) / y, n - 1)


@dataclass(frozen=True)
class Agreement:
    outputs: int  # with two grades or more
    same: float | None  # percent of the pairs of grades
    alpha: float | None  # Krippendorff's, ordinal; None when all grades are the same


def agreement(patterns: Mapping[str, int]) -> Agreement:
    """`patterns` counts the outputs that got each set of grades, such as "112"."""
    shared = {pattern: count for pattern, count in patterns.items() if len(pattern) > 1 and count}
    if not shared:
        return Agreement(0, None, None)
    totals: Counter[str] = Counter()
    pairs: dict[tuple[str, ...], float] = dict.fromkeys(product(set("".join(shared)), repeat=2), 0.0)
    for pattern, count in shared.items():
        grades = Counter(pattern)
        totals.update({grade: times * count for grade, times in grades.items()})
        for a, b in product(grades, repeat=2):
            pairs[a, b] += count * grades[a] * (grades[b] - (a == b)) / (len(pattern) - 1)
    ranks = {
        grade: sum(totals[below] for below in totals if below < grade) + totals[grade] / 2 for grade in totals
    }
    observed = sum(count * (ranks[a] - ranks[b]) ** 2 for (a, b), count in pairs.items())
    expected = sum(totals[a] * totals[b] * (ranks[a] - ranks[b]) ** 2 for a, b in pairs) / (
        totals.total() - 1
    )
    same = 100 * sum(pairs[grade, grade] for grade in totals) / totals.total()
    return Agreement(sum(shared.values()), same, 1 - observed / expected if expected else None)


@dataclass(frozen=True)
class Threshold:
    value: float  # human output lies below it
    accuracy: float  # percent; the mean of the two groups' rates, so 50 is chance whatever their sizes


def threshold(human: Sequence[float], machine: Sequence[float]) -> Threshold | None:
    """The best cut; among equals, the one in the widest gap. None if no cut does better than chance."""
    humans, machines = Counter(human), Counter(machine)
    lead, cuts = 0, []  # humans' share below the cut minus machines', times both sizes to keep it exact
    for low, high in pairwise(sorted(humans | machines)):
        lead += humans[low] * len(machine) - machines[low] * len(human)
        cuts.append((lead, high - low, (low + high) / 2))
    lead, _, value = max(cuts, default=(0, 0.0, 0.0))
    return Threshold(value, 50 + 50 * lead / len(human) / len(machine)) if lead > 0 else None


def correlation(first: Sequence[float], second: Sequence[float]) -> float | None:
    """Pearson's r. None for fewer than three pairs, or a series that does not vary."""
    if len(first) < 3 or len(set(first)) < 2 or len(set(second)) < 2:
        return None
    return statistics.correlation(first, second)
