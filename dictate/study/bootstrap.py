"""Intervals and paired tests for figures pooled over sentences, such as WER, by resampling the sentences."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike, NDArray

from dictate.study.stats import ALPHA, Interval, PairedTest

RESAMPLES = 2000
SEED = 2008  # fixed, so that the same data gives the same interval


def resampled_sums(rows: ArrayLike, resamples: int = RESAMPLES) -> NDArray[np.float64]:
    """The column sums of each resample of the rows."""
    table = np.asarray(rows, dtype=np.float64)
    size, random = len(table), np.random.default_rng(SEED)
    draws = (np.bincount(random.integers(size, size=size), minlength=size) for _ in range(resamples))
    return np.array([draw @ table for draw in draws])


def percentile_interval(values: ArrayLike) -> Interval:
    low, high = np.quantile(np.asarray(values, dtype=np.float64), [ALPHA / 2, 1 - ALPHA / 2])
    return Interval(float(low), float(high))


def _ratios(numerators: ArrayLike, denominators: ArrayLike) -> NDArray[np.float64]:
    sums = resampled_sums(np.column_stack([numerators, denominators]))
    sums = sums[sums[:, 1] > 0]
    return sums[:, 0] / sums[:, 1]


def ratio_interval(numerators: Sequence[float], denominators: Sequence[float]) -> Interval:
    """The interval of sum(numerators) / sum(denominators). Some denominator must be positive."""
    return percentile_interval(_ratios(numerators, denominators))


def paired_ratio(
    first: Sequence[float], second: Sequence[float], denominators: Sequence[float]
) -> PairedTest:
    """Compare two pooled ratios on the same sentences.

    The interval is a bootstrap's. The p-value swaps the two systems at random within each sentence, which,
    unlike the bootstrap, cannot find significance in a handful of sentences.
    """
    differences = np.subtract(first, second, dtype=np.float64)
    observed, random = differences.sum(), np.random.default_rng(SEED)
    swaps = (random.choice((-1, 1), size=len(differences)) @ differences for _ in range(RESAMPLES))
    as_large = sum(bool(abs(swap) >= abs(observed) - 1e-9) for swap in swaps)
    interval = percentile_interval(_ratios(differences, denominators))
    return PairedTest(
        len(first), float(observed / sum(denominators)), interval, (as_large + 1) / (RESAMPLES + 1)
    )
